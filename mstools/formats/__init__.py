"""Boards and positions in files.

`reading` and `writing` are the ways in and out, and `converting` joins them. `detection` tells
which of the `codecs` a file is in, and `names` lists them. Those that are text read its `lines`;
those that people type share `grids`, and the compact ones `bitmap`. A `batch` is many boards.
"""
