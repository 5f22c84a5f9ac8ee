"""A game: a board being played."""

from typing import Literal, NamedTuple, get_args

import numpy as np
import numpy.typing as npt

from mstools.compiled.records import allocate, as_array
from mstools.engine.grid import cell_at, interior
from mstools.engine.kernels import (
    LOST,
    PLAYING,
    WON,
    GameState,
    cover_again,
    make_move,
    start_game,
)
from mstools.engine.view import FLAG
from mstools.model.board import Board, checked_board
from mstools.model.position import Position
from mstools.rules import Cell, Kind, checked_cell

Status = Literal["playing", "won", "lost"]

_STATUSES: tuple[Status, ...] = get_args(Status)
_KINDS: tuple[Kind, ...] = get_args(Kind)  # both in the order of the kernels' codes


class Move(NamedTuple):
    kind: Kind
    cell: Cell


class _Move(NamedTuple):
    """A move as pickles hold it."""

    kind: int
    cell: Cell
    opened_before: int = 0  # not read; the pickles of earlier releases have it


class Game:
    """A board being played.

    Each move returns whether it changed anything; once the game is over, none does.
    A cell off the board raises `InputError`.
    """

    def __init__(self, board: Board) -> None:
        self.board = checked_board(board)
        state = allocate(GameState)
        self._state, self._view = as_array(state), state.visible
        start_game(self._state, board.mined)
        self._shown = interior(self._view.grid, self._view.shown)
        self._moves: list[Move] = []
        self._opened = [0]  # cells, at the start and after each move
        self._status = WON if board.mines == board.mined.size else PLAYING

    @property
    def status(self) -> Status:
        """Won when every safe cell is open, whatever the flags."""
        return _STATUSES[self._status]

    @property
    def position(self) -> Position:
        return Position(self._shown, self.board.mines)

    @property
    def moves(self) -> list[Move]:
        """The moves that changed something and were not taken back, in order."""
        return self._moves.copy()

    @property
    def opened(self) -> int:
        """The number of opened cells."""
        return self._opened[-1]

    @property
    def exploded(self) -> Cell | None:
        """The mine that lost the game."""
        if self._status != LOST:
            return None
        row, col = cell_at(self._view.grid, self._view.exploded)
        return int(row), int(col)

    def click(self, row: int, col: int) -> bool:
        """Open a cell, unless it is flagged."""
        return self._play("click", (row, col))

    def flag(self, row: int, col: int) -> bool:
        """Set or remove a flag."""
        return self._play("flag", (row, col))

    def chord(self, row: int, col: int) -> bool:
        """Open the neighbours of a number that has as many flags around it."""
        return self._play("chord", (row, col))

    def undo(self) -> bool:
        """Take back the last move that changed something, even one that ended the game."""
        if not self._moves:
            return False
        move = self._moves.pop()
        if move.kind == "flag":
            make_move(self._state, FLAG, *move.cell)
        self._opened.pop()
        cover_again(self._state, self.opened)
        self._status = PLAYING
        return True

    def _play(self, kind: Kind, cell: Cell) -> bool:
        cell = checked_cell(cell, self.board.rows, self.board.cols)
        if self._status != PLAYING:
            return False
        changed, opened, self._status = make_move(self._state, _KINDS.index(kind), *cell)
        if changed:
            self._moves.append(Move(kind, cell))
            self._opened.append(opened)
        return changed

    def __reduce__(self) -> tuple[object, ...]:
        """The records are large, so a copy replays the moves instead."""
        history = [_Move(_KINDS.index(kind), cell) for kind, cell in self._moves]
        return Game, (self.board,), history

    def __setstate__(self, history: list[_Move]) -> None:
        for move in history:
            self._play(_KINDS[move.kind], move.cell)

    def __repr__(self) -> str:
        return f"<Game {self.board.rows}x{self.board.cols}, {self.opened} opened, {self.status}>"


def opened_by(game: Game) -> npt.NDArray[np.intp]:
    """For each cell, the index of the move that opened it; if none did, the number of moves."""
    view, moves = game._view, len(game._moves)
    indices = np.full(view.grid.extent, moves)
    indices[np.asarray(view.log)[: game.opened]] = np.arange(moves).repeat(np.diff(game._opened))
    return interior(view.grid, indices)


def last_opened(game: Game) -> dict[Cell, int]:
    """The cells that a game's last move opened, with their numbers."""
    view = game._view
    indices = [view.log[entry] for entry in range(*game._opened[-2:])]
    cells = (cell_at(view.grid, index) for index in indices)
    return {(int(row), int(col)): int(game._shown[row, col]) for row, col in cells}
