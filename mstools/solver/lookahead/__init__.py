"""The value of a guess, judged by the click after it.

`scoring` tries each of the `candidates`. The `passes` of a `probe` over the position's `paths`
give the chance of every number that it may show, and `outcomes` finds the next click after each.
`fifty_fifties` are the guesses that no play avoids, found as `shapes` and `chains`, and `enclosure`
finds the cells that no new opening can reach. The `network` turns all those `features` into a
chance of winning. The best few are `rivals`, which a search may compare further.
"""
