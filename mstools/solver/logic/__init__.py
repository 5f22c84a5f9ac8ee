"""What is certain, and each other cell's exact chance of a mine.

`prove` goes from cheap reasoning to dear. `facts` holds what is known, and `deduction` adds what
one or two numbers show, compared in a `window`. Counting cuts the `frontier` into components,
builds a `graph` of each, and joins them through the `total`; `estimate` stands in where that is
too much. `recount` counts a position afresh, `outside` finds cells worth a look beyond the
frontier, and `sampling` draws layouts that fit.
"""
