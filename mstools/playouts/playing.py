"""Playouts: each of some rival guesses is played to the end on the same random layouts.

Guesses differ in value by a few thousandths, and a game's result varies by a half, so the variance
must be cut. Sharing the layouts (common random numbers) cancels the luck of distant cells. And the
network's predictions are a control variate: a playout sums only its *TD errors*, each the score of
the next guess less the value that was predicted for the outcome that led to it. A rival's score
plus the mean of that sum is its true value, however wrong the network is.
"""

import numpy as np

from mstools.autoplay import play_on
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.compiled.simd import LANES, sum_of
from mstools.engine.grid import Grid
from mstools.engine.minefield import MINED, Minefield, clear_field, count_numbers
from mstools.engine.moves import click
from mstools.engine.view import View, take_back
from mstools.solver.endgame.layouts import MAX_UNKNOWN
from mstools.solver.endgame.search import GAVE_UP
from mstools.solver.guessing import Solver, choose_guess, search_board
from mstools.solver.logic.facts import Cells, Facts, copy_facts, mines_around, pop, push
from mstools.solver.logic.prove import MINE_TOTAL, STALLED, Logic, risk
from mstools.solver.logic.recount import count_in_order, recount
from mstools.solver.logic.sampling import BATCH, DrawnLayouts, draw_batch
from mstools.solver.lookahead.candidates import consider
from mstools.solver.lookahead.paths import can_probe
from mstools.solver.lookahead.scoring import outcome_value, score_candidate
from mstools.solver.memo import MEMO_SIZE, Memo, look_up
from mstools.solver.stages import FIFTY_FIFTY, FOLLOW_UP, NEAR_ENDGAME
from mstools.solver.strategies import Settings

# For scoring a given cell, and for the self-play that finds training positions.
SCORING_SETTINGS = Settings(
    endgame_layouts=30, narrow_layouts=0, reach=0.93, margin=0.87, outside_margin=0.91, blur=0.045
)
_UNSCORED_VALUE = 0.6  # any constant is unbiased; a typical chance of winning adds least noise
_UNPROBED_COST = 1 << 22
_GUESS_COST, _LAYOUT_COST = 400, 10  # as measured, in the units of `counting_cost`

RIVALS = 5
TURNS = 5  # TD errors are summed by their turn in the playout; the last sum has all later turns


class Evaluation(Record):
    """A guess, with the predicted value of each number that it may show."""

    cell: int
    safety: float
    score: float
    is_solved: bool
    cost: int  # of choosing it: a measure of time that is the same on any machine
    values: Array[float] = array(np.float64, LANES + 1)  # of each count of new mines around it


class GuessCache(Record):
    memo: Memo
    guesses: Array[Evaluation] = array(Evaluation, MEMO_SIZE)  # at their places in the memo


@helper
def counting_cost(logic: Logic) -> int:
    """The steps of one pass over the counting graph.

    A position too large for look-ahead gets a constant cost, since its size depends on the order
    of clicks.
    """
    return logic.graph.edge_count + logic.total.link_count if can_probe(logic) else _UNPROBED_COST


@helper
def was_scored(solver: Solver) -> bool:
    return solver.logic.stage in (FIFTY_FIFTY, FOLLOW_UP)


@kernel
def evaluate_guess(guess: Evaluation, solver: Solver, cell: int) -> None:
    """Evaluate a cell of a position prepared for scoring. Its score is its expected value."""
    ahead = solver.ahead
    if ahead.scored != cell:
        ahead.candidates.count = 0
        consider(ahead.candidates, ahead.probe, solver.logic, SCORING_SETTINGS, cell, 0.0)
        score_candidate(ahead, solver.logic, SCORING_SETTINGS, ahead.candidates.entries[0], 0.0)
    if ahead.scored != cell:  # it is dead
        evaluate_by_risk(guess, solver, cell)
        return
    safety, weighed, covered = 1 - risk(solver.logic, cell), ahead.outcomes.weighed, 0.0
    guess.cell, guess.score, guess.is_solved = cell, sum_of(ahead.score_terms), False
    guess.safety = safety
    for count in range(LANES):
        covered += ahead.probe.chances.lane[count] / safety * (weighed >> count & 1)
    for count in range(LANES + 1):
        is_rare = not weighed >> count & 1
        guess.values[count] = (
            guess.score / safety if is_rare else outcome_value(ahead, count) * covered
        )


@kernel
def evaluate_by_risk(guess: Evaluation, solver: Solver, cell: int) -> None:
    """Evaluate a cell by its risk alone; or as zero, where an inexact risk would bias that."""
    guess.cell, guess.is_solved, value = cell, False, _UNSCORED_VALUE * solver.logic.exact
    guess.safety = 1 - risk(solver.logic, cell)
    guess.score = value * guess.safety
    for count in range(LANES + 1):
        guess.values[count] = value


