"""A game: a board being played."""

from typing import Literal, NamedTuple

import numpy as np

from mstools.compiled.records import allocate
from mstools.engine.grid import NO_CELL, cell_at, interior
from mstools.engine.kernels import CHORD, CLICK, FLAG, make_move, start_game
from mstools.engine.minefield import Minefield
from mstools.engine.view import HIDDEN, View, is_lost, is_won
from mstools.model.board import Board, checked_board
from mstools.model.position import Position
from mstools.rules import Cell, checked_cell

Status = Literal["playing", "won", "lost"]


class _Move(NamedTuple):
    kind: int
    cell: Cell
    opened_before: int


class Game:
    """A board being played.

    Each move returns whether it changed anything; once the game is over, none does.
    A cell off the board raises `InputError`.
    """

    def __init__(self, board: Board) -> None:
        self.board = checked_board(board)
        self._field, self._view = allocate(Minefield), allocate(View)
        start_game(self._field, self._view, board.mined)
        self._shown = interior(self._view.grid, self._view.shown)
        self._history: list[_Move] = []

    @property
    def status(self) -> Status:
        """Won when every safe cell is open, whatever the flags."""
        if is_lost(self._view):
            return "lost"
        return "won" if is_won(self._view) else "playing"

    @property
    def position(self) -> Position:
        return Position(self._shown, self.board.mines)

    @property
    def opened(self) -> int:
        """The number of opened cells."""
        return int(self._view.opened)

    @property
    def exploded(self) -> Cell | None:
        """The mine that lost the game."""
        if not is_lost(self._view):
            return None
        row, col = cell_at(self._view.grid, self._view.exploded)
        return int(row), int(col)

    def click(self, row: int, col: int) -> bool:
        """Open a cell, unless it is flagged."""
        return self._play(CLICK, (row, col))

    def flag(self, row: int, col: int) -> bool:
        """Set or remove a flag."""
        return self._play(FLAG, (row, col))

    def chord(self, row: int, col: int) -> bool:
        """Open the neighbours of a number that has as many flags around it."""
        return self._play(CHORD, (row, col))

    def undo(self) -> bool:
        """Take back the last move that changed something, even one that ended the game."""
        if not self._history:
            return False
        move, view = self._history.pop(), self._view
        if move.kind == FLAG:
            make_move(self._field, view, FLAG, *move.cell)
        np.asarray(view.shown)[np.asarray(view.log)[move.opened_before : view.opened]] = HIDDEN
        view.opened, view.exploded = move.opened_before, NO_CELL
        return True

    def _play(self, kind: int, cell: Cell) -> bool:
        cell = checked_cell(cell, self.board.rows, self.board.cols)
        if self.status != "playing":
            return False
        opened, shown = self.opened, self._shown[cell]
        make_move(self._field, self._view, kind, *cell)
        changed = bool(self.opened > opened or self._shown[cell] != shown or is_lost(self._view))
        if changed:
            self._history.append(_Move(kind, cell, opened))
        return changed

    def __reduce__(self) -> tuple[object, ...]:
        return Game, (self.board,), self._history  # the records are large: replay instead

    def __setstate__(self, history: list[_Move]) -> None:
        for move in history:
            self._play(move.kind, move.cell)

    def __repr__(self) -> str:
        return f"<Game {self.board.rows}x{self.board.cols}, {self.opened} opened, {self.status}>"
