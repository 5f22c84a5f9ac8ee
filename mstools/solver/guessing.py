"""The choice of a guess, when nothing is known to be safe.

The first stage with an answer makes it, unless the near-endgame or the tree overrules that.
"""

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Record, scratch
from mstools.engine.grid import NO_CELL
from mstools.engine.random import Stream, draw_below
from mstools.solver.deep.tree import Tree, look_deeper
from mstools.solver.endgame.isolated import solve_isolated_region
from mstools.solver.endgame.layouts import has_few_layouts, list_board
from mstools.solver.endgame.search import (
    ALL_MOVES,
    GAVE_UP,
    MAX_SAFE,
    Endgame,
    search,
    start_search,
)
from mstools.solver.logic.facts import UNKNOWN
from mstools.solver.logic.prove import Logic
from mstools.solver.logic.recount import count_in_order
from mstools.solver.lookahead.network import load_layers
from mstools.solver.lookahead.paths import can_probe
from mstools.solver.lookahead.probe import Probe
from mstools.solver.lookahead.scoring import (
    Lookahead,
    best_guess,
    forced_fifty_fifty,
    prepare_scoring,
)
from mstools.solver.near_endgame import search_near_endgame
from mstools.solver.safest import safest_cell
from mstools.solver.stages import (
    ENDGAME,
    FIFTY_FIFTY,
    FOLLOW_UP,
    ISOLATED,
    RANDOM,
    SAFEST,
)
from mstools.solver.strategies import Settings
from mstools.solver.weights import Weights, shipped_weights

UNSOLVED = -1.0


class Solver(Record):
    ahead: Lookahead
    tree: Tree
    win_chance: float  # after a guess that a finished search chose, else UNSOLVED
    weights: int  # a hash of the weights that are loaded
    stream: Stream
    logic: Logic
    endgame: Endgame

    @staticmethod
    def prepare(solver: "Solver") -> None:
        Probe.prepare(solver.ahead.probe)
        Probe.prepare(solver.tree.ahead.probe)


def solver_with(weights: Weights | None) -> Solver:
    """This thread's solver, ready to guess with the given weights, or else with those that ship."""
    solver, weights = scratch(Solver), weights or shipped_weights()
    if solver.weights != hash(weights):
        load_layers(solver.ahead.network, weights.networks["lookahead"])
        load_layers(solver.tree.ahead.network, weights.networks["lookahead"])
        load_layers(solver.tree.network, weights.networks["tree"])
        solver.weights = hash(weights)
    return solver


@kernel
def choose_guess(solver: Solver, settings: Settings) -> int:
    logic = solver.logic
    if guesses_at_random(settings):
        logic.stage, solver.win_chance = RANDOM, UNSOLVED
        return _random_cell(solver)
    if reasons_further(logic, settings):
        count_in_order(logic)
    logic.stage = ENDGAME
    cell = solve_endgame(solver, settings)
    if cell == NO_CELL and logic.exact and settings.isolated:
        logic.stage = ISOLATED
        cell = solve_isolated_region(solver.endgame, logic, settings)
    if cell == NO_CELL:
        cell = _weigh_guesses(solver, settings)
    if cell == NO_CELL:
        logic.stage = SAFEST
        cell = safest_cell(logic, settings.tie_break)
    return cell


@helper
def guesses_at_random(settings: Settings) -> bool:
    return settings.random_guesses or not settings.counting


@helper
def reasons_further(logic: Logic, settings: Settings) -> bool:
    """Whether a search or the look-ahead may run. Their rounding must not depend on click order."""
    searches = settings.endgame_layouts or settings.narrow_layouts
    return bool(searches or settings.two_clicks) and can_probe(logic)


@helper
def _weigh_guesses(solver: Solver, settings: Settings) -> int:
    """The look-ahead's guess, unless a narrow search or the tree prefers one of its rivals."""
    logic, ahead, rivals = solver.logic, solver.ahead, solver.tree.rivals
    cell, rivals.count = NO_CELL, 0
    if settings.two_clicks and can_probe(logic):
        cell = _look_ahead(ahead, logic, settings)
    if has_few_layouts(logic, settings.narrow_layouts):
        return search_near_endgame(solver.endgame, rivals, ahead.candidates, logic, settings, cell)
    if cell != NO_CELL and logic.stage == FOLLOW_UP and settings.rivals and settings.learned:
        return look_deeper(solver.tree, ahead, logic, settings, cell)
    return cell


@helper
def _look_ahead(ahead: Lookahead, logic: Logic, settings: Settings) -> int:
    logic.stage = FIFTY_FIFTY
    prepare_scoring(ahead, logic, settings)
    cell = forced_fifty_fifty(ahead, logic, settings) if settings.fifty_fifties else NO_CELL
    if cell == NO_CELL:
        logic.stage = FOLLOW_UP
        cell = best_guess(ahead, logic, settings)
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
    endgame, solver.win_chance = solver.endgame, UNSOLVED
    wins = search_board(solver, settings)
    if wins == GAVE_UP:
        return NO_CELL
    solver.win_chance = wins / endgame.layout_count
    return endgame.best_move if endgame.best_move != NO_CELL else safest_cell(solver.logic, False)


@kernel
def search_board(solver: Solver, settings: Settings) -> int:
    """The layouts won, or GAVE_UP. Sets the endgame's `best_move`."""
    logic, endgame = solver.logic, solver.endgame
    if not (
        has_few_layouts(logic, settings.endgame_layouts)
        and logic.facts.safe.length <= MAX_SAFE
        and list_board(endgame.layouts, logic)
    ):
        return GAVE_UP
    start_search(endgame, logic, settings.endgame_nodes, ALL_MOVES)
    return search(endgame, logic)
