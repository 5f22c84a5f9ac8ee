"""Pictures of a summary table.

`api` reads the table, and `drawing` chooses among `bars`, `curves` and `starts`, which share
`parts`.
"""
