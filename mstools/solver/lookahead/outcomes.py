"""A click tried out: what the next click can be, after each number that it may show.

A cell is *dead* if it can show only one number, so that opening it teaches nothing. The other
cells that may be safe are *live*; only they count as a next click.
"""

import math

from mstools.compiled.bits import count_bits, split_lowest
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Record
from mstools.compiled.simd import LANES, Lanes, Stored, each, load
from mstools.engine.grid import DIRECTIONS, is_near
from mstools.solver.logic.facts import CLUE, UNKNOWN, neighbours
from mstools.solver.logic.frontier import OUTSIDE, box_of, is_traced, member
from mstools.solver.logic.prove import Logic, risk
from mstools.solver.logic.window import BIT_STEPS, CENTRE, cell_of_bit, spread
from mstools.solver.lookahead.probe import Probe, clear, part_of, unmark_all, watch, weigh_counts
from mstools.solver.safest import TOLERANCE

_ALL_AROUND = 0xFF


class Outcome(Record):
    """A cell's *promise* is the chance that it shows its least number, and so frees others."""

    clicked: int
    count: int  # of mines on its unknown neighbours
    # The three highest safeties of live cells, and the promise of the first.
    safest: float
    second: float
    third: float
    promise: float
    # Of the live cells that become safe:
    safe_cells: int
    inner_cells: int  # those that tell only of the old frontier
    told_of: int  # cells that their numbers tell of
    freed: float  # cells that they free, by their promise
    sharpness: float  # the sum, over them, of the frontier's share of the cells told of
    stall: float  # the chance that none keeps its promise
    safest_now: float  # their highest safety before the click
    dead_safe_cells: int
    mines: int  # that become certain
    doubt: float  # the sum of risk times safety over the frontier


@kernel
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
def risks_after(probe: Probe, logic: Logic, clicked: int, cell: int) -> Lanes:
    """An unknown cell's risk in each outcome, once `weigh_risks` has run."""
    return each(0.0) if cell == clicked else load(_risks(probe, logic, clicked, cell))


@helper
def _risks(probe: Probe, logic: Logic, clicked: int, cell: int) -> Stored:
    part = part_of(probe, box_of(logic.frontier, cell))
    return part.watched_risk if is_near(logic.facts.grid, clicked, cell) else part.other_risk


@helper
def outside_safety(probe: Probe, logic: Logic, count: int) -> float:
    """The safety of the outside cells that the click does not touch, or 0 if there are none."""
    outside = part_of(probe, OUTSIDE)
    has_others = logic.total.outside > outside.watched + outside.cleared
    return 1 - outside.other_risk.lane[count] if has_others else 0.0


@kernel
def read_outcome(outcome: Outcome, probe: Probe, logic: Logic, mind_dead: bool) -> None:
    """Fill in an outcome from its `clicked` and `count`, once `weigh_risks` has run."""
    frontier, count = logic.frontier, outcome.count
    # With no live cell, exactly one of the remaining layouts is won.
    one_layout = min(1.0, math.exp(-logic.total.log_layouts) / probe.chances.lane[count])
    outcome.safest = max(one_layout, outside_safety(probe, logic, count))
    outcome.second = outcome.third = outcome.safest
    outcome.safe_cells = outcome.inner_cells = outcome.told_of = 0
    outcome.dead_safe_cells = outcome.mines = 0
    outcome.promise = outcome.freed = outcome.sharpness = outcome.safest_now = outcome.doubt = 0.0
    outcome.stall = 1.0
    for index in range(frontier.box_count):
        part = part_of(probe, index)
        others = frontier.boxes[index].cells - part.watched - part.cleared
        if others:
            _note_risk(outcome, others, part.other_risk.lane[count])
    for index in range(1, probe.marked_count):  # the first is the click
        _note_risk(outcome, 1, part_of(probe, probe.marked[index]).watched_risk.lane[count])
    # Going from the safest down spares most cells the test for being dead.
    level = _next_risk(probe, logic, count, -1.0)
    while _may_rank(outcome, level):
        _offer_cells_at(outcome, probe, logic, level, mind_dead)
        level = _next_risk(probe, logic, count, level * (1 + TOLERANCE))


@helper
def _may_rank(outcome: Outcome, chance: float) -> bool:
    """Whether a live cell with this risk would be among the three safest, or tie for first."""
    return 1 - chance > min(outcome.third, outcome.safest - TOLERANCE)


@helper
def _note_risk(outcome: Outcome, cells: int, chance: float) -> None:
    outcome.mines += cells * (chance > 1 - TOLERANCE)
    outcome.doubt += cells * chance * (1 - chance)


@helper
def _next_risk(probe: Probe, logic: Logic, count: int, above: float) -> float:
    """The least risk, above a given one, of a frontier cell or a neighbour of the click."""
    least = math.inf
    for index in range(logic.frontier.box_count):
        chance = part_of(probe, index).other_risk.lane[count]  # NaN if it has no other cell
        least = chance if (above < chance) & (chance < least) else least
    for index in range(1, probe.marked_count):
        chance = part_of(probe, probe.marked[index]).watched_risk.lane[count]
        least = chance if (above < chance) & (chance < least) else least
    return least


