"""A cache of guesses by position, since the early positions of games often repeat.

A guess depends on nothing but the position and the strategy, so this changes no result.
"""

import numpy as np

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array, scratch
from mstools.engine.random import mix
from mstools.engine.view import View
from mstools.solver.guessing import (
    UNSOLVED,
    Solver,
    choose_guess,
    guesses_at_random,
    reasons_further,
)
from mstools.solver.logic.recount import count_in_order
from mstools.solver.strategies import Settings, Strategy

MEMO_SIZE = 1 << 18
_MOST_OPENED = 24  # cells; later positions seldom come back


class Memo(Record):
    strategy: int  # a hash of the strategy in play
    keys: Array[int] = array(np.int64, MEMO_SIZE)
    cells: Array[int] = array(np.int64, MEMO_SIZE)


def memo_for(strategy: Strategy) -> Memo:
    """This thread's cache, set so that only this strategy's entries will match."""
    memo = scratch(Memo)
    memo.strategy = hash(strategy)
    return memo


@helper
def look_up(memo: Memo, view: View) -> tuple[int, int]:
    """A position's hash and its slot in the cache. It is a hit if the slot holds that hash."""
    board = key = mix(mix(mix(memo.strategy, view.grid.rows), view.grid.cols), view.mines)
    for index in range(view.opened):
        key += mix(mix(board, view.log[index]), view.shown[view.log[index]])
    return key, key % MEMO_SIZE


@kernel
def recall_or_choose(memo: Memo, view: View, solver: Solver, settings: Settings) -> int:
    """The cell that `choose_guess` gives, from the memo if the position is there."""
    is_random = guesses_at_random(settings)
    is_early = settings.two_clicks and not is_random and view.opened <= _MOST_OPENED
    key, place = look_up(memo, view) if is_early else (0, 0)
    if is_early and memo.keys[place] == key:
        cell, solver.win_chance = memo.cells[place], UNSOLVED
        if reasons_further(solver.logic, settings):  # leave it as `choose_guess` would
            count_in_order(solver.logic)
    else:
        cell = choose_guess(solver, settings)
    if is_early and solver.win_chance == UNSOLVED:
        memo.keys[place], memo.cells[place] = key, cell
    return cell
