"""Typed rows of cells: telling them from titles, splitting them, and gathering them in a grid."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from mstools.errors import InputError
from mstools.formats.lines import Line, Lines
from mstools.rules import MAX_CELLS, checked_size

Mask = npt.NDArray[np.bool_]

_CELL = re.compile(r'[^\s,;"]')
_EMPTY_CELL = re.compile(r'(?:^|[,;])[ "]*(?=[,;]+[ "]*[^\s,;"])')
_WORD = re.compile(r"[^\W\d_]{2,}")
_GRID_LETTERS = set("FHMOSX")


def cells_of(line: Line) -> str:
    return "".join(_CELL.findall(line.text))


def words_of(line: Line) -> list[str]:
    return re.findall(r'[^\s,;"]+', line.text)


def is_prose(line: Line) -> bool:
    """Whether a line is a title or a comment, and not a row with a slip of the finger in it."""
    text = line.text.strip(' \t",;')
    if text.startswith(("//", "==", "```")):
        return True
    letters = {letter for word in _WORD.findall(text.upper()) for letter in word} - _GRID_LETTERS
    if re.match(r"#+ ", text):
        return bool(letters) or len(set(map(len, text.split()))) > 1
    return len(letters) >= 2 and (" " in text or not re.search(r"\*|\.\.|^\.", text))


def without_prose(lines: Lines) -> Iterator[Line]:
    return (line for line in lines if not is_prose(line))


@dataclass(frozen=True)
class Grid:
    """Cells as they were typed, in upper case, before they are given a meaning."""

    symbols: npt.NDArray[np.str_]
    rows: list[Line]
    header: Line | None
    total: int | None

    @staticmethod
    def of(rows: list[Line], header: Line | None = None, total: int | None = None) -> "Grid":
        """Raises `InputError` unless all rows are as wide as the first."""
        cells = [cells_of(row) for row in rows]
        for row, found in zip(rows, cells, strict=True):
            _check_width(row, len(found), len(cells[0]), f"line {rows[0].number} has")
        text = re.sub("[a-z]+", lambda letters: letters[0].upper(), "".join(cells))
        symbols = np.frombuffer(text.encode("utf-32-le", "replace"), "<U1")
        return Grid(symbols.reshape(len(rows), -1), rows, header, total)

    @property
    def alphabet(self) -> set[str]:
        return set(np.unique(self.symbols).tolist())

    def where(self, symbols: str | set[str]) -> Mask:
        return np.isin(self.symbols, list(symbols))

    def numbers(self) -> npt.NDArray[np.int8]:
        """The digit in each cell, or -1."""
        digits = self.symbols.view("<i4") - ord("0")
        return np.where((digits >= 0) & (digits <= 8), digits, -1).astype(np.int8)

    def refuse(self, faulty: Mask, cause: str) -> None:
        """Raise for the first faulty cell, if any; `{}` in `cause` stands for its character."""
        if faulty.any():
            row, col = np.argwhere(faulty)[0]
            line = self.rows[row]
            typed = repr(cells_of(line)[col])
            raise line.error(cause.replace("{}", typed, 1), _column(line, col))

    def error(self, cause: str) -> InputError:
        return (self.header or self.rows[0]).error(cause)


def grid_below(header: Line, lines: Lines, rows: int, cols: int, total: int | None) -> Grid:
    """The grid that a header announces."""
    with header.blamed():
        checked_size(rows, cols)
    promise = f"the header on line {header.number} says"
    found: list[Line] = []
    while len(found) < rows:
        line = next(lines, None)
        if line is None:
            last = found[-1] if found else header
            cause = f"the text ends after {len(found)} rows, but {promise} {rows}"
            raise last.error(cause, len(last.text) + 1)
        if not (line.text.lstrip().startswith(("#", "//")) and is_prose(line)):
            _check_width(line, len(cells_of(line)), cols, promise)
            found.append(line)
    return Grid.of(found, header, total)


def adjacent_rows(lines: Lines) -> list[Line]:
    """The rows from here to the next blank line or title."""
    rows = [next(lines)]
    width = len(cells_of(rows[0]))
    while (line := lines.peek()) and line.number == rows[-1].number + 1:
        if is_prose(line) and (" " in line.text or len(line.text) != width):
            break
        _check_width(line, len(cells_of(line)), width, f"line {rows[0].number} has")
        rows.append(next(lines))
        check_room(rows)
    return rows


def check_room(rows: list[Line]) -> None:
    if len(rows) * len(cells_of(rows[0])) > MAX_CELLS:
        raise rows[-1].error(f"the grid grows past the limit of {MAX_CELLS:,} cells")


def _check_width(line: Line, found: int, expected: int, authority: str) -> None:
    if empty := _EMPTY_CELL.search(line.text):
        raise line.error("a cell is empty", empty.end() + 1)
    if found > MAX_CELLS:
        raise line.error(f"the row has {found:,} cells: the limit is {MAX_CELLS:,}")
    if found != expected:
        cause = f"the row has {found} cells, but {authority} {expected}"
        raise line.error(cause, _column(line, min(found, expected)))


def _column(line: Line, cell: int) -> int:
    """Where in the line a cell is, from 1; past the last cell, the end of the line."""
    starts = [match.start() for match in _CELL.finditer(line.text)]
    return (starts[cell] if cell < len(starts) else len(line.text)) + 1
