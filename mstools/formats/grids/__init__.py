"""Grids as people type them.

`rows` tells the rows from the titles and splits them into cells; `symbols` says what those mean.
"""
