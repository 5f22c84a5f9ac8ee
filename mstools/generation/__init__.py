"""Random, no-guess and filtered boards, and the grades of given ones.

`filters` says what is asked for, and `search` finds it with the kernels of `by_3bv` and `no_guess`,
which count their `tries`; dense boards need `repair`. `api` makes one board, and `bulk` many,
which may be `distinct`. `checking` grades a board, and `steps` gives its solution.
"""
