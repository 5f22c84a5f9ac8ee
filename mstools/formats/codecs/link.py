"""Links with `?b=SIZE&m=MINES`, as the ZiNi calculator, JSMinesweeper and LlamaSweeper share."""

import re
from collections.abc import Iterator

from mstools.errors import InputError
from mstools.formats.bitmap import from_digits, to_digits
from mstools.formats.grids.rows import is_prose
from mstools.formats.lines import Lines
from mstools.model.board import Board

_BITS = 5
_PLAYER = "https://davidnhill.github.io/JSMinesweeper/"
_LEVELS = {"1": (9, 9), "2": (16, 16), "3": (16, 30)}
_FIELD = re.compile(r'(?:^|[?&;"\s])([bm])=([^&#\s",;>)]*)', re.IGNORECASE)
SIGNATURE = re.compile(r"(.*[?&])?b=\d", re.IGNORECASE)


def board_to_link(board: Board) -> str:
    digits = len(str(max(board.rows, board.cols)))
    levels = [level for level, shape in _LEVELS.items() if shape == board.mined.shape]
    size = levels[0] if levels else f"{board.cols:0{digits}}{board.rows:0{digits}}"
    return f"{_PLAYER}?b={size}&m={to_digits(board.mined, _BITS)}\n"


def read(lines: Lines) -> Iterator[Board]:
    for line in lines:
        fields = {name.lower(): value for name, value in _FIELD.findall(line.text)}
        if fields or "://" in line.text or not is_prose(line):
            with line.blamed():
                if len(fields) < 2:
                    raise InputError("expected a link with b= and m=, such as ?b=53&m=g02")
                board = Board(from_digits(fields["m"], _BITS, *_shape(fields["b"])))
            yield board


def _shape(size: str) -> tuple[int, int]:
    if size in _LEVELS:
        return _LEVELS[size]
    if not re.fullmatch(r"(\d\d){1,9}", size):
        raise InputError(
            f"b must be 1, 2, 3, or width and height in equally many digits, not {size[:20]!r}"
        )
    half = len(size) // 2
    return int(size[half:]), int(size[:half])
