"""Training the two networks. Nothing in the package depends on this.

`selfplay` finds positions and the values of their guesses, and `dataset` turns those examples into
minibatches. `training` fits a network to them with the optimiser `adam`. `gain` measures what a
network, or any other change of play, adds to the win rate. `pruning` drops idle neurons.
`efficient` and `pictures` train the package's other networks.
"""
