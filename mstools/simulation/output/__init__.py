"""What a run leaves on disk.

`recording` writes an experiment down as it is played, to a `summary_file`, a `games_file` and a
`checkpoint`, whose `origin` says if it may be resumed. `reading` reads a summary back.
"""
