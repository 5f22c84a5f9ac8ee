"""The cells that are worth trying as a guess. The choice follows David Hill's solver."""

from mstools.compiled.bits import count_bits, split_lowest
from mstools.compiled.bytes import RUN
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.engine.grid import Grid
from mstools.solver.logic.facts import unknown_around
from mstools.solver.logic.frontier import is_traced, traced_around
from mstools.solver.logic.outside import (
    CORNERS,
    MARGIN,
    OWN_BITS,
    STRIP,
    corner_of,
    read_strip,
    strips_to_scan,
)
from mstools.solver.logic.prove import Logic, outside_risk, risk
from mstools.solver.lookahead.fifty_fifties import Shape, Threats, influence
from mstools.solver.lookahead.outcomes import try_click
from mstools.solver.lookahead.probe import ROUNDING, Probe
from mstools.solver.safest import TOLERANCE, safest_cell
from mstools.solver.strategies import Settings

UNTRIED, PASSED_OVER = -1.0, 0.0  # in place of a score
MAX_CANDIDATES = 512  # only large boards have more; the safest are kept
_FEW_OUTSIDE = 30
_USUAL_INFLUENCE = 0.11  # a cell that needs more to be listed is seldom best, and slow to weigh
_CORNER_NEIGHBOURS = 3


class Candidate(Record):
    cell: int
    safety: float
    bound: float  # the safety plus its influence: an upper bound on the two-click score
    priority: float  # the bound, lowered if the number would seldom prove anything
    two_clicks: float
    score: float


class Candidates(Record):
    count: int
    top_safety: float  # of any live cell
    entries: Array[Candidate] = array(Candidate, MAX_CANDIDATES)
    threats: Threats


@helper
def list_free_guesses(
    candidates: Candidates, probe: Probe, logic: Logic, settings: Settings, shape: Shape
) -> None:
    """The shape's cells that are mines only as half of a 50/50: opening one costs nothing."""
    candidates.count = 0
    for place in range(shape.members.length):
        cell = shape.members.cells[place]
        if risk(logic, cell) < shape.chance + ROUNDING:
            consider(candidates, probe, logic, settings, cell, 0.0)


@helper
def list_guesses(candidates: Candidates, probe: Probe, logic: Logic, settings: Settings) -> None:
    """The frontier cells, and the better outside ones, that are nearly as safe as the best."""
    members, least = logic.frontier.members, settings.margin * candidates.top_safety
    candidates.count = 0
    for index in range(members.length):
        if 1 - risk(logic, members.cells[index]) + settings.influence * _USUAL_INFLUENCE > least:
            consider(candidates, probe, logic, settings, members.cells[index], least)
    if 1 - outside_risk(logic) > settings.outside_margin * candidates.top_safety:
        _list_outside(candidates, probe, logic, settings, least)
    if candidates.count == 0:
        consider(candidates, probe, logic, settings, safest_cell(logic, True), 0.0)


@helper
def _list_outside(
    candidates: Candidates, probe: Probe, logic: Logic, settings: Settings, least: float
) -> None:
    """Corner-like cells, which are often zeros, and those by the frontier; or all of a few."""
    facts, is_few = logic.facts, logic.total.outside < _FEW_OUTSIDE
    for first in strips_to_scan(facts):
        strip = read_strip(facts, first)
        telling = strip.rim | (_corners_in(facts.grid, first) & strip.level)
        cells = strip.level & OWN_BITS if is_few else telling
        while cells:
            bit, cells = split_lowest(cells)
            cell = first + bit - MARGIN
            is_cornered = count_bits(unknown_around(facts, cell)) <= _CORNER_NEIGHBOURS
            if is_few | is_cornered | (strip.by_frontier >> bit & 1):
                consider(candidates, probe, logic, settings, cell, least)


@helper
def _corners_in(grid: Grid, first: int) -> int:
    corners = 0
    for corner in range(CORNERS):
        place = corner_of(grid, corner) - first
        corners |= (0 <= place < STRIP) << (place + MARGIN) % RUN
    return corners


@helper
def list_safe_cells(candidates: Candidates, logic: Logic, settings: Settings) -> None:
    """List the safe frontier cells of a hypothetical position, where they stay unknown."""
    members, candidates.count = logic.frontier.members, 0
    for index in range(members.length if candidates.top_safety == 1.0 else 0):
        if risk(logic, members.cells[index]) == 0.0:
            cell = members.cells[index]
            _add(candidates, cell, 1.0, 1.0, _blur_of(logic, settings, cell))


@helper
def candidate_at(candidates: Candidates, cell: int) -> Candidate:
    """The entry of a cell, which must be among the candidates."""
    index = 0
    while candidates.entries[index].cell != cell:
        index += 1
    return candidates.entries[index]


@helper
def beats(candidate: Candidate, cell: int, score: float) -> bool:
    """Whether it scores more than another cell, or as much and comes first in reading order."""
    return candidate.score > score * (1 - ROUNDING if candidate.cell < cell else 1 + ROUNDING)


@helper
def best_live_safety(probe: Probe, logic: Logic) -> float:
    """The highest safety of any live cell, assuming that the outside is live."""
    members, outside, ceiling = logic.frontier.members, 1 - outside_risk(logic), 2.0
    while True:
        top = outside
        for index in range(members.length):
            safety = 1 - risk(logic, members.cells[index])
            if top < safety < ceiling:
                top = safety
        if top == outside:
            return top
        for index in range(members.length):
            cell = members.cells[index]
            if 1 - risk(logic, cell) == top and try_click(probe, logic, cell):
                return top
        ceiling = top


@kernel
def consider(
    candidates: Candidates, probe: Probe, logic: Logic, settings: Settings, cell: int, least: float
) -> None:
    """List a cell, unless its bound is under `least`."""
    safety = bound = 1 - risk(logic, cell)
    if settings.influence > 0.0 and safety * (1 + settings.influence) > least:
        bound += settings.influence * influence(candidates.threats, probe, logic, cell)
    if bound >= least - ROUNDING:
        _add(candidates, cell, safety, bound, _blur_of(logic, settings, cell))


@helper
def _blur_of(logic: Logic, settings: Settings, cell: int) -> float:
    """A penalty on the priority: a number that covers many outside cells proves little."""
    facts, frontier = logic.facts, logic.frontier
    outside = count_bits(unknown_around(facts, cell) & ~traced_around(frontier, facts, cell))
    return settings.blur * max(outside - _CORNER_NEIGHBOURS + (not is_traced(frontier, cell)), 0)


@helper
def _add(candidates: Candidates, cell: int, safety: float, bound: float, blur: float) -> None:
    place = candidates.count
    if place < MAX_CANDIDATES:
        candidates.count += 1
    else:
        place = _lowest_bound(candidates)
        if bound < candidates.entries[place].bound + TOLERANCE:
            return
    candidate = candidates.entries[place]
    candidate.cell, candidate.safety, candidate.bound, candidate.score = (
        cell,
        safety,
        bound,
        UNTRIED,
    )
    candidate.priority = bound - blur


@helper
def _lowest_bound(candidates: Candidates) -> int:
    least = 0
    for index in range(candidates.count):
        if candidates.entries[index].bound < candidates.entries[least].bound - TOLERANCE:
            least = index
    return least
