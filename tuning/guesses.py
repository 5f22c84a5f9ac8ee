"""The solver's guesses, as the examples need them."""

import numpy as np

from mstools.engine.random import mix
from mstools.jit import helper
from mstools.records import Array, Record, array
from mstools.solver.candidates import candidate_at
from mstools.solver.facts import Facts
from mstools.solver.guessing import UNSOLVED, Solver, choose_guess
from mstools.solver.lanes import LANES
from mstools.solver.logic import risk
from mstools.solver.lookahead import outcome_value, score_candidate
from mstools.solver.stages import FIFTY_FIFTY, FOLLOW_UP
from mstools.solver.strategies import Settings

CHOOSING_RIVALS = Settings(
    endgame_layouts=30, narrow_layouts=0, reach=0.93, margin=0.87, outside_margin=0.91
)
_PLAYING_OUT = Settings(
    endgame_layouts=150, narrow_layouts=0, reach=0.985, margin=0.93, outside_margin=0.965
)
_UNSCORED_WORTH = 0.6
_REMEMBERED = 1 << 14


class Guess(Record):
    key: int  # of its position
    cell: int
    score: float
    is_solved: bool
    values: Array[float] = array(np.float64, LANES + 1)  # of each count of new mines around it


class Memory(Record):
    guesses: Array[Guess] = array(Guess, _REMEMBERED)


@helper
def was_scored(solver: Solver) -> bool:
    return solver.logic.stage in (FIFTY_FIFTY, FOLLOW_UP)


@helper
def appraise(guess: Guess, solver: Solver, cell: int) -> None:
    """The cell is a candidate of the last guess. Its values, by their chances, sum to its score."""
    ahead, candidate = solver.ahead, candidate_at(solver.ahead.candidates, cell)
    score_candidate(ahead, solver.logic, CHOOSING_RIVALS, candidate, 0.0)
    guess.cell, guess.score, guess.is_solved, covered = cell, candidate.score, False, 0.0
    for count in range(LANES + 1):  # for the outcomes too rare to weigh
        guess.values[count] = candidate.score / candidate.safety
    for index in range(ahead.outcome_count):
        covered += ahead.probe.chances.lane[ahead.outcomes[index].count] / candidate.safety
    for index in range(ahead.outcome_count):
        count = ahead.outcomes[index].count
        guess.values[count] = outcome_value(ahead, count) * covered


@helper
def playout_guess(memory: Memory, solver: Solver) -> Guess:
    """Remembered, since rivals often lead to the same position."""
    key = _position_key(solver.logic.facts)
    guess = memory.guesses[key % _REMEMBERED]
    if guess.key == key:
        return guess
    guess.key, guess.cell = key, choose_guess(solver, _PLAYING_OUT)
    guess.score, guess.is_solved = solver.win_chance, solver.win_chance != UNSOLVED
    if was_scored(solver):
        appraise(guess, solver, guess.cell)
    elif not guess.is_solved:
        guess.score = _UNSCORED_WORTH * (1 - risk(solver.logic, guess.cell))
        for count in range(LANES + 1):
            guess.values[count] = _UNSCORED_WORTH
    return guess


@helper
def _position_key(facts: Facts) -> int:
    key = mix(mix(facts.mines_left, facts.grid.rows), facts.grid.cols)
    for cell in range(facts.grid.extent):
        key += mix(cell, facts.state[cell])
    for index in range(facts.clues.length):
        key += mix(-facts.clues.cells[index], facts.need[facts.clues.cells[index]])
    return key
