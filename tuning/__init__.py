"""Training the two networks. Nothing in the package depends on this.

`selfplay` finds positions, and `playouts` the worth of their `guesses` on layouts from `sampling`.
Files of such `examples` become `lessons`, `training` fits a network to them, and `judging` says
what it gained.
"""
