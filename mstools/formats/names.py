"""The options for reading, and the names of replays: light enough for `--help` to import."""

from typing import TypedDict

REPLAY_EXTENSIONS = (".avf", ".evf", ".mvf", ".rmv")  # binary: only `review` reads these


class Reading(TypedDict, total=False):
    """What settles a file that could be read in two ways."""

    input_format: str | None
    mine_symbol: str | None  # the characters for a mine; in a position, for a flag
    hidden_symbol: str | None  # the characters for a hidden cell; on a board, for a free one
    zero_symbol: str | None  # the characters for an opened zero; on a board, for a free cell
    count_from: int | None  # the number of the first row and column, in a list of mine cells
