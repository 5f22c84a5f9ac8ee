"""The native text format: a header line, then one line a row. Reading forgives how it was typed."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import numpy.typing as npt

from mstools.formats.batch import Batch
from mstools.formats.grids.rows import (
    TypedGrid,
    adjacent_rows,
    cells_of,
    check_room,
    grid_below,
    is_prose,
    resembles_row,
    words_of,
)
from mstools.formats.grids.symbols import Legend
from mstools.formats.lines import Line, Lines
from mstools.model.board import Board
from mstools.model.position import Position
from mstools.rules import checked_size

_FREE, _MINE, _START, _NEWLINE = b".*S\n"
_POSITION_SYMBOLS = "012345678.F"
_REMARK_AFTER_NUMBER = re.compile(r"(?<=\d)\s+(#\s*[^\W\d_]{2}|//).*")
_END_OF_INPUT = [0, 0]  # as in UVa 10189


def board_to_text(board: Board) -> str:
    return batch_to_bytes(Batch.of(board)).decode()


def position_to_text(position: Position) -> str:
    header = f"{position.rows} {position.cols} {position.mines}"
    return f"{header}\n{rows_to_text(position.cells, _POSITION_SYMBOLS)}"


def rows_to_text(codes: npt.NDArray[Any], symbols: str) -> str:
    letters = np.frombuffer(symbols.encode(), np.uint8).take(codes)
    return np.insert(letters, codes.shape[1], _NEWLINE, axis=1).tobytes().decode()


def batch_to_bytes(batch: Batch) -> bytes:
    games, rows, cols = batch.mined.shape
    header = f"{rows} {cols}\n".encode()
    records = np.full((games, len(header) + rows * (cols + 1)), _NEWLINE, np.uint8)
    records[:, : len(header)] = list(header)
    cells = records[:, len(header) :].reshape(games, rows, cols + 1)[:, :, :cols]
    cells[:] = _FREE - batch.mined * np.uint8(_FREE - _MINE)
    if batch.start is not None:
        cells[:, batch.start[0], batch.start[1]] = _START
    return records.tobytes()


def read(lines: Lines, legend: Legend) -> Iterator[Board | TypedGrid]:
    """Clean boards as they are, and everything else as grids for `legend` to interpret."""
    shape = None
    while True:
        if shape and not (legend.mine or legend.hidden):
            yield from _clean_boards(lines, *shape)
        line = lines.peek()
        if line is None:
            return
        numbers = _numbers(line)
        if not numbers and _skip_title(line, lines, first=shape is None):
            if not shape and (below := lines.peek()) and not (_numbers(below) or is_prose(below)):
                legend.say("Skipping the words above the grid.")
        elif shape and numbers == _END_OF_INPUT:
            next(lines)
        elif numbers and (shape or _is_header(line, lines)):
            rows, cols, *total = numbers
            yield grid_below(next(lines), lines, rows, cols, total[0] if total else None)
            shape = checked_size(rows, cols)
        elif shape:
            raise line.error(f"expected a header: the last one promised only {shape[0]} rows")
        else:
            if numbers:
                legend.say("Reading the numbers above the grid as its first row, not a header.")
            yield from map(TypedGrid.of, _headerless(lines, legend))


def _clean_boards(lines: Lines, rows: int, cols: int) -> Iterator[Board]:
    """The fast path: the boards ahead that are of this size and just as we would write them."""
    header = f"{rows} {cols}\n"
    one_start_at_most = r"(?![^S\d]*+S[^S\d]*+S)"
    pattern = re.compile(rf"(?:{header}{one_start_at_most}(?:[.*S]{{{cols}}}\n){{{rows}}})++")
    text = lines.take_matching(pattern).encode()
    records = np.frombuffer(text, np.uint8).reshape(-1, len(header) + rows * (cols + 1))
    cells = records[:, len(header) :].reshape(-1, rows, cols + 1)[:, :, :cols]
    marked = (cells == _START).reshape(-1, rows * cols)
    starts = np.where(marked.any(axis=1), marked.argmax(axis=1), -1).tolist()
    for mined, start in zip(cells == _MINE, starts, strict=True):
        yield Board(mined, None if start < 0 else divmod(start, cols))


def _skip_title(line: Line, lines: Lines, first: bool) -> bool:
    """Pass over `line`, with any dashes that underline it, if it is a title or a comment."""
    below = lines.peek(1)
    if first and below and _numbers(below) and _is_compact(lines.peek(2)):
        # That is surely a header, so whatever does not look like a row is its title.
        is_title = is_prose(line) or not re.fullmatch(r"[.*\dSF\s]+", line.text)
    elif below and not is_prose(below) and max(_numbers(below), default=0) <= 1:
        is_title = is_prose(line) and not resembles_row(line, below)
    else:
        is_title = is_prose(line)
    if not is_title:
        return False
    next(lines)
    if below and re.fullmatch("-{3,}", below.text):
        after = lines.peek(1)
        if after and "-" not in after.text:
            next(lines)
    return True


def _is_compact(row: Line | None) -> bool:
    return row is not None and len(words_of(row)) == 1


def _numbers(line: Line) -> list[int]:
    """The two or three numbers of what may be a header, or none."""
    if line.text.startswith((",", ";")):
        return []
    words = words_of(Line(line.number, _REMARK_AFTER_NUMBER.sub("", line.text)))
    if size := re.fullmatch(r"(\d+) ?[xX] ?(\d+)", line.text.strip()):
        words = list(size.groups())
    if len(words) in (2, 3) and all(re.fullmatch(r"\d{1,18}", word) for word in words):
        return [int(word) for word in words]
    return []


def _is_header(header: Line, lines: Lines) -> bool:
    """`1 2 1` may be the first row of a narrow, spaced grid: unless it describes what follows."""
    numbers, below = _numbers(header), lines.peek(1)
    if max(numbers) > 8 or below is None:
        return True
    if _is_compact(header):
        return not re.fullmatch("[1-8xX]{3}", cells_of(below))  # `1x1` may top a solved grid
    if [len(word) for word in words_of(below)] != [1] * len(numbers):
        return True
    rows, cols = numbers[:2]
    after = lines.peek(rows + 1)
    ends_there = after is None or is_prose(after) or bool(_numbers(after))
    return cols == len(numbers) and rows > 0 and lines.peek(rows) is not None and ends_there


def _headerless(lines: Lines, legend: Legend) -> Iterator[list[Line]]:
    """The rows of each grid up to the next title.

    A blank line may be a stray or part two grids. It parts them if both sides have several rows
    and cannot be joined, or are alike and too tall to be the halves of a square.
    """
    rows = adjacent_rows(lines)
    block_height = len(rows)
    while (line := lines.peek()) and not is_prose(line):
        block = adjacent_rows(lines)
        width = len(cells_of(rows[0]))
        twins = len(block) == block_height and 2 * block_height > width
        if min(block_height, len(block)) > 1 and (twins or len(cells_of(block[0])) != width):
            legend.say("Reading blank lines as parting boards (ROWS COLS headers settle that).")
            yield rows
            rows = block
        else:
            legend.say("Ignoring blank lines in the grid (a ROWS COLS header settles that).")
            rows += block
            check_room(rows)
        block_height = len(block)
    yield rows
