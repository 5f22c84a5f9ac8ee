"""Whole games inside compiled code: the one place where the engine and the solver meet."""

import math

import numpy as np
import numpy.typing as npt

from mstools.engine.grid import index_of
from mstools.engine.minefield import Minefield
from mstools.engine.moves import click
from mstools.engine.placement import Deal
from mstools.engine.random import FOR_GUESSES, mix, start_stream
from mstools.engine.setup import set_up
from mstools.engine.view import HIDDEN, View, is_lost, is_won
from mstools.jit import helper, kernel
from mstools.records import Record
from mstools.simulation.openings import Openings, recall_or_choose
from mstools.solver.facts import Facts, forget, learn, pop
from mstools.solver.guessing import UNSOLVED, Solver
from mstools.solver.logic import MINE_TOTAL, ONE_NUMBER, STALLED, prove, risk
from mstools.solver.stages import DEALING, OPENING_CELLS
from mstools.solver.strategies import Settings


class Result(Record):
    """One game. Arrays of these have the dtype `layout(Result)`."""

    game: int
    won: int
    guesses: int  # the first click is not one
    clicks: int
    opened: int
    bbbv: int
    inexact_moves: int
    reached_endgame: bool  # a search of the whole remaining game finished
    lost_on_safe_cell: bool  # which would be a bug
    adjusted_win: float  # `won` with most of the luck taken out; it has the same mean
    signature: int  # a hash of the clicks


@kernel
def play_games(
    field: Minefield,
    view: View,
    solver: Solver,
    openings: Openings,
    settings: Settings,
    deal: Deal,
    boards: npt.NDArray[np.bool_],
    seed: int,
    results: npt.NDArray[np.void],
) -> None:
    """Play the `game` of each zeroed result: on `boards` from the deal's start if there are
    any, or else as dealt from the seed."""
    for index in range(len(results)):
        result, solver.logic.stage = results[index], DEALING
        result.bbbv = set_up(field, view, deal, boards, index, seed, result.game)
        start_stream(solver.stream, seed, result.game, FOR_GUESSES)
        start = index_of(field.grid, deal.start_row, deal.start_col)
        _play(field, view, solver, openings, settings, start, result)


@helper
def _play(
    field: Minefield,
    view: View,
    solver: Solver,
    openings: Openings,
    settings: Settings,
    start: int,
    result: Result,
) -> None:
    facts, hardest = solver.logic.facts, MINE_TOTAL if settings.counting else ONE_NUMBER
    forget(facts, view)
    _click(field, view, start, result)
    while not is_lost(view) and not is_won(view):
        learn(facts, view)
        if prove(solver.logic, hardest) >= STALLED:
            cell = recall_or_choose(openings, view, solver, settings)
            _click(field, view, cell, result)
            result.guesses += 1
            if settings.counting:
                _account_for_guess(solver, cell, not is_lost(view), result)
        solver.logic.stage = OPENING_CELLS
        while facts.safe.length and not is_lost(view):
            cell = pop(facts.safe)
            if view.shown[cell] == HIDDEN:
                _click(field, view, cell, result)
                result.lost_on_safe_cell = is_lost(view)
    result.won, result.opened = is_won(view), view.opened
    if not result.reached_endgame:
        result.adjusted_win += result.won


@helper
def _click(field: Minefield, view: View, cell: int, result: Result) -> None:
    click(field, view, cell)
    result.clicks += 1
    result.signature = mix(result.signature, cell)


@helper
def _account_for_guess(solver: Solver, cell: int, survived: bool, result: Result) -> None:
    """Count an estimated move, or else take the guess's luck out of `adjusted_win`.

    Luck, survival less its chance, has mean zero whatever it is multiplied by, so long as that
    was fixed beforehand. Once the game is solved, its exact value replaces all further luck.
    """
    if not solver.logic.exact:
        result.inexact_moves += 1
    elif result.reached_endgame:
        return
    elif solver.win_chance != UNSOLVED:
        result.reached_endgame = True
        result.adjusted_win += solver.win_chance
    else:
        luck = survived - (1 - risk(solver.logic, cell))
        result.adjusted_win -= luck * _rough_win_chance(solver.logic.facts)


@helper
def _rough_win_chance(facts: Facts) -> float:
    """A curve through the presets' win rates. A poor fit costs precision, never bias."""
    density = facts.mines_left / facts.unknown
    return math.exp(-7 * density**2 - 3.3 * facts.mines_left * density**4)
