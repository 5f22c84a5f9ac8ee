"""Training the network that reads screenshots, on pictures that this package draws.

`glyphs` has the shapes, `skins` makes up a game's look from them, `samples` cuts labelled tiles
from such pictures, and `fitting` trains on those.
"""
