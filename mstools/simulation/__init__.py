"""Runs of many games, and their statistics.

To follow a game to its row, read these in order:

1. A `run` says what to play, and cuts it into chunks of consecutive games.
2. An `experiment` has one run or more. It hands their chunks to `workers`, or to a `cluster`, and
   yields them in order as they come back.
3. `chunks` plays one, by the kernel of `games` or `efficient_games` or, for a user's strategy, by
   `own_games`. The guesses get their `verdicts`, with `xp_risks` under that rule, and the positions
   their `grades`.
4. A `tally` adds up the results, with the intervals of `statistics`. It defines every column.
5. A `recording` drives steps 2 to 4 for a command, and writes the `games_file`, the `summary_file`
   and the `lost_games`. For `resuming` it keeps a checkpoint, with its `provenance`, and a
   `journal` of the latest games.

`api`, `sweeps` and `bench` start runs. `datasets` labels the positions along the `trajectories` of
games, for `dataset_files` to write. `summary_reading` serves the plots.
"""