@helper
def _offer_cells_at(
    outcome: Outcome, probe: Probe, logic: Logic, level: float, mind_dead: bool
) -> None:
    facts, frontier, count = logic.facts, logic.frontier, outcome.count
    for index in range(frontier.box_count):
        if level <= part_of(probe, index).other_risk.lane[count] <= level * (1 + TOLERANCE):
            box = frontier.boxes[index]
            for place in range(box.cells):
                cell = member(frontier, box, place)
                if not is_near(facts.grid, outcome.clicked, cell):
                    _offer(outcome, probe, logic, cell, level, mind_dead)
    around = neighbours(facts, outcome.clicked, UNKNOWN)
    while around:
        direction, around = split_lowest(around)
        cell = outcome.clicked + facts.grid.steps[direction]
        chance = part_of(probe, box_of(frontier, cell)).watched_risk.lane[count]
        if level <= chance <= level * (1 + TOLERANCE):
            _offer(outcome, probe, logic, cell, level, mind_dead)


@helper
def _offer(
    outcome: Outcome, probe: Probe, logic: Logic, cell: int, chance: float, mind_dead: bool
) -> None:
    if not _may_rank(outcome, chance):
        return
    told_of = _cells_told_of(outcome, probe, logic, cell)
    if mind_dead and not told_of:
        outcome.dead_safe_cells += chance == 0.0
        return
    safety, promise, inner, cells = 1 - chance, 1.0, 0, count_bits(told_of)
    while told_of:
        bit, told_of = split_lowest(told_of)
        other = cell_of_bit(cell, logic.facts.grid.stride, bit)
        promise *= 1 - _risks(probe, logic, outcome.clicked, other).lane[outcome.count]
        inner += is_traced(logic.frontier, other)
    if safety > outcome.safest + TOLERANCE:
        outcome.promise = promise
    elif safety > outcome.safest - TOLERANCE:
        outcome.promise = max(outcome.promise, promise)
    outcome.third = max(outcome.third, min(outcome.second, safety))
    outcome.second = max(outcome.second, min(outcome.safest, safety))
    outcome.safest = max(outcome.safest, safety)
    if chance == 0.0:
        outcome.safe_cells += 1
        outcome.inner_cells += inner == cells
        outcome.freed += promise * cells
        outcome.sharpness += (inner + 1) / (cells + 1)
        outcome.told_of += cells
        outcome.stall *= 1 - promise
        outcome.safest_now = max(outcome.safest_now, 1 - risk(logic, cell))


@helper
def _cells_told_of(outcome: Outcome, probe: Probe, logic: Logic, cell: int) -> int:
    """The neighbours that a cell's number would tell something of, as a window on the cell.

    They are those in doubt, less any whose sum a clue has fixed already. If none is left the
    cell is dead. That misses a few dead cells, but the exact test would cost a probe.
    """
    facts, told_of, clues = logic.facts, 0, 0
    around = neighbours(facts, cell, UNKNOWN)
    while around:
        direction, around = split_lowest(around)
        neighbour, bit = cell + facts.grid.steps[direction], CENTRE + BIT_STEPS[direction]
        if _is_in_doubt(outcome, probe, logic, neighbour):
            told_of |= 1 << bit
            clues |= spread(neighbours(facts, neighbour, CLUE), bit)
    in_sight = spread(_ALL_AROUND, CENTRE) | 1 << CENTRE
    clues |= _clicked_as_clue(logic, outcome.clicked, cell, told_of)
    while clues and told_of:
        bit, clues = split_lowest(clues)
        cells = spread(neighbours(facts, cell_of_bit(cell, facts.grid.stride, bit), UNKNOWN), bit)
        beyond, is_fixed = cells & ~in_sight, True
        while beyond and is_fixed:
            bit, beyond = split_lowest(beyond)
            other = cell_of_bit(cell, facts.grid.stride, bit)
            is_fixed = not _is_in_doubt(outcome, probe, logic, other)
        if is_fixed:
            told_of &= ~cells
    return told_of


@helper
def _is_in_doubt(outcome: Outcome, probe: Probe, logic: Logic, cell: int) -> bool:
    chance = _risks(probe, logic, outcome.clicked, cell).lane[outcome.count]
    return (cell != outcome.clicked) & (chance > 0.0) & (chance < 1 - TOLERANCE)


@helper
def _clicked_as_clue(logic: Logic, clicked: int, centre: int, cells: int) -> int:
    """The clicked cell in a window on the centre, if it touches one of the window's cells."""
    grid = logic.facts.grid
    while cells:
        bit, cells = split_lowest(cells)
        cell = cell_of_bit(centre, grid.stride, bit)
        if is_near(grid, cell, clicked):
            for direction in range(DIRECTIONS):
                if cell + grid.steps[direction] == clicked:
                    return int(1 << bit + BIT_STEPS[direction])
    return 0
