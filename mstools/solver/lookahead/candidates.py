"""The cells that are worth trying as a guess. The choice follows David Hill's solver."""

from mstools.compiled.bits import count_bits
from mstools.compiled.jit import helper
from mstools.compiled.records import Array, Record, array
from mstools.engine.grid import DIRECTIONS
from mstools.solver.logic.facts import UNKNOWN, neighbours
from mstools.solver.logic.frontier import is_traced
from mstools.solver.logic.prove import Logic, outside_risk, risk
from mstools.solver.lookahead.fifty_fifties import Shape, Threats, influence
from mstools.solver.lookahead.outcomes import try_click
from mstools.solver.lookahead.probe import Probe
from mstools.solver.safest import TOLERANCE, safest_cell
from mstools.solver.strategies import Settings

UNTRIED, PASSED_OVER = -1.0, 0.0  # in place of a score
MAX_CANDIDATES = 512  # only large boards have more; the safest are kept
_FEW_OUTSIDE = 30
_NOOK = 3  # unknown neighbours, as in a corner


class Candidate(Record):
    cell: int
    safety: float
    hope: float  # the safety with its influence added: the two-click score is no higher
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
        if risk(logic, cell) < shape.chance + TOLERANCE:
            consider(candidates, probe, logic, settings, cell, 0.0)


@helper
def list_guesses(candidates: Candidates, probe: Probe, logic: Logic, settings: Settings) -> None:
    """The frontier cells, and the better outside ones, that are nearly as safe as the best."""
    facts, least = logic.facts, settings.margin * candidates.top_safety
    candidates.count = 0
    fallback = safest_cell(logic, True)
    consider(candidates, probe, logic, settings, fallback, 0.0)
    try_outside = 1 - outside_risk(logic) > settings.outside_margin * candidates.top_safety
    for cell in range(facts.grid.extent):
        if facts.state[cell] != UNKNOWN or cell == fallback:
            continue
        if is_traced(logic.frontier, cell) or (try_outside and _stands_out(logic, cell)):
            consider(candidates, probe, logic, settings, cell, least)


@helper
def list_safe_cells(candidates: Candidates, logic: Logic) -> None:
    """List the cells without risk in a supposed position, which leaves them unknown."""
    candidates.count = 0
    for cell in range(logic.facts.grid.extent if candidates.top_safety == 1.0 else 0):
        if logic.facts.state[cell] == UNKNOWN and risk(logic, cell) == 0.0:
            _add(candidates, cell, 1.0, 1.0)


@helper
def candidate_at(candidates: Candidates, cell: int) -> Candidate:
    """The entry of a cell, which must be among the candidates."""
    index = 0
    while candidates.entries[index].cell != cell:
        index += 1
    return candidates.entries[index]


@helper
def best_live_safety(probe: Probe, logic: Logic) -> float:
    """The highest safety of any live cell, taking the outside for live."""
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


@helper
def _stands_out(logic: Logic, cell: int) -> bool:
    """Whether an outside cell is a nook, which is often a zero, or tells of the frontier."""
    around = neighbours(logic.facts, cell, UNKNOWN)
    stands_out = logic.total.outside < _FEW_OUTSIDE or count_bits(around) <= _NOOK
    for direction in range(DIRECTIONS):
        stands_out |= is_traced(logic.frontier, cell + logic.facts.grid.steps[direction])
    return stands_out


@helper
def consider(
    candidates: Candidates, probe: Probe, logic: Logic, settings: Settings, cell: int, least: float
) -> None:
    """List a cell, unless its hope is under `least`."""
    safety = hope = 1 - risk(logic, cell)
    if settings.influence > 0.0 and safety * (1 + settings.influence) > least:
        hope += settings.influence * influence(candidates.threats, probe, logic, cell)
    if hope >= least - TOLERANCE:
        _add(candidates, cell, safety, hope)


@helper
def _add(candidates: Candidates, cell: int, safety: float, hope: float) -> None:
    place = candidates.count
    if place < MAX_CANDIDATES:
        candidates.count += 1
    else:
        place = _least_hopeful(candidates)
        if hope < candidates.entries[place].hope + TOLERANCE:
            return
    candidate = candidates.entries[place]
    candidate.cell, candidate.safety, candidate.hope, candidate.score = cell, safety, hope, UNTRIED


@helper
def _least_hopeful(candidates: Candidates) -> int:
    least = 0
    for index in range(candidates.count):
        if candidates.entries[index].hope < candidates.entries[least].hope - TOLERANCE:
            least = index
    return least
