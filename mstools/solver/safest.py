"""The guess of least risk."""

from mstools.compiled.jit import helper
from mstools.engine.grid import DIRECTIONS, NO_CELL
from mstools.solver.logic.facts import UNKNOWN
from mstools.solver.logic.frontier import box_risk, is_traced
from mstools.solver.logic.prove import Logic, outside_risk, risk

TOLERANCE = 1e-9  # values this close are equal: rounding must not choose the move
_FRONTIER_DISCOUNT = 0.9  # tuned: a number that also covers frontier cells is harder to read


@helper
def least_risk(logic: Logic) -> float:
    least = outside_risk(logic)
    for index in range(logic.frontier.box_count):
        least = min(least, box_risk(logic.frontier.boxes[index]))
    return least


@helper
def safest_cell(logic: Logic, tie_break: bool) -> int:
    """Of the cells of least risk, the most promising, or else the first in reading order."""
    facts, limit = logic.facts, least_risk(logic) * (1 + TOLERANCE)
    best, best_promise = NO_CELL, -1.0
    for cell in range(facts.grid.extent):
        if facts.state[cell] == UNKNOWN and risk(logic, cell) <= limit:
            promise = _promise(logic, cell) if tie_break else 0.0
            if promise > best_promise + TOLERANCE:
                best, best_promise = cell, promise
    return best


@helper
def _promise(logic: Logic, cell: int) -> float:
    """Roughly, the chance that the cell's number proves something: that it adds no new mine."""
    on_frontier = outside = 0
    for direction in range(DIRECTIONS):
        neighbour = cell + logic.facts.grid.steps[direction]
        if logic.facts.state[neighbour] == UNKNOWN:
            on_frontier += is_traced(logic.frontier, neighbour)
            outside += not is_traced(logic.frontier, neighbour)
    if on_frontier + outside == 0:
        return 0.0
    return (1 - outside_risk(logic)) ** outside * (_FRONTIER_DISCOUNT if on_frontier else 1.0)
