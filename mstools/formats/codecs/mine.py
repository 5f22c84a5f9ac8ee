"""JSMinesweeper's `.mine`: `WIDTHxHEIGHTxMINES`, then a position or a whole board."""

import re

import numpy as np

from mstools.errors import InputError
from mstools.formats.codecs.text import rows_to_text
from mstools.formats.grids.rows import TypedGrid, grid_below, without_prose
from mstools.formats.grids.symbols import DIGITS, Legend, check_numbers, position_of
from mstools.formats.lines import Lines
from mstools.model.board import Board
from mstools.model.cells import cells_where, neighbour_counts
from mstools.model.position import Position

SIGNATURE = re.compile(r"(\d{1,9}) ?x ?(\d{1,9}) ?x ?(\d{1,9})$", re.IGNORECASE)
_SYMBOLS = "012345678HFM"
_MINE = _SYMBOLS.index("M")


def board_to_mine(board: Board) -> str:
    codes = np.where(board.mined, _MINE, Position.HIDDEN)
    if board.start is not None:
        codes[board.start] = neighbour_counts(board.mined)[board.start]
    return f"{board.cols}x{board.rows}x{board.mines}\n{rows_to_text(codes, _SYMBOLS)}"


def position_to_mine(position: Position) -> str:
    header = f"{position.cols}x{position.rows}x{position.mines}"
    return f"{header}\n{rows_to_text(position.cells, _SYMBOLS)}"


def read_grid(lines: Lines) -> TypedGrid:
    header = next(without_prose(lines), None)
    if header is None:
        raise InputError("found no WIDTHxHEIGHTxMINES line")
    size = SIGNATURE.match(header.text.strip(' \t",;'))
    if size is None:
        raise header.error(f"expected WIDTHxHEIGHTxMINES, found {header.text[:40]!r}")
    cols, rows, total = map(int, size.groups())
    grid = grid_below(header, lines, rows, cols, total)
    grid.refuse(~grid.where(_SYMBOLS + "?"), "unknown character {}")
    for extra in without_prose(lines):
        raise extra.error(f"the header promised only {rows} rows")
    return grid


class MineLegend(Legend):
    """`M` and `?` are hidden mines. On a board a flag is a mine too, and all must be there."""

    def is_position(self, grid: TypedGrid) -> bool:
        return "M" not in grid.alphabet and grid.total != grid.where("?").sum()

    def board(self, grid: TypedGrid) -> Board:
        mined = grid.where("MF?")
        if mined.sum() != grid.total:
            raise grid.error(
                f"this is a position, not a board: it marks {mined.sum()} of {grid.total} mines"
            )
        check_numbers(grid, mined)
        opened = cells_where(grid.where(DIGITS))
        start = next(iter(cells_where(grid.where("0")) or opened), None)
        if len(opened) > 1:
            self.say(f"{len(opened):,} cells are open: taking {start} as the start.")
        return Board(mined, start)

    def position(self, grid: TypedGrid, mines: int | None) -> Position:
        if grid.where("M?").any():
            self.say("Reading 'M' and '?' as hidden cells: a player cannot see those mines.")
        return position_of(grid, grid.where("HM?"), grid.where("F"), mines)
