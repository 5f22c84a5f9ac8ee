"""Guesses remembered by position, since the first few of a game come up again and again.

A guess depends on nothing but the position and the settings, so this changes no result.
"""

import numpy as np

from mstools.engine.random import mix
from mstools.engine.view import View
from mstools.jit import helper
from mstools.records import Array, Record, array, scratch
from mstools.solver.guessing import UNSOLVED, Solver, choose_guess
from mstools.solver.strategies import Settings
from mstools.solver.supposing import recount

_SIZE = 1 << 18
_MOST_OPENED = 24  # cells; later positions seldom come back


class Openings(Record):
    strategy: int  # a hash of the settings in play
    keys: Array[int] = array(np.int64, _SIZE)
    cells: Array[int] = array(np.int64, _SIZE)


def openings_for(settings: Settings) -> Openings:
    """This thread's."""
    openings = scratch(Openings)
    openings.strategy = hash(settings)
    return openings


@helper
def recall_or_choose(openings: Openings, view: View, solver: Solver, settings: Settings) -> int:
    """As `choose_guess`."""
    is_early = settings.two_clicks and settings.counting and view.opened <= _MOST_OPENED
    key = _position_key(view, openings.strategy) if is_early else 0
    place = key % _SIZE
    if is_early and openings.keys[place] == key:
        cell, solver.win_chance = openings.cells[place], UNSOLVED
    else:
        cell = choose_guess(solver, settings)
    if is_early and solver.win_chance == UNSOLVED:
        openings.keys[place], openings.cells[place] = key, cell
        if settings.rivals:  # the tree counts anew, and risks must round alike with and without it
            recount(solver.logic)
    return cell


@helper
def _position_key(view: View, strategy: int) -> int:
    board = key = mix(mix(mix(strategy, view.grid.rows), view.grid.cols), view.mines)
    for index in range(view.opened):
        key += mix(mix(board, view.log[index]), view.shown[view.log[index]])
    return key
