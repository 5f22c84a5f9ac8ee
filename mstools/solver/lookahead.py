"""The two-click score: the chance to survive a guess and then the best guess after it.

The formula, its weights and the choice of candidates follow David Hill's solver.
"""

import numpy as np

from mstools.engine.grid import DIRECTIONS, NO_CELL
from mstools.jit import helper
from mstools.records import Array, Record, array
from mstools.solver.bits import count_bits
from mstools.solver.facts import CLUE, UNKNOWN, neighbours
from mstools.solver.frontier import is_traced
from mstools.solver.lanes import LANES
from mstools.solver.logic import Logic, outside_risk, risk
from mstools.solver.outcomes import Outcome, read_outcome, try_click
from mstools.solver.probe import Probe, weigh_risks
from mstools.solver.safest import TOLERANCE
from mstools.solver.strategies import Settings
from mstools.solver.twins import Threats, influence, member_count, shape_member

UNSCORED, DEAD = -1.0, -2.0  # in place of a score
MAX_CANDIDATES = 1024
_FEW_OUTSIDE = 30


class Candidate(Record):
    cell: int
    safety: float
    boost: float  # the safety with its influence added: no score can be higher
    score: float
    follow_up: int  # the safest next click, if it is the same after every outcome


class Lookahead(Record):
    probe: Probe
    threats: Threats
    outcome: Outcome
    thorough: bool  # score even the candidates that cannot win, for a person to read
    count: int
    candidates: Array[Candidate] = array(Candidate, MAX_CANDIDATES)
    pocket: Array[int] = array(np.int64, 64)


@helper
def forced_fifty_fifty(ahead: Lookahead, logic: Logic, settings: Settings) -> int:
    """The best cell that is a mine only as half of a 50/50, so that opening it costs nothing."""
    for index in range(ahead.threats.count):
        shape = ahead.threats.shapes[index]
        ahead.count = 0
        for place in range(member_count(shape.kind)):
            cell = shape_member(logic.facts, shape.kind, shape.corner, place)
            if risk(logic, cell) < shape.chance + TOLERANCE:
                _add_candidate(ahead, logic, settings, cell, 0.0)
        best = _best_candidate(ahead, logic, settings)
        if best != NO_CELL:
            return best
    return NO_CELL


@helper
def best_two_clicks(ahead: Lookahead, logic: Logic, settings: Settings, safest: int) -> int:
    """NO_CELL if every candidate is dead."""
    facts, best = logic.facts, NO_CELL
    top = _best_live_safety(ahead, logic)
    try_outside = 1 - outside_risk(logic) > settings.outside_margin * top
    for pocket in (settings.pocket, 0):
        ahead.count = 0
        for cell in range(facts.grid.extent):
            if facts.state[cell] != UNKNOWN:
                continue
            if (
                is_traced(logic.frontier, cell)
                or cell == safest
                or (try_outside and _is_promising_outside(logic, cell, settings.wide))
            ):
                before = ahead.count
                _add_candidate(ahead, logic, settings, cell, settings.margin * top)
                if ahead.count > before and _is_in_pocket(ahead, logic, cell, pocket):
                    ahead.count = before
        best = _best_candidate(ahead, logic, settings)
        if best != NO_CELL:
            break
    return best


@helper
def _is_in_pocket(ahead: Lookahead, logic: Logic, cell: int, size: int) -> bool:
    facts = logic.facts
    ahead.pocket[0], found, done = cell, 1, 0
    while done < found < size:
        centre = ahead.pocket[done]
        done += 1
        for direction in range(DIRECTIONS + 1):
            hub = centre + (facts.grid.steps[direction] if direction < DIRECTIONS else 0)
            if hub != centre and facts.state[hub] != CLUE:
                continue
            for step in range(DIRECTIONS):
                other = hub + facts.grid.steps[step]
                if facts.state[other] == UNKNOWN:
                    new = True
                    for k in range(found):
                        new &= ahead.pocket[k] != other
                    if new:
                        ahead.pocket[found] = other
                        found += 1
                        if found >= size:
                            return False
    return found < size


