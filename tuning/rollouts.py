"""What rival guesses are worth: each is played out on the same layouts, drawn at random.

Guesses differ in worth by a few thousandths and a game's result by a half, so the luck has to
go. Sharing the layouts cancels what lies far away. And the network's own score stands in for
the luck of each click: a playout adds up only its *surprises*, the score of the next guess less
the value that the network gave to the outcome that led there. A rival's score plus the mean of
that sum is its true worth, however wrong the network is.
"""

import numpy as np

from mstools.jit import helper
from mstools.records import Array, Record, array
from mstools.solver.bits import count_bits
from mstools.solver.facts import MINE, Facts, add_number, copy_facts, neighbours, pop
from mstools.solver.guessing import Solver
from mstools.solver.logic import MINE_TOTAL, STALLED, Logic, prove
from mstools.solver.supposing import recount
from tuning.guesses import Guess, Memory, playout_guess
from tuning.sampling import BATCH, Samples, draw_batch, is_mined, number_in

RIVALS = 5
TURNS = 5  # surprises are kept apart by their turn in the playout; the last has all later ones


class Rollouts(Record):
    rival_count: int
    rivals: Array[Guess] = array(Guess, RIVALS)
    surprises: Array[float] = array(np.float64, RIVALS, TURNS)
    start: Facts
    samples: Samples
    memory: Memory


@helper
def roll_out(rollouts: Rollouts, solver: Solver) -> None:
    """Add each rival's surprises on a batch of layouts. Leaves the position counted as it was."""
    logic = solver.logic
    draw_batch(rollouts.samples, logic, solver.stream)
    copy_facts(rollouts.start, logic.facts)
    for layout in range(BATCH):
        for rival in range(rollouts.rival_count):
            _play_out(rollouts, solver, layout, rival)
            copy_facts(logic.facts, rollouts.start)
    recount(logic)


@helper
def _play_out(rollouts: Rollouts, solver: Solver, layout: int, rival: int) -> None:
    samples, facts, guess, turn = rollouts.samples, solver.logic.facts, rollouts.rivals[rival], 0
    while not guess.is_solved and not is_mined(samples, layout, guess.cell):
        number = number_in(samples, layout, facts, guess.cell)
        expected = guess.values[number - count_bits(neighbours(facts, guess.cell, MINE))]
        add_number(facts, guess.cell, number)
        if _is_won_by_logic(samples, layout, solver.logic):
            rollouts.surprises[rival, turn] += 1 - expected
            return
        guess = playout_guess(rollouts.memory, solver)
        rollouts.surprises[rival, turn] += guess.score - expected
        turn = min(turn + 1, TURNS - 1)


@helper
def _is_won_by_logic(samples: Samples, layout: int, logic: Logic) -> bool:
    facts = logic.facts
    while facts.unknown > facts.mines_left > 0:
        if prove(logic, MINE_TOTAL) >= STALLED:
            return False
        while facts.safe.length:
            cell = pop(facts.safe)
            add_number(facts, cell, number_in(samples, layout, facts, cell))
    return True
