"""The compiled game: random numbers, mine placement, flood fill and 3BV."""
