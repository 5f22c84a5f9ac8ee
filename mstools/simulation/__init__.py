"""Runs of many games, and their statistics.

`games` plays them in compiled code, a chunk at a time (`chunks`). A `run` hands its chunks to
`workers`, a `tally` adds them up with the intervals of `statistics`, and an `experiment` is
several runs on like seeds. `api`, `config`, `forecast` and `bench` start experiments; `output`
writes them down, with each game's `outcomes`, and `own_games` plays strategies written in Python.
`verdicts` judges the guesses of any strategy, and `identity` tells solvers apart. `datasets` are
made from the `trails` that games leave on request.
"""
