"""The full-screen view of a session.

`app` has the keys and the layout, `board` draws the cells from `tiles`, and `dialogs` asks.
"""
