"""What rival guesses are worth: each is played out on the same layouts, drawn at random.

Guesses differ in worth by a few thousandths and a game's result by a half, so the luck has to
go. Sharing the layouts cancels what lies far away. And the network's own score stands in for
the luck of each click: a playout adds up only its *surprises*, the score of the next guess less
the value that the network gave to the outcome that led there. A rival's score plus the mean of
that sum is its true worth, however wrong the network is.
"""

import numpy as np

from mstools.autoplay import play_on
from mstools.compiled.jit import helper
from mstools.compiled.records import Array, Record, array
from mstools.engine.grid import Grid
from mstools.engine.minefield import MINED, Minefield, clear_field, count_numbers
from mstools.engine.moves import click
from mstools.engine.view import View, take_back
from mstools.playouts.guesses import Appraisal, Memory, playout_guess
from mstools.solver.guessing import Solver
from mstools.solver.logic.facts import Cells, Facts, copy_facts, mines_around, pop, push
from mstools.solver.logic.prove import MINE_TOTAL, STALLED
from mstools.solver.logic.recount import recount
from mstools.solver.logic.sampling import BATCH, DrawnLayouts, draw_batch
from mstools.solver.strategies import Settings

RIVALS = 5
TURNS = 5  # surprises are kept apart by their turn in the playout; the last has all later ones


class Playouts(Record):
    rival_count: int
    rivals: Array[Appraisal] = array(Appraisal, RIVALS)
    surprises: Array[float] = array(np.float64, RIVALS, TURNS)
    results: Array[float] = array(np.float64, RIVALS, BATCH)  # of the last batch
    effort: int  # of all guesses so far
    start: Facts
    safe: Cells  # proved at the start, but not open
    samples: DrawnLayouts
    minefield: Minefield  # the layout being played
    memory: Memory


@helper
def play_batch(playouts: Playouts, view: View, solver: Solver, settings: Settings) -> None:
    """Add each rival's surprises on a batch of layouts. Leaves the position counted as it was."""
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
    """The rival's worth if it is no mine, as the layout that is laid shows it; else NaN."""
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
            playouts.surprises[rival, turn] += 1 - expected
            return result + 1 - expected
        guess = playout_guess(playouts.memory, view, solver, settings)
        playouts.effort += guess.effort
        playouts.surprises[rival, turn] += guess.score - expected
        result, turn = result + guess.score - expected, min(turn + 1, TURNS - 1)
    return result
