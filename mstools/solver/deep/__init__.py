"""Several clicks of look-ahead, for close choices.

The outcomes of the best few guesses grow into a `tree`, each node of which a second network
judges from its `features`.
"""
