"""The board of a RAWVF replay: `Key: value` lines, then `Board:` and the rows."""

import re
from collections.abc import Iterator

from mstools.errors import InputError
from mstools.formats.grids.rows import grid_below
from mstools.formats.lines import Lines
from mstools.model.board import Board

_NEEDED = ("height", "width", "mines")
SIGNATURE = re.compile(r"RawVF_Version\s*:", re.IGNORECASE)
_BOARD_LINE = re.compile(r"\s*Board\s*:$", re.IGNORECASE)
KEY_LINES = re.compile(r"\s*Width\s*:", re.IGNORECASE), _BOARD_LINE


def read(lines: Lines) -> Iterator[Board]:
    """Leaves `lines` at the events."""
    numbers: dict[str, int] = {}
    for line in lines:
        if _BOARD_LINE.match(line.text):
            break
        key, _, value = (part.strip() for part in line.text.lower().partition(":"))
        if key in _NEEDED:
            if not re.fullmatch(r"\d{1,9}", value):
                raise line.error(f"the {key} must be a whole number, not {value[:20]!r}")
            numbers[key] = int(value)
    else:
        raise InputError("the replay ends before its `Board:` line")
    for key in _NEEDED:
        if key not in numbers:
            raise line.error(f"no `{key.title()}:` line comes before the board")
    grid = grid_below(line, lines, numbers["height"], numbers["width"], numbers["mines"])
    board = Board(grid.where("*"))
    if board.mines != grid.total:
        raise grid.error(f"the header says {grid.total} mines, but the board has {board.mines}")
    if (extra := lines.peek()) and re.fullmatch(r"[*0]+", extra.text):
        raise extra.error(f"the header promised only {board.rows} rows")
    yield board
