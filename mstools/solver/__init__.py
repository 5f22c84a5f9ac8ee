"""The solver, all of it compiled. It is handed positions, and cannot reach the mines.

`logic` proves what it can, and gives every other cell's chance of a mine. Then `guessing` tries
its `stages` in order, with the settings of `strategies`: the searches of `endgame`, the scores of
`lookahead`, which `near_endgame` or `deep` may overrule, or just the `safest` cell. The scores come
from neural networks, which have `weights` and input `features`. `memo` caches the guesses of common
positions, and `building` compiles the parts that a strategy needs. `efficient` chooses among the
safe moves, to save clicks. It and the endgame work on `bit_vectors`.
"""