@helper
def playout_guess(cache: GuessCache, view: View, solver: Solver, settings: Settings) -> Evaluation:
    """The guess that a playout makes; cached, since rivals often lead to the same position."""
    key, place = look_up(cache.memo, view)
    guess = cache.guesses[place]
    if cache.memo.keys[place] == key:
        return guess
    cache.memo.keys[place] = key
    if _solve(guess, solver, settings):
        return guess
    cell = choose_guess(solver, settings)
    was_searched = solver.logic.stage == NEAR_ENDGAME
    has_candidates = was_scored(solver) or (was_searched and settings.two_clicks)
    passes = solver.ahead.candidates.count if has_candidates else 1
    layouts = solver.endgame.layout_count * was_searched
    guess.cost = _guess_cost(solver, passes, layouts)
    if was_scored(solver):
        evaluate_guess(guess, solver, cell)
    else:
        evaluate_by_risk(guess, solver, cell)
    return guess


@helper
def _solve(guess: Evaluation, solver: Solver, settings: Settings) -> bool:
    """The search that `choose_guess` starts with. It ends a playout, so no cell need be chosen."""
    if solver.logic.facts.unknown > MAX_UNKNOWN:
        return False
    count_in_order(solver.logic)
    wins = search_board(solver, settings)
    if wins == GAVE_UP:
        return False
    layouts = solver.endgame.layout_count
    guess.score, guess.is_solved, guess.cost = wins / layouts, True, _guess_cost(solver, 1, layouts)
    return True


@helper
def _guess_cost(solver: Solver, passes: int, layouts: int) -> int:
    return _GUESS_COST + passes * counting_cost(solver.logic) + layouts * _LAYOUT_COST


class Playouts(Record):
    rival_count: int
    rivals: Array[Evaluation] = array(Evaluation, RIVALS)
    td_errors: Array[float] = array(np.float64, RIVALS, TURNS)
    results: Array[float] = array(np.float64, RIVALS, BATCH)  # of the last batch
    cost: int  # of all guesses so far
    start: Facts
    safe: Cells  # proved at the start, but not open
    samples: DrawnLayouts
    minefield: Minefield  # the layout being played
    cache: GuessCache


@helper
def play_batch(playouts: Playouts, view: View, solver: Solver, settings: Settings) -> None:
    """Add each rival's TD errors on a batch of layouts. Leaves the position counted as it was."""
    logic, opened = solver.logic, view.opened
    draw_batch(playouts.samples, logic, solver.stream)
    copy_facts(playouts.start, logic.facts)
    _copy_cells(playouts.safe, logic.facts.safe)
    for layout in range(BATCH):
        _lay_sample(playouts.minefield, playouts.samples, layout, view.grid)
        for rival in range(playouts.rival_count):
            playouts.results[rival, layout] = _play_out(playouts, view, solver, settings, rival)
            take_back(view, opened)
            copy_facts(logic.facts, playouts.start)
            _copy_cells(logic.facts.safe, playouts.safe)
    recount(logic)


@helper
def _copy_cells(copy: Cells, stack: Cells) -> None:
    copy.length = stack.length
    for index in range(stack.length):
        copy.cells[index] = stack.cells[index]


@helper
def _lay_sample(field: Minefield, samples: DrawnLayouts, layout: int, grid: Grid) -> None:
    clear_field(field, grid.rows, grid.cols)
    for cell in range(grid.extent):
        is_mined = samples.mined[cell] >> layout & 1
        field.ground[cell] += is_mined * MINED
        field.mines += is_mined
    count_numbers(field)


@helper
def _play_out(
    playouts: Playouts, view: View, solver: Solver, settings: Settings, rival: int
) -> float:
    """One sample of the rival's value, on the layout that is laid; NaN if it is a mine there."""
    field, guess, turn = playouts.minefield, playouts.rivals[rival], 0
    if field.ground[guess.cell] == MINED:
        return np.nan
    result, facts = guess.score / guess.safety, solver.logic.facts
    while not guess.is_solved and field.ground[guess.cell] != MINED:
        expected = guess.values[field.number[guess.cell] - mines_around(facts, guess.cell)]
        push(facts.safe, guess.cell)
        while facts.safe.length:
            click(field, view, pop(facts.safe))
        if play_on(field, view, solver.logic, MINE_TOTAL) != STALLED:
            playouts.td_errors[rival, turn] += 1 - expected
            return result + 1 - expected
        guess = playout_guess(playouts.cache, view, solver, settings)
        playouts.cost += guess.cost
        playouts.td_errors[rival, turn] += guess.score - expected
        result, turn = result + guess.score - expected, min(turn + 1, TURNS - 1)
    return result
