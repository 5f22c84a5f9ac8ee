"""Games played on from a position, on layouts drawn from those that fit it: never the real one.

`playing` plays them, with the `guesses` of a quick strategy, and `worths` says what each of some
rival moves wins.
"""
