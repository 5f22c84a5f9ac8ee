"""Games played on from a position, on layouts drawn from those that fit it: never the real one.

`playing` plays them, remembering its `guesses`. What each of some rival moves wins is said by
`worths` to the training, and by a `trial` to an analysis.
"""