@helper
def _best_live_safety(ahead: Lookahead, logic: Logic) -> float:
    """The outside counts as live."""
    members, ceiling = logic.frontier.members, 2.0
    while True:
        top = 1 - outside_risk(logic)
        for index in range(members.length):
            safety = 1 - risk(logic, members.cells[index])
            if top < safety < ceiling:
                top = safety
        if top == 1 - outside_risk(logic):
            return top
        for index in range(members.length):
            cell = members.cells[index]
            if 1 - risk(logic, cell) == top and try_click(ahead.probe, logic, cell):
                return top
        ceiling = top


@helper
def _is_promising_outside(logic: Logic, cell: int, wide: int) -> bool:
    """Corners and nooks, which are often zeros, and cells whose number bears on the frontier."""
    facts = logic.facts
    n = count_bits(neighbours(facts, cell, UNKNOWN))
    if logic.total.outside < _FEW_OUTSIDE or n <= 3 + (wide == 2):
        return True
    for direction in range(DIRECTIONS):
        step = facts.grid.steps[direction]
        if facts.state[cell + step] == UNKNOWN:
            if wide and is_traced(logic.frontier, cell + step):
                return True
            if direction in (1, 3, 4, 6) and facts.state[cell + 2 * step] == CLUE:
                return True
    return False


@helper
def _add_candidate(
    ahead: Lookahead, logic: Logic, settings: Settings, cell: int, least: float
) -> None:
    safety = boost = 1 - risk(logic, cell)
    if settings.influence > 0.0 and 2 * safety > least:
        boost += settings.influence * influence(ahead.threats, ahead.probe, logic, cell)
    if boost > least - TOLERANCE and ahead.count < MAX_CANDIDATES:
        candidate = ahead.candidates[ahead.count]
        candidate.cell, candidate.safety, candidate.boost = cell, safety, boost
        candidate.score, candidate.follow_up = UNSCORED, NO_CELL
        ahead.count += 1


@helper
def _best_candidate(ahead: Lookahead, logic: Logic, settings: Settings) -> int:
    """Score the candidates from the most hopeful down, until none can beat the best."""
    best, best_score = -1, 0.0
    while True:
        hopeful, hope = -1, 0.0 if ahead.thorough else best_score / (1 + 2 * settings.progress)
        for index in range(ahead.count):
            candidate = ahead.candidates[index]
            if candidate.score == UNSCORED and candidate.boost > hope + TOLERANCE:
                hopeful, hope = index, candidate.boost
        if hopeful < 0:
            break
        candidate = ahead.candidates[hopeful]
        _score(ahead, logic, settings, candidate)
        if candidate.score > best_score + TOLERANCE:
            best, best_score = hopeful, candidate.score
    if best < 0:
        return NO_CELL
    chosen = ahead.candidates[best]
    if settings.swap:
        for index in range(ahead.count):
            other = ahead.candidates[index]
            if other.cell == chosen.follow_up and other.safety > chosen.safety + 1e-4:
                return other.cell
    return chosen.cell


@helper
def _score(ahead: Lookahead, logic: Logic, settings: Settings, candidate: Candidate) -> None:
    probe, outcome = ahead.probe, ahead.outcome
    if not try_click(probe, logic, candidate.cell) and settings.dead_cells:
        candidate.score = DEAD
        return
    weigh_risks(probe, logic)
    survival = progress = 0.0
    outcome.clicked, first = candidate.cell, True
    for count in range(LANES):
        chance = probe.chances.lane[count]
        if chance > 0.0:
            outcome.count = count
            read_outcome(outcome, probe, logic, settings.dead_cells)
            survival += chance * (
                outcome.safest - settings.blend * (outcome.safest - outcome.second)
            )
            progress += chance * ((outcome.safe_cells > 0) + 0.01 * outcome.safe_cells)
            unique = outcome.safest_cell if outcome.safest > outcome.second + TOLERANCE else NO_CELL
            candidate.follow_up = unique if first or unique == candidate.follow_up else NO_CELL
            first = False
    boost = candidate.boost / candidate.safety
    candidate.score = survival * boost * (1 + settings.progress * progress)
