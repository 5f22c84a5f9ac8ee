"""Strategies written in Python.

`loading` finds one by name and sends it to other processes, and `games` plays it. `reads`
notes the files that it depends on.
"""
