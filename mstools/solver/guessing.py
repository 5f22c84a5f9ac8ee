"""The choice of a guess, when nothing is known to be safe."""

from mstools.engine.grid import NO_CELL
from mstools.engine.random import Stream, draw_below
from mstools.jit import helper
from mstools.records import Record
from mstools.solver.facts import UNKNOWN
from mstools.solver.logic import Logic
from mstools.solver.safest import safest_cell
from mstools.solver.strategies import Settings

UNSOLVED = -1.0


class Solver(Record):
    win_chance: float  # after a guess that a finished search chose, else UNSOLVED
    stream: Stream
    logic: Logic


@helper
def choose_guess(solver: Solver, settings: Settings) -> int:
    solver.win_chance = UNSOLVED
    if not settings.counting:
        return _random_cell(solver)
    return safest_cell(solver.logic, settings.tie_break)


@helper
def _random_cell(solver: Solver) -> int:
    facts, cell = solver.logic.facts, NO_CELL
    while facts.state[cell] != UNKNOWN:
        cell = draw_below(solver.stream, facts.grid.extent)
    return cell
