"""What the characters of a typed grid mean: a board or a position.

Tools disagree about nearly every character. A reading that rests on a convention is reported,
and one that could as well go the other way is refused.
"""

import logging
from dataclasses import dataclass, field

import numpy as np

from mstools.formats.grids.rows import TypedGrid
from mstools.model.board import Board
from mstools.model.cells import Mask, cells_where, neighbour_counts
from mstools.model.position import Position
from mstools.rules import checked_number

log = logging.getLogger(__name__)

DIGITS = set("012345678")
_MINES = set("*XM9💣")
_PLAIN = set(".-_O·")  # a free cell on a board; in a position, hidden or an opened zero
_COVERS = set("?#H")
_FLAGS = set("F⚑🚩")
_START = "S"


@dataclass
class Legend:
    """The meaning of the grids of one file, given the characters that the user has named."""

    mine: set[str]
    hidden: set[str]
    _said: set[str] = field(default_factory=set)

    def say(self, notice: str) -> None:
        """Tell the user how the file was understood, once however many boards it holds."""
        if notice not in self._said:
            self._said.add(notice)
            log.info("%s", notice)

    def is_position(self, grid: TypedGrid) -> bool:
        used = grid.alphabet
        if self.mine:
            return not used & self.mine and bool(used & (DIGITS | _FLAGS) - {"0"})
        if used & (_MINES - self.hidden) or used <= {"0", "1", _START}:
            return bool(used & _FLAGS)
        return bool(grid.total or used & (DIGITS | _FLAGS) - {"0"})

    def board(self, grid: TypedGrid) -> Board:
        used = grid.alphabet
        known = DIGITS | _MINES | _PLAIN | _COVERS | _FLAGS | {_START} | self.mine | self.hidden
        advice = "" if used & (_MINES | self.mine) else " (if it is a mine, add --mine-symbol)"
        grid.refuse(grid.where(used - known), "unknown character {}" + advice)
        if self.is_position(grid):
            raise grid.error(
                "this is a position, which does not say where the mines are; "
                "if it is a board, name its mines with --mine-symbol"
            )
        mines = self.mine or self._mine_symbol(grid, used)
        mined = grid.where(mines)
        if mined.all() and grid.header is None:
            raise grid.error("the grid holds nothing but mines: write `.` for a free cell")
        if used & DIGITS - mines - self.hidden - {"0"} and not used <= {"0", "1", _START}:
            check_numbers(grid, mined)
        starts = grid.where({_START} - mines - self.hidden)
        grid.refuse(starts & (starts.cumsum() > 1).reshape(starts.shape), "a second start cell")
        board = Board(mined, next(iter(cells_where(starts)), None))
        if grid.total not in (None, board.mines):
            raise grid.error(f"the header says {grid.total} mines, but the grid has {board.mines}")
        return board

    def position(self, grid: TypedGrid, mines: int | None) -> Position:
        used = grid.alphabet
        if used & {"*", "M"} - self.mine and not used & (DIGITS | _FLAGS):
            raise grid.error("this is a board, not a position with opened numbers")
        flags = (_FLAGS | {"*", "M"} | self.mine) - self.hidden
        known = DIGITS | _PLAIN | _COVERS | {"X"} | flags | self.hidden
        grid.refuse(grid.where(used - known), "unknown character {}")
        unsettled = used - DIGITS - flags
        hidden = self.hidden or self._hidden_symbols(grid, unsettled)
        grid.refuse(grid.where(unsettled - hidden - _PLAIN), "{} is not in --hidden-symbol")
        for symbols, usual, meaning in (
            (used & flags, {"F"} | self.mine, "a flag"),
            (used & hidden, {"."} | self.hidden, "a hidden cell"),
            (unsettled - hidden, set(), "an opened zero"),
        ):
            if symbols - usual:
                self.say(f"Reading {_listed(symbols)} as {meaning}.")
        return position_of(grid, grid.where(hidden), grid.where(flags), mines)

    def _mine_symbol(self, grid: TypedGrid, used: set[str]) -> set[str]:
        others = used - self.hidden - {_START}
        mines = others & _MINES or others & {"1"}
        if len(mines) > 1 or (not mines and (len(others) > 1 or others & _COVERS)):
            raise grid.error(
                f"cannot tell whether {_listed(mines or others, 'or')} is a mine: "
                "name it with --mine-symbol"
            )
        if mines - {"*"}:
            self.say(f"Reading {_listed(mines)} as a mine (--mine-symbol changes that).")
        return mines

    def _hidden_symbols(self, grid: TypedGrid, unsettled: set[str]) -> set[str]:
        """Beside another mark, `.` may be a zero: but zeros open all the cells around them."""
        plain = unsettled & _PLAIN
        covers = unsettled - plain
        if len(unsettled) <= 1 or (grid.where("0").any() and "X" not in covers):
            return unsettled
        if len(plain) == len(covers) == 1:
            beside_cover = neighbour_counts(grid.where(covers)) > 0
            if not (grid.where(plain) & beside_cover).any():
                return covers
        raise grid.error(
            f"cannot tell whether {_listed(unsettled, 'or')} is a hidden cell: "
            "name one or more with --hidden-symbol"
        )


def position_of(grid: TypedGrid, hidden: Mask, flagged: Mask, mines: int | None) -> Position:
    """The position in which every other cell is open: a zero unless it shows a digit."""
    total = grid.total if mines is None else checked_number("--mines", mines, most=hidden.size)
    if total is None:
        raise grid.error("the position has no mine total: give it with --mines (flags included)")
    cells = np.maximum(grid.numbers(), 0)
    cells[hidden] = Position.HIDDEN
    cells[flagged] = Position.FLAGGED
    with (grid.header or grid.rows[0]).blamed():
        return Position(cells, total)


def check_numbers(grid: TypedGrid, mined: Mask) -> None:
    numbers = grid.numbers()
    wrong = (numbers >= 0) & ~mined & (numbers != neighbour_counts(mined))
    grid.refuse(wrong, "{} is not the number of mines around this cell")


def _listed(symbols: set[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(map(repr, sorted(symbols)))
