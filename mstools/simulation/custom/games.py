"""Games whose clicks a Python function chooses."""

import random
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import kernel
from mstools.compiled.records import Record, layout, scratch
from mstools.engine.grid import index_of, interior
from mstools.engine.minefield import Minefield
from mstools.engine.moves import click
from mstools.engine.placement import Deal
from mstools.engine.setup import set_up
from mstools.engine.view import HIDDEN, View, is_over, is_won
from mstools.errors import InputError, MstoolsError
from mstools.model.position import Position
from mstools.rules import Cell, checked_cell
from mstools.simulation.trails import Trails, note_cells, note_guess
from mstools.solver.logic.facts import CLEAR, UNKNOWN, forget, learn
from mstools.solver.logic.prove import MINE_TOTAL, STALLED, Logic, prove

Chooser = Callable[[Position], Cell]

_ONE_AT_A_TIME = threading.RLock()  # the generators that each game seeds are global


class RefereedGame(Record):
    """A game's records, apart from those of `analyze`, which the function may call."""

    minefield: Minefield
    visible: View
    referee: Logic  # tells which clicks were guesses


class _Failure(Exception):
    """What the function did wrong."""


def play_own_games(
    name: str,
    choose: Chooser,
    deal: Deal,
    boards: npt.NDArray[np.bool_],
    seed: int,
    results: npt.NDArray[np.void],
    trails: Trails,
) -> None:
    """Like `play_games`. Raises `MstoolsError` at the function's first fault."""
    refereed = scratch(RefereedGame)
    # Numba takes 20 microseconds to recognise a large record, but half of one for an array of it.
    in_array = np.frombuffer(cast(Any, refereed).base, layout(RefereedGame))
    results["adjusted_win"] = np.nan
    cells = None
    with _ONE_AT_A_TIME, _random_state_kept():
        for index, game in enumerate(results["game"].tolist()):
            random.seed(seed << 64 | game)
            np.random.seed(random.getrandbits(32))
            mines = _deal(in_array, deal, boards, seed, results, index)
            if cells is None:
                cells = interior(refereed.visible.grid, refereed.visible.shown)
            cell = deal.start_row, deal.start_col
            try:
                while _click(in_array, *cell, results, trails, index):
                    cell = _ask(choose, Position(cells, mines))
            except _Failure as failure:
                message = f"in game {game} of seed {seed}, the strategy {name} {failure}"
                raise MstoolsError(message) from failure.__cause__


def described_exception(error: BaseException) -> str:
    """One line, with the place in the outermost file that is not ours: the user's own."""
    frames = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").split(".")[0] not in ("mstools", "importlib")
    ]
    places = [f" ({file}, line {line})" for file, line in frames if file == frames[0][0]]
    return f"{type(error).__name__}: {error}{''.join(places[-1:])}"


def _ask(choose: Chooser, position: Position) -> Cell:
    try:
        answer = choose(position)
    except (Exception, SystemExit) as error:
        raise _Failure(f"raised {described_exception(error)}") from error
    try:
        cell = checked_cell(answer, position.rows, position.cols, "the cell")
    except InputError as error:
        raise _Failure(f"made an illegal move: {error}") from None
    if position.cells[cell] != HIDDEN:
        raise _Failure(f"made an illegal move: the cell {cell} is already open")
    return cell


@contextmanager
def _random_state_kept() -> Iterator[None]:
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


@kernel
def _deal(
    in_array: npt.NDArray[np.void],
    deal: Deal,
    boards: npt.NDArray[np.bool_],
    seed: int,
    results: npt.NDArray[np.void],
    index: int,
) -> int:
    """Set up a game. Returns its total of mines."""
    refereed: RefereedGame = in_array[0]
    result = results[index]
    result.bbbv = set_up(
        refereed.minefield, refereed.visible, deal, boards, index, seed, result.game
    )
    forget(refereed.referee.facts, refereed.visible)
    return refereed.minefield.mines


@kernel
def _click(
    in_array: npt.NDArray[np.void],
    row: int,
    col: int,
    results: npt.NDArray[np.void],
    trails: Trails,
    index: int,
) -> bool:
    """Open a cell, as a guess unless it can be proved safe. Says whether the game goes on."""
    refereed: RefereedGame = in_array[0]
    view, facts, result = refereed.visible, refereed.referee.facts, results[index]
    cell = index_of(view.grid, row, col)
    if result.clicks:
        learn(facts, view)
        while facts.state[cell] == UNKNOWN and prove(refereed.referee, MINE_TOTAL) < STALLED:
            pass
        if facts.state[cell] != CLEAR:
            result.guesses += 1
            note_guess(view, trails[index])
    click(refereed.minefield, view, cell)
    result.clicks += 1
    result.won, result.opened, result.signature = is_won(view), view.opened, view.signature
    if is_over(view):
        note_cells(view, trails[index])
    return not is_over(view)
