"""The worth of a guess, judged by the click after it.

`scoring` tries each of the `candidates`: a `probe` weighs every number that it may show, and
`outcomes` reads what would follow. `fifty_fifties` and `chains` find losses that are due anyway,
and `enclosure` the cells that are hemmed in. The `network` turns all those `features` into a
chance of winning, with `weights.npz`.
"""
