"""Reading boards and positions from files and strings."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from os import PathLike, fspath
from pathlib import Path
from typing import TextIO

from mstools.errors import InputError
from mstools.formats.text import boards_from_lines, position_from_lines
from mstools.model.board import Board
from mstools.model.position import Position


def read_boards(path: str | PathLike[str]) -> Iterator[Board]:
    """The boards of a file, one at a time; "-" is standard input."""
    with _opened(fspath(path)) as lines:
        yield from boards_from_lines(lines)


def read_position(path: str | PathLike[str], mines: int | None = None) -> Position:
    """The position in a file; `mines` gives or overrides the total."""
    with _opened(fspath(path)) as lines:
        return position_from_lines(lines, mines)


def parse_board(text: str) -> Board:
    boards = list(boards_from_lines(text.splitlines()))
    if len(boards) != 1:
        raise InputError(f"expected one board, found {len(boards)}")
    return boards[0]


def parse_position(text: str, mines: int | None = None) -> Position:
    return position_from_lines(text.splitlines(), mines)


@contextmanager
def _opened(path: str) -> Iterator[TextIO]:
    try:
        with nullcontext(sys.stdin) if path == "-" else Path(path).open(encoding="utf-8") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (InputError, UnicodeError) as error:
        raise InputError(f"{'standard input' if path == '-' else path}: {error}") from error
