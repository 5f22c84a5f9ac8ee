"""Text and pictures for people: nothing here decides anything.

An analysis is put into words by `commentary` and `chances`, and drawn from its `marks`, `colours`
and `percent` by `analysis` and `heat_map`, or as an `overlay` on a screenshot. `summary`, `bench`,
`check` and `review` print what their commands find, `plots` draws win rates, and `puzzle_book`
boards to print.
"""
