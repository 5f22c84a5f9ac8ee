"""Training the two networks. Nothing in the package depends on this.

`selfplay` finds positions, and the package's playouts give the worths of their guesses.
Files of such `examples` become `lessons`, `training` fits a network to them, and `judging` says
what it gained. `gain` judges any other change of play.
"""
