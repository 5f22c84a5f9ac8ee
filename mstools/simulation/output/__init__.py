"""What a run leaves on disk.

`recording` writes an experiment down as it is played, to the CSVs of `tables` and to a
`checkpoint`, whose `origin` says if it may be resumed. `reading` reads a summary back.
"""
