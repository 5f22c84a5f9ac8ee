"""The next action of the efficient player, from the position alone.

A chord that lacks two flags is three actions, and each is chosen afresh. The record only saves
time: a game that is shown to it move by move gets the same actions as its positions one by one.
"""

from collections.abc import Mapping

from mstools.compiled.ahead import compile_ahead
from mstools.compiled.bits import split_lowest
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Record, scratch
from mstools.compiled.simd import LANES
from mstools.engine.grid import NO_CELL
from mstools.engine.view import CHORD, CLICK, FLAG, FLAGGED, View
from mstools.solver.efficient.features import GROUPS
from mstools.solver.efficient.knowledge import Knowledge, first_safe, reason, weigh_frontier
from mstools.solver.efficient.layouts import Layouts, draw_layouts
from mstools.solver.efficient.moves import Move, Moves, list_moves
from mstools.solver.efficient.outlook import Outlook, find_news, find_traits
from mstools.solver.efficient.patch import SAFE, STEPS, Patch, cell_of, list_places, read_patch
from mstools.solver.efficient.plan import Plan, make_plan
from mstools.solver.efficient.unlocks import find_unlocks
from mstools.solver.efficient.weights import read_networks
from mstools.solver.guessing import Solver, choose_guess
from mstools.solver.logic.prove import Logic
from mstools.solver.lookahead.network import Network, evaluate, load_layers
from mstools.solver.stages import SAFE_MOVES
from mstools.solver.strategies import Settings
from mstools.solver.weights import Layers

_GROUP_COUNT = len(GROUPS)

Action = tuple[int, int]  # its kind and its cell


class Player(Record):
    layouts: Layouts
    outlook: Outlook
    plan: Plan
    moves: Moves
    click: Network
    chord: Network
    patch: Patch
    chosen: int  # the move that the last action belongs to, or NO_MOVE
    has_shipped_weights: bool
    knowledge: Knowledge

    @staticmethod
    def prepare(player: "Player") -> None:
        Layouts.prepare(player.layouts)
        Plan.prepare(player.plan)


NO_MOVE = -1


def player_with(networks: Mapping[str, Layers] | None = None) -> Player:
    """This thread's player, with the given networks, or else with those that ship."""
    compile_ahead(__package__)
    player = scratch(Player)
    if networks or not player.has_shipped_weights:
        for name, layers in (networks or read_networks()).items():
            load_layers(getattr(player, name), layers)
        player.has_shipped_weights = not networks
    return player


@kernel
def choose_action(player: Player, view: View, solver: Solver, settings: Settings) -> Action:
    """For a game that is under way, and whose total is known. Call `start_afresh` before it."""
    kind, cell = safe_action(player, view, solver.logic)
    return (kind, cell) if cell != NO_CELL else opening_of(view, choose_guess(solver, settings))


@helper
def opening_of(view: View, cell: int) -> Action:
    """The next step towards opening a cell."""
    return FLAG if view.shown[cell] == FLAGGED else CLICK, cell


@kernel
def safe_action(player: Player, view: View, logic: Logic) -> Action:
    """Its cell is NO_CELL if nothing is safe, and the logic is then ready for a guess."""
    player.chosen = NO_MOVE
    if not score_moves(player, view, logic):
        return CLICK, NO_CELL
    patch, moves = player.patch, player.moves
    for index in range(patch.safe.length):  # a wrong flag must come off some time
        cell = cell_of(patch, view.grid, int(patch.safe.places[index]))
        if view.shown[cell] == FLAGGED:
            return FLAG, cell
    player.chosen = 0
    for index in range(moves.count):
        if moves.listed[index].score > moves.listed[player.chosen].score:
            player.chosen = index
    move = moves.listed[player.chosen]
    if move.mines:
        return FLAG, cell_of(patch, view.grid, _most_shared_flag(player.plan, move))
    return CHORD if move.cells else CLICK, cell_of(patch, view.grid, move.place)


@kernel
def score_moves(player: Player, view: View, logic: Logic) -> bool:
    """List and score the safe moves. Says whether there are any."""
    patch, outlook, moves, knowledge = player.patch, player.outlook, player.moves, player.knowledge
    is_new = reason(knowledge, view, logic)  # or else only flags have changed
    first = first_safe(knowledge, view)
    if first == NO_CELL:
        return False
    logic.stage = SAFE_MOVES
    read_patch(patch, view, logic.facts, first)
    if is_new:
        moves.density, moves.undecided = (
            weigh_frontier(knowledge, patch, logic),
            logic.facts.unknown,
        )
        draw_layouts(player.layouts, patch, logic, moves.density)
        list_places(patch, SAFE)
    find_traits(outlook, patch, player.layouts)
    if is_new:
        find_news(outlook, patch, player.layouts)
    find_unlocks(moves.unlocks, outlook, patch, player.layouts)
    make_plan(player.plan, patch, outlook)
    list_moves(moves, patch, outlook, player.plan, view.grid)
    _score(player.click, moves, 0, moves.clicks)
    _score(player.chord, moves, moves.clicks, moves.count)
    return True


@kernel
def _score(network: Network, moves: Moves, first: int, end: int) -> None:
    for start in range(first, end, LANES):
        batch = range(start, min(start + LANES, end))
        for index in batch:
            features = moves.listed[index].features
            for group in range(_GROUP_COUNT):
                for lane in range(LANES):
                    value = features[group].lane[lane]
                    network.features[group * LANES + lane].lane[index - start] = value
        evaluate(network, network.first.biases, 0)
        for index in batch:
            moves.listed[index].score = network.output.lane[index - start]


@helper
def _most_shared_flag(plan: Plan, move: Move) -> int:
    """It is the least likely to be wasted, should the next action belong to another move."""
    best, least, flags = 0, 2.0, move.mines
    while flags:
        direction, flags = split_lowest(flags)
        place = move.place + STEPS[direction]
        if plan.untouched[place].lane[0] < least:
            best, least = place, plan.untouched[place].lane[0]
    return best
