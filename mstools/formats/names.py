"""The names of the formats and the options for reading: light enough for `--help` to import."""

from typing import TypedDict

# The formats that can be written, each with its usual extension first.
EXTENSIONS = {
    "text": (".txt",),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "mbf": (".mbf", ".abf"),
    "mbf-hex": (".hex",),
    "mine": (".mine",),
    "tatham": (".tatham",),
    "tatham-masked": (".tatham",),
    "link": (".link",),
}
REPLAY_EXTENSIONS = (".avf", ".evf", ".mvf", ".rmv")  # only `review` reads these
OUTPUT_FORMATS = tuple(EXTENSIONS)
INPUT_FORMATS = ("text", "jsonl", "mbf", "mbf-hex", "mine", "tatham", "link", "rawvf", "boxed")


class Reading(TypedDict, total=False):
    """What settles a file that could be read in two ways."""

    input_format: str | None
    mine_symbol: str | None  # the characters for a mine; in a position, for a flag
    hidden_symbol: str | None  # the characters for a hidden cell; on a board, for a free one
