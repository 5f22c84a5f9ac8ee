"""Who plays the chunks of a run.

`threads` suit compiled strategies, and define what the others offer: `processes` for strategies
in Python, and `cluster` for Dask.
"""
