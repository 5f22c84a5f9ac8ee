"""Boards, positions and games as Python objects.

A `game` is a `board` being played, and a `position` what its player sees; `cells` has helpers for
their grids. Users' pickles name these modules, so their classes must stay where they are.
"""
