"""What a run leaves on disk.

`recording` writes an experiment down as it is played, to the CSVs of `tables` and to a
`checkpoint`. `reading` reads a summary back.
"""
