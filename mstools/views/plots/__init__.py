"""Pictures of a summary table.

`drawing` chooses among `bars`, `curves` and `starts`, which share `parts`.
"""
