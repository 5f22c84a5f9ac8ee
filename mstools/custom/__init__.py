"""Strategies written in Python.

A `strategy` is a function with a name. `loading` finds one by that name and sends it to other
processes, `answers` asks it for moves and checks them, and `luck` seeds its random numbers.
`reads` notes the files that it depends on.
"""
