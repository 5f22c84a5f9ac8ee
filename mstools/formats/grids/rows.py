"""Typed rows of cells: telling them from titles, splitting them, and gathering them in a grid."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import numpy.typing as npt

from mstools.errors import InputError
from mstools.formats.lines import Line, Lines
from mstools.model.cells import Mask
from mstools.rules import MAX_CELLS, checked_size

_CELL = re.compile(r'[^\s,;"]')
_WORD = re.compile(r'[^\s,;"]+')
_EMPTY_CELL = re.compile(r'(?:^|[,;])[ "]*(?=[,;])|(?<=\S)\t(?=\t)')
_DECIMALS = re.compile(r"(?<=\d)(\.0+(e\+0+)?|e\+0+)\b", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_REMARK = re.compile(r"//|==|```|\d{4}-\d\d-\d\d\b")
_USUAL_CELLS = set("012345678*.-?#FHMOSX")


def cells_of(line: Line) -> str:
    return "".join(words_of(line))


def words_of(line: Line) -> list[str]:
    return _WORD.findall(_bare(line))


def _bare(line: Line) -> str:
    """The text with the `.0` of `1.0, 0.0` blanked out, as arrays of floats are saved."""
    text = line.text.rstrip(' \t,;"')
    if _WORD.fullmatch(text.lstrip(' \t"')):
        return text
    return _DECIMALS.sub(lambda decimals: " " * len(decimals[0]), text)


def is_prose(line: Line) -> bool:
    """Whether a line reads like a title or a comment."""
    text = line.text.strip(' \t",;')
    if _REMARK.match(text):
        return True
    letters = set("".join(_LETTERS.findall(text.upper()))) - _USUAL_CELLS
    if re.match(r"#+ ", text):
        return bool(letters) or len(set(map(len, text.split()))) > 1
    wordy = len(letters) >= (1 if re.search("[A-Z][a-z]{2}", text) else 2)
    return wordy and (" " in text or not re.search(r"\*|\.\.|^\.", text))


def resembles_row(line: Line, neighbour: Line) -> bool:
    """Whether words next to a row are rather another row with a slip in it, as `NaN,0,1`."""
    if line.text.istitle() and line.text.isalpha():
        return False
    separator = next((mark for mark in ",;\t " if mark in _bare(neighbour).strip()), None)
    text = _bare(line).strip()
    cells = [cell.strip(' "') for cell in text.split(separator) if cell] if separator else text
    usual = sum(cell.upper() in _USUAL_CELLS for cell in cells)
    return len(cells) == len(cells_of(neighbour)) and 2 * usual >= len(cells)


def without_prose(lines: Lines) -> Iterator[Line]:
    return (line for line in lines if not is_prose(line))


@dataclass(frozen=True)
class TypedGrid:
    """Cells as they were typed, in upper case, before they are given a meaning."""

    symbols: npt.NDArray[np.str_]
    rows: list[Line]
    header: Line | None
    total: int | None

    @staticmethod
    def of(rows: list[Line], header: Line | None = None, total: int | None = None) -> "TypedGrid":
        """Raises `InputError` unless all rows are as wide as the first."""
        cells = [cells_of(row) for row in rows]
        for row, found in zip(rows, cells, strict=True):
            _check_width(row, len(found), len(cells[0]), f"line {rows[0].number} has")
        text = re.sub("[a-z]+", lambda letters: letters[0].upper(), "".join(cells))
        symbols = np.frombuffer(text.encode("utf-32-le", "replace"), "<U1")
        return TypedGrid(symbols.reshape(len(rows), -1), rows, header, total)

    @cached_property
    def alphabet(self) -> set[str]:
        return set(self.symbols.tobytes().decode("utf-32-le"))

    def where(self, symbols: str | set[str]) -> Mask:
        found = np.zeros(self.symbols.shape, np.bool_)
        for symbol in self.alphabet.intersection(symbols):
            found |= self.symbols.view("<i4") == ord(symbol)
        return found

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


def grid_below(header: Line, lines: Lines, rows: int, cols: int, total: int | None) -> TypedGrid:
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
    return TypedGrid.of(found, header, total)


def adjacent_rows(lines: Lines) -> list[Line]:
    """The rows from here to the next blank line or title."""
    rows = [next(lines)]
    width = len(cells_of(rows[0]))
    _check_cells(rows[0])
    while (line := lines.peek()) and line.number == rows[-1].number + 1:
        one_word_as_wide = words_of(line) == [line.text] and len(line.text) == width
        if is_prose(line) and not (one_word_as_wide or resembles_row(line, rows[-1])):
            break
        _check_width(line, len(cells_of(line)), width, f"line {rows[0].number} has")
        rows.append(next(lines))
        check_room(rows)
    return rows


def check_room(rows: list[Line]) -> None:
    if len(rows) * len(cells_of(rows[0])) > MAX_CELLS:
        raise rows[-1].error(f"the grid grows past the limit of {MAX_CELLS:,} cells")


def _check_cells(line: Line) -> None:
    text = _bare(line)
    if empty := _EMPTY_CELL.search(text):
        raise line.error("a cell is empty", empty.end() + 1)
    if len(words_of(line)) > 1 and (long := re.search(r'[^\s,;"]{2,}', text)):
        raise line.error(f"{long[0][:20]!r} is not one cell", long.start() + 1)


def _check_width(line: Line, found: int, expected: int, authority: str) -> None:
    _check_cells(line)
    if found > MAX_CELLS:
        raise line.error(f"the row has {found:,} cells: the limit is {MAX_CELLS:,}")
    if found != expected:
        cause = f"the row has {found} cell{'s' * (found != 1)}, but {authority} {expected}"
        raise line.error(cause, _column(line, min(found, expected)))


def _column(line: Line, cell: int) -> int:
    """Where in the line a cell is, from 1; past the last cell, the end of the line."""
    starts = [match.start() for match in _CELL.finditer(_bare(line))]
    return (starts[cell] if cell < len(starts) else len(line.text)) + 1
