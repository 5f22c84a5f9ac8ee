"""The choice of a guess, when nothing is known to be safe: the first stage with an answer."""

import math

from mstools.engine.grid import DIRECTIONS, NO_CELL
from mstools.engine.random import Stream, draw_below
from mstools.jit import helper
from mstools.records import Record
from mstools.solver.endgame import GAVE_UP, MAX_MOVES, Endgame, search, start_search
from mstools.solver.facts import UNKNOWN
from mstools.solver.frontier import Component, box_of, member
from mstools.solver.layouts import MAX_UNKNOWN, list_board, list_component
from mstools.solver.logic import Logic
from mstools.solver.lookahead import Lookahead, best_two_clicks, forced_fifty_fifty
from mstools.solver.probe import can_probe
from mstools.solver.safest import safest_cell
from mstools.solver.strategies import Settings
from mstools.solver.twins import find_threats

UNSOLVED = -1.0
RANDOM, ENDGAME, ISOLATED, FIFTY_FIFTY, FOLLOW_UP, SAFEST = range(6)


class Solver(Record):
    ahead: Lookahead  # first, so that its lanes lie on cache lines
    stage: int  # the one at work, and then the one that chose
    win_chance: float  # after a guess that a finished search chose, else UNSOLVED
    stream: Stream
    logic: Logic
    endgame: Endgame


@helper
def choose_guess(solver: Solver, settings: Settings) -> int:
    logic = solver.logic
    if not settings.counting:
        solver.stage, solver.win_chance = RANDOM, UNSOLVED
        return _random_cell(solver)
    solver.stage = ENDGAME
    cell = solve_endgame(solver, settings)
    if cell == NO_CELL and logic.exact and settings.isolated:
        solver.stage, cell = ISOLATED, _solve_isolated_region(solver, settings)
    if cell == NO_CELL and settings.two_clicks and can_probe(logic):
        find_threats(solver.ahead.threats, solver.ahead.probe, logic)
        if settings.fifty_fifties:
            solver.stage, cell = FIFTY_FIFTY, forced_fifty_fifty(solver.ahead, logic, settings)
        if cell == NO_CELL:
            safest = safest_cell(logic, settings.tie_break)
            solver.stage, cell = FOLLOW_UP, best_two_clicks(solver.ahead, logic, settings, safest)
    if cell == NO_CELL:
        solver.stage, cell = SAFEST, safest_cell(logic, settings.tie_break)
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


@helper
def _solve_isolated_region(solver: Solver, settings: Settings) -> int:
    logic, endgame, first = solver.logic, solver.endgame, NO_CELL
    frontier, chosen = logic.frontier, -1
    for index in range(frontier.component_count):
        component = frontier.components[index]
        arrangements = logic.graph.before[component.first_ending]
        if component.fewest == component.most and arrangements <= settings.endgame_layouts:
            cell = _first_cell_if_sealed(logic, component)
            if cell != NO_CELL and (first == NO_CELL or cell < first):
                first, chosen = cell, index
    if first == NO_CELL or not list_component(endgame.layouts, logic, frontier.components[chosen]):
        return NO_CELL
    start_search(endgame, logic, settings.endgame_nodes)
    if search(endgame) == GAVE_UP:
        return NO_CELL
    return endgame.best_move if endgame.best_move != NO_CELL else first


@helper
def _first_cell_if_sealed(logic: Logic, component: Component) -> int:
    frontier, facts, first, cells = logic.frontier, logic.facts, logic.facts.grid.extent, 0
    for index in range(component.first_box, component.end_box):
        box = frontier.boxes[index]
        cells += box.cells
        for place in range(box.cells):
            cell = member(frontier, box, place)
            first = min(first, cell)
            for direction in range(DIRECTIONS):
                other = cell + facts.grid.steps[direction]
                if facts.state[other] == UNKNOWN and not (
                    component.first_box <= box_of(frontier, other) < component.end_box
                ):
                    return NO_CELL
    return first if cells <= MAX_UNKNOWN else NO_CELL
