"""Examples to learn from: the rival guesses of a position, each played out on the same board.

Guesses differ in worth by a few thousandths and a game's result by a half, so the luck has to
go. Playing rivals on one board cancels what lies far away. At each guess on the way, the
network's own score stands in for the luck of the click: for a guess with score Q, whose
outcome it values at V and which goes on to the result y, the result is Q + (y - V) if the cell
was free and Q if it was not. That has the true mean however wrong the network is. Shrinking
(y - V) by _TRACE at the later guesses, as TD(lambda) does, trades a little bias for less noise.
"""

import math

import numpy as np
import numpy.typing as npt

from mstools.engine.minefield import MINED, Minefield
from mstools.engine.moves import click, cover
from mstools.engine.placement import Deal, deal_game
from mstools.engine.random import FOR_GUESSES, draw_below, mix, start_stream
from mstools.engine.view import HIDDEN, View
from mstools.generation.solving import play_on
from mstools.jit import helper, kernel
from mstools.records import Array, Record, array
from mstools.solver.bits import count_bits
from mstools.solver.candidates import Candidate
from mstools.solver.facts import MINE, forget, neighbours
from mstools.solver.guessing import UNSOLVED, Solver, choose_guess
from mstools.solver.lanes import LANES
from mstools.solver.logic import MINE_TOTAL, STALLED, risk
from mstools.solver.lookahead import score_candidate
from mstools.solver.network import FEATURES
from mstools.solver.safest import TOLERANCE
from mstools.solver.stages import FIFTY_FIFTY, FOLLOW_UP
from mstools.solver.strategies import Settings

FEATURE_UNIT = 4096  # features are kept as 16-bit whole numbers of 1 / this
RIVALS = 4
_BEST_RIVALS = 3  # by score; the others are drawn at random, to keep the network honest
_OPENINGS_KEPT = 4  # one in: the first few positions come up again and again
_UNSCORED_WORTH = 0.6
_MAX_GUESSES = 4096
_TRACE = 0.7
_CHOOSING_RIVALS = Settings(endgame_layouts=200, reach=0.94, margin=0.88, outside_margin=0.93)
_PLAYING_OUT = Settings(endgame_layouts=200, reach=0.98, margin=0.92, outside_margin=0.96)


class Row(Record):
    """One outcome of a guess."""

    features: Array[float] = array(np.int16, FEATURES)
    weight: float


class Guess(Record):
    position: int  # the same for rivals
    rows: int
    result: float


class Rival(Record):
    cell: int
    luck_free: float  # Q - V, or Q on a mine


class Trials(Record):
    rows: int
    guesses: int
    rival_count: int
    rivals: Array[Rival] = array(Rival, RIVALS)
    # The positions met on this board, since rivals often lead to the same one, and their results.
    met: int
    keys: Array[int] = array(np.int64, _MAX_GUESSES)
    results: Array[float] = array(np.float64, _MAX_GUESSES)
    carried: Array[float] = array(np.float64, _MAX_GUESSES)  # the weight of what came next


@kernel
def collect(
    field: Minefield,
    view: View,
    solver: Solver,
    trials: Trials,
    deal: Deal,
    seed: int,
    rows: npt.NDArray[np.void],
    guesses: npt.NDArray[np.void],
) -> tuple[int, int]:
    """Play the seed's games until the rows are nearly full. Returns the rows and guesses used."""
    trials.rows = trials.guesses = game = 0
    while trials.rows + LANES * RIVALS < len(rows) and game < len(rows):
        cell = deal_game(field, deal, seed, game)
        start_stream(solver.stream, seed, game, FOR_GUESSES)
        cover(field, view)
        trials.met, game = 0, game + 1
        while field.ground[cell] != MINED and trials.rows + LANES * RIVALS < len(rows):
            if not _open_and_deduce(field, view, solver, cell):
                break
            cell = choose_guess(solver, _CHOOSING_RIVALS)
            if solver.win_chance != UNSOLVED:
                break
            is_kept = view.opened > 1 or draw_below(solver.stream, _OPENINGS_KEPT) == 0
            if solver.logic.stage in (FOLLOW_UP, FIFTY_FIFTY) and is_kept:
                _try_rivals(field, view, solver, trials, rows, guesses)
    return trials.rows, trials.guesses


@helper
def _open_and_deduce(field: Minefield, view: View, solver: Solver, cell: int) -> bool:
    """Open a free cell and all that follows from it. Says whether a guess is needed then."""
    click(field, view, cell)
    forget(solver.logic.facts, view)
    return play_on(field, view, solver.logic, MINE_TOTAL) == STALLED


