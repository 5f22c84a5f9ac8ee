"""The choice of a guess, when nothing is known to be safe: the first stage with an answer."""

import math

from mstools.engine.grid import NO_CELL
from mstools.engine.random import Stream, draw_below
from mstools.jit import helper
from mstools.records import Record
from mstools.solver.endgame import GAVE_UP, MAX_MOVES, Endgame, search, start_search
from mstools.solver.facts import UNKNOWN
from mstools.solver.isolated import solve_isolated_region
from mstools.solver.layouts import MAX_UNKNOWN, list_board
from mstools.solver.logic import Logic
from mstools.solver.lookahead import Lookahead, best_guess, forced_fifty_fifty, survey_position
from mstools.solver.network import load_weights
from mstools.solver.probe import can_probe
from mstools.solver.safest import safest_cell
from mstools.solver.stages import ENDGAME, FIFTY_FIFTY, FOLLOW_UP, ISOLATED, RANDOM, SAFEST
from mstools.solver.strategies import Settings

UNSOLVED = -1.0


class Solver(Record):
    ahead: Lookahead  # first, so that its lanes lie on cache lines
    win_chance: float  # after a guess that a finished search chose, else UNSOLVED
    stream: Stream
    logic: Logic
    endgame: Endgame

    @staticmethod
    def prepare(solver: "Solver") -> None:
        load_weights(solver.ahead.network)


@helper
def choose_guess(solver: Solver, settings: Settings) -> int:
    logic, ahead = solver.logic, solver.ahead
    if not settings.counting:
        logic.stage, solver.win_chance = RANDOM, UNSOLVED
        return _random_cell(solver)
    logic.stage = ENDGAME
    cell = solve_endgame(solver, settings)
    if cell == NO_CELL and logic.exact and settings.isolated:
        logic.stage = ISOLATED
        cell = solve_isolated_region(solver.endgame, logic, settings)
    if cell == NO_CELL and settings.two_clicks and can_probe(logic):
        logic.stage = FIFTY_FIFTY
        survey_position(ahead, logic)
        if settings.fifty_fifties:
            cell = forced_fifty_fifty(ahead, logic, settings)
        if cell == NO_CELL:
            logic.stage = FOLLOW_UP
            cell = best_guess(ahead, logic, settings)
    if cell == NO_CELL:
        logic.stage = SAFEST
        cell = safest_cell(logic, settings.tie_break)
    return cell


@helper
def _random_cell(solver: Solver) -> int:
    facts, cell = solver.logic.facts, NO_CELL
    while facts.state[cell] != UNKNOWN:
        cell = draw_below(solver.stream, facts.grid.extent)
    return cell


@helper
def solve_endgame(solver: Solver, settings: Settings) -> int:
    """The best move and `win_chance`, if few enough layouts remain to search them all."""
    logic, endgame = solver.logic, solver.endgame
    solver.win_chance = UNSOLVED
    if not (
        logic.exact
        and logic.total.log_layouts < math.log(settings.endgame_layouts + 0.5)
        and logic.facts.unknown <= MAX_UNKNOWN
        and logic.facts.unknown + logic.facts.safe.length <= MAX_MOVES
        and list_board(endgame.layouts, logic)
    ):
        return NO_CELL
    start_search(endgame, logic, settings.endgame_nodes)
    wins = search(endgame)
    if wins == GAVE_UP:
        return NO_CELL
    solver.win_chance = wins / endgame.levels[1].layouts
    return endgame.best_move if endgame.best_move != NO_CELL else safest_cell(logic, False)
