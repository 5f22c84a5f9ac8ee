"""Data sets: the positions of a run, labelled by the solver.

`collecting` plays the games and keeps their trails, `samples` retraces those and labels the
positions, and `writers` streams them into a file.
"""