@helper
def _try_rivals(
    field: Minefield,
    view: View,
    solver: Solver,
    trials: Trials,
    rows: npt.NDArray[np.void],
    guesses: npt.NDArray[np.void],
) -> None:
    first_guess, opened = trials.guesses, view.opened
    trials.rival_count = 0
    while trials.rival_count < RIVALS and _add_rival(field, solver, trials, rows, guesses):
        guesses[trials.guesses - 1].position = first_guess
    for index in range(trials.rival_count):
        rival, guess = trials.rivals[index], guesses[first_guess + index]
        guess.result = rival.luck_free + _play_out(field, view, solver, trials, rival.cell)
        while view.opened > opened:
            view.opened -= 1
            view.shown[view.log[view.opened]] = HIDDEN


@helper
def _add_rival(
    field: Minefield,
    solver: Solver,
    trials: Trials,
    rows: npt.NDArray[np.void],
    guesses: npt.NDArray[np.void],
) -> bool:
    """Write down the next rival's outcomes. Returns False if there is none."""
    ahead, chosen, priority = solver.ahead, -1, 0.0
    for index in range(ahead.candidates.count):
        candidate = ahead.candidates.entries[index]
        drawn = 1.0 + draw_below(solver.stream, 1 << 30)
        rank = candidate.score if trials.rival_count < _BEST_RIVALS else drawn
        if candidate.score > 0.0 and rank > priority:
            chosen, priority = index, rank
    if chosen < 0:
        return False
    candidate, rival = ahead.candidates.entries[chosen], trials.rivals[trials.rival_count]
    rival.cell, rival.luck_free = candidate.cell, _luck_free(field, solver, candidate)
    guesses[trials.guesses].rows, score = ahead.outcome_count, candidate.score
    for index in range(ahead.outcome_count):
        row, lane = rows[trials.rows + index], ahead.outcomes[index].count
        row.weight = ahead.weights.lane[lane]
        for feature in range(FEATURES):
            value = ahead.network.features[feature].lane[lane]
            row.features[feature] = round(min(max(value, -7.0), 7.0) * FEATURE_UNIT)
    trials.rows += ahead.outcome_count
    trials.guesses += 1
    trials.rival_count += 1
    for index in range(ahead.candidates.count):  # it, and its mirror images, are done
        other = ahead.candidates.entries[index]
        if abs(other.score - score) < TOLERANCE:
            other.score = 0.0
    return True


@helper
def _luck_free(field: Minefield, solver: Solver, candidate: Candidate) -> float:
    """Q - V for the outcome that the board holds, or Q if the cell is a mine."""
    ahead, cell = solver.ahead, candidate.cell
    score_candidate(ahead, solver.logic, _CHOOSING_RIVALS, candidate, 0.0)
    if field.ground[cell] == MINED:
        return candidate.score
    count = field.number[cell] - count_bits(neighbours(solver.logic.facts, cell, MINE))
    covered, value = 0.0, candidate.score / candidate.safety  # for an outcome too rare to weigh
    for index in range(ahead.outcome_count):
        covered += ahead.probe.chances.lane[ahead.outcomes[index].count]
    for index in range(ahead.outcome_count):
        if ahead.outcomes[index].count == count:
            chance = ahead.probe.chances.lane[count] * candidate.safety / covered
            value = ahead.weights.lane[count] * math.exp(ahead.network.output.lane[count]) / chance
    return candidate.score - value


@helper
def _play_out(field: Minefield, view: View, solver: Solver, trials: Trials, cell: int) -> float:
    """The result after a click, with the luck taken out of each later guess."""
    first, result = trials.met, 0.0
    while field.ground[cell] != MINED and trials.met < _MAX_GUESSES:
        if not _open_and_deduce(field, view, solver, cell):
            result = 1.0
            break
        key, known = _position_key(view), 0
        while known < first and trials.keys[known] != key:
            known += 1
        if known < first:
            result = trials.results[known]
            break
        cell = choose_guess(solver, _PLAYING_OUT)
        trials.keys[trials.met] = key
        trials.results[trials.met], trials.carried[trials.met] = _step(field, solver, cell)
        trials.met += 1
        if solver.win_chance != UNSOLVED:
            break
    for index in range(trials.met - 1, first - 1, -1):
        trials.results[index] = result = trials.results[index] + trials.carried[index] * result
    return result


@helper
def _position_key(view: View) -> int:
    key = 0
    for index in range(view.opened):
        key += mix(view.log[index], 0)
    return key


@helper
def _step(field: Minefield, solver: Solver, cell: int) -> tuple[float, float]:
    """What the chosen guess adds to the result, and the weight of what comes after it."""
    if solver.win_chance != UNSOLVED:
        return solver.win_chance, 0.0
    candidates = solver.ahead.candidates
    for index in range(candidates.count if solver.logic.stage in (FOLLOW_UP, FIFTY_FIFTY) else 0):
        candidate = candidates.entries[index]
        if candidate.cell == cell:
            luck_free = _luck_free(field, solver, candidate)
            return _TRACE * luck_free + (1 - _TRACE) * candidate.score, _TRACE
    return _UNSCORED_WORTH * ((field.ground[cell] == MINED) - risk(solver.logic, cell)), 1.0
