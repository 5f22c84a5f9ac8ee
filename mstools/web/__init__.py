"""The game in a browser.

`server` listens on this machine alone, `guards` keeps other sites away, and `api` answers the
page, which is in `static`.
"""
