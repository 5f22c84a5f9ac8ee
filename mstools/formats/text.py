"""The native text format: a header line, then one line a row."""

from collections.abc import Iterable, Iterator

import numpy as np
import numpy.typing as npt

from mstools.errors import InputError
from mstools.model.board import Board
from mstools.model.position import Position, cells_where
from mstools.rules import checked_size

_BOARD_SYMBOLS = ".*S"
_FREE, _MINE, _START = range(3)
_POSITION_SYMBOLS = "012345678.F"

Lines = Iterator[tuple[int, str]]


def board_to_text(board: Board) -> str:
    codes = board.mined.astype(np.int8)
    if board.start is not None:
        codes[board.start] = _START
    return f"{board.rows} {board.cols}\n{_draw(codes, _BOARD_SYMBOLS)}"


def position_to_text(position: Position) -> str:
    header = f"{position.rows} {position.cols} {position.mines}"
    return f"{header}\n{_draw(position.cells, _POSITION_SYMBOLS)}"


def boards_from_lines(text: Iterable[str]) -> Iterator[Board]:
    lines = _numbered(text)
    for number, line in lines:
        rows, cols = _header(number, line, "ROWS COLS")
        codes = _grid(lines, rows, cols, _BOARD_SYMBOLS)
        starts = cells_where(codes == _START)
        if len(starts) > 1:
            raise InputError(f"line {number}: the board has {len(starts)} start cells")
        yield Board(codes == _MINE, starts[0] if starts else None)


def position_from_lines(text: Iterable[str], mines: int | None) -> Position:
    lines = _numbered(text)
    rows, cols, total = _header(*next(lines, (1, "")), "ROWS COLS MINES")
    cells = _grid(lines, rows, cols, _POSITION_SYMBOLS)
    for number, _ in lines:
        raise InputError(f"line {number}: the header promised only {rows} rows")
    return Position(cells, total if mines is None else mines)


def _draw(codes: npt.NDArray[np.int8], symbols: str) -> str:
    letters = np.frombuffer(symbols.encode(), np.uint8)[codes]
    return np.insert(letters, codes.shape[1], ord("\n"), axis=1).tobytes().decode()


def _numbered(text: Iterable[str]) -> Lines:
    return ((number, line.strip()) for number, line in enumerate(text, 1) if line.strip())


def _header(number: int, line: str, form: str) -> list[int]:
    words = line.split()
    if len(words) != len(form.split()) or not all(word.isdecimal() for word in words):
        raise InputError(f"line {number}: expected {form}, found {line[:40]!r}")
    return [int(word) for word in words]


def _grid(lines: Lines, rows: int, cols: int, symbols: str) -> npt.NDArray[np.int8]:
    codes = np.empty(checked_size(rows, cols), np.int8)
    for row in range(rows):
        number, line = next(lines, (0, ""))
        if not line:
            raise InputError(f"the text ends after {row} of {rows} rows")
        if len(line) != cols:
            raise InputError(f"line {number}: expected {cols} cells, found {len(line)}")
        codes[row] = found = [symbols.find(symbol) for symbol in line]
        if -1 in found:
            col = found.index(-1)
            raise InputError(f"line {number}, column {col + 1}: unknown character {line[col]!r}")
    return codes
