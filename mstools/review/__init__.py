"""Players' replays, judged move by move.

`replay` reads a file by way of `reader` and `rawvf`, `judging` finds its guesses, and
`batch` does many.
"""
