"""A click tried out: how safe the next click can be, after each number that it may show.

A cell is *dead* if it can show only one number, so that opening it teaches nothing. The other
cells that may be safe are *live*; only they count as a next click.
"""

import math

from mstools.engine.grid import DIRECTIONS, NO_CELL
from mstools.jit import helper
from mstools.records import Record
from mstools.solver.bits import split_lowest
from mstools.solver.facts import CLUE, UNKNOWN, neighbours
from mstools.solver.frontier import OUTSIDE, box_of, member
from mstools.solver.lanes import LANES
from mstools.solver.logic import Logic
from mstools.solver.probe import Probe, clear, part_of, unmark_all, watch, weigh_counts
from mstools.solver.safest import TOLERANCE
from mstools.solver.window import BIT_STEPS, CENTRE, cell_of_bit, spread

_ALL_AROUND = 0xFF


class Outcome(Record):
    clicked: int
    count: int  # of mines on its unknown neighbours
    safest: float  # the safety of the safest live cell
    second: float
    safest_cell: int
    safe_cells: int  # live ones


@helper
def try_click(probe: Probe, logic: Logic, cell: int) -> bool:
    """Fill the probe's `chances` for a click, and say whether the cell is live."""
    unmark_all(probe)
    clear(probe, logic, cell)
    around = neighbours(logic.facts, cell, UNKNOWN)
    while around:
        direction, around = split_lowest(around)
        watch(probe, logic, cell + logic.facts.grid.steps[direction])
    weigh_counts(probe, logic)
    possible = 0
    for count in range(LANES):
        possible += probe.chances.lane[count] > 0.0
    return possible > 1


@helper
def read_outcome(outcome: Outcome, probe: Probe, logic: Logic, mind_dead: bool) -> None:
    """Find the safest live cells, given the outcome's `clicked` and `count` and the risks."""
    facts, frontier, count = logic.facts, logic.frontier, outcome.count
    outside = part_of(probe, OUTSIDE)
    # With no live cell, exactly one of the remaining layouts is won.
    floor = min(1.0, math.exp(-logic.total.log_layouts) / probe.chances.lane[count])
    if logic.total.outside > outside.watched + outside.cleared:
        floor = max(floor, 1 - outside.other_risk.lane[count])
    outcome.safest = outcome.second = floor
    outcome.safest_cell, outcome.safe_cells = NO_CELL, 0
    around = neighbours(facts, outcome.clicked, UNKNOWN)
    while around:
        direction, around = split_lowest(around)
        cell = outcome.clicked + facts.grid.steps[direction]
        chance = part_of(probe, box_of(frontier, cell)).watched_risk.lane[count]
        _offer(outcome, probe, logic, cell, chance, mind_dead)
    for index in range(frontier.box_count):
        chance = part_of(probe, index).other_risk.lane[count]
        if chance == 0.0 or 1 - chance > outcome.second:
            box = frontier.boxes[index]
            for place in range(box.cells):
                cell = member(frontier, box, place)
                if not _is_near(logic, outcome.clicked, cell):
                    _offer(outcome, probe, logic, cell, chance, mind_dead)


@helper
def _offer(
    outcome: Outcome, probe: Probe, logic: Logic, cell: int, chance: float, mind_dead: bool
) -> None:
    safety = 1 - chance
    if chance > 0.0 and safety <= outcome.second:
        return
    if mind_dead and _looks_dead(outcome, probe, logic, cell):
        return
    outcome.safe_cells += chance == 0.0
    outcome.second = max(outcome.second, min(outcome.safest, safety))
    if safety > outcome.safest:
        outcome.safest, outcome.safest_cell = safety, cell


@helper
def _is_near(logic: Logic, centre: int, cell: int) -> bool:
    """Whether the cell is the centre or its neighbour."""
    distance = abs(cell - centre)
    return (distance <= 1) | (abs(distance - logic.facts.grid.stride) <= 1)


@helper
def _is_in_doubt(outcome: Outcome, probe: Probe, logic: Logic, cell: int) -> bool:
    part = part_of(probe, box_of(logic.frontier, cell))
    risks = part.watched_risk if _is_near(logic, outcome.clicked, cell) else part.other_risk
    return cell != outcome.clicked and 0.0 < risks.lane[outcome.count] < 1 - TOLERANCE


@helper
def _looks_dead(outcome: Outcome, probe: Probe, logic: Logic, cell: int) -> bool:
    """Whether the neighbours in doubt are just those of some clues, which fix their sum.

    The exact test would cost a probe. This one misses a few dead cells, and errs no other way.
    """
    facts, doubtful, clues = logic.facts, 0, 0
    around = neighbours(facts, cell, UNKNOWN)
    while around:
        direction, around = split_lowest(around)
        neighbour = cell + facts.grid.steps[direction]
        if _is_in_doubt(outcome, probe, logic, neighbour):
            near = _clues_around(outcome, logic, neighbour)
            if not near:
                return False
            doubtful |= 1 << CENTRE + BIT_STEPS[direction]
            clues |= spread(near, CENTRE + BIT_STEPS[direction])
    in_sight = spread(_ALL_AROUND, CENTRE)
    while clues and doubtful:
        bit, clues = split_lowest(clues)
        clue = cell_of_bit(cell, facts.grid.stride, bit)
        cells = spread(neighbours(facts, clue, UNKNOWN), bit) & ~(1 << CENTRE)
        others, counted = cells & ~in_sight, cells & doubtful
        is_covered = True
        while others and is_covered:
            other, others = split_lowest(others)
            is_covered = not _is_in_doubt(
                outcome, probe, logic, cell_of_bit(cell, facts.grid.stride, other)
            )
        if is_covered:
            doubtful &= ~counted
    return doubtful == 0


@helper
def _clues_around(outcome: Outcome, logic: Logic, cell: int) -> int:
    """As `neighbours`, with the clicked cell as one more clue."""
    clues = neighbours(logic.facts, cell, CLUE)
    for direction in range(DIRECTIONS):
        clues |= (cell + logic.facts.grid.steps[direction] == outcome.clicked) << direction
    return clues
