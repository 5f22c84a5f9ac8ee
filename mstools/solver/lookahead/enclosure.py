"""How hemmed in the unknown cells are.

A frontier cell is *sealed* if it has no outside neighbour. Progress elsewhere will hardly
reach it, so the *doubt* there, risk times safety, will probably cost a guess in any case.
"""

import numpy as np

from mstools.compiled.bits import split_lowest
from mstools.compiled.jit import helper
from mstools.compiled.records import Array, Record, array
from mstools.compiled.simd import Lanes, each
from mstools.engine.grid import DIRECTIONS
from mstools.solver.logic.facts import CLUE, UNKNOWN, Cells, neighbours, push
from mstools.solver.logic.frontier import Component, box_risk, is_traced, member
from mstools.solver.logic.prove import Logic
from mstools.solver.lookahead.outcomes import risks_after
from mstools.solver.lookahead.probe import MAX_PROBED, Probe

LARGE_POCKET = 16


class Enclosure(Record):
    doubt: float
    sealed_doubt: float
    sealed_in_box: Array[int] = array(np.int64, MAX_PROBED)
    sealed: Cells
    pocket: Cells


@helper
def map_enclosure(enclosure: Enclosure, logic: Logic) -> None:
    enclosure.doubt = enclosure.sealed_doubt = 0.0
    enclosure.sealed.length = 0
    for index in range(logic.frontier.box_count):
        box, before = logic.frontier.boxes[index], enclosure.sealed.length
        for place in range(box.cells):
            if _is_sealed(logic, member(logic.frontier, box, place)):
                push(enclosure.sealed, member(logic.frontier, box, place))
        enclosure.sealed_in_box[index] = enclosure.sealed.length - before
        doubt = box_risk(box) * (1 - box_risk(box))
        enclosure.doubt += box.cells * doubt
        enclosure.sealed_doubt += enclosure.sealed_in_box[index] * doubt


@helper
def _is_sealed(logic: Logic, cell: int) -> bool:
    sealed = True
    for direction in range(DIRECTIONS):
        neighbour = cell + logic.facts.grid.steps[direction]
        sealed &= (logic.facts.state[neighbour] != UNKNOWN) | is_traced(logic.frontier, neighbour)
    return sealed


@helper
def exposure(enclosure: Enclosure, logic: Logic, component: Component) -> tuple[int, float]:
    """A component's cells that are not sealed, and the doubt on those that are."""
    exposed, doubt = 0, 0.0
    for index in range(component.first_box, component.end_box):
        box, sealed = logic.frontier.boxes[index], enclosure.sealed_in_box[index]
        exposed += box.cells - sealed
        doubt += sealed * box_risk(box) * (1 - box_risk(box))
    return exposed, doubt


@helper
def sealed_doubt_change(enclosure: Enclosure, probe: Probe, logic: Logic, clicked: int) -> Lanes:
    """How the doubt on sealed cells changes, in each outcome of a click that was just tried."""
    change = each(-enclosure.sealed_doubt)
    for index in range(enclosure.sealed.length):
        risks = risks_after(probe, logic, clicked, enclosure.sealed.cells[index])
        change += risks * (each(1.0) - risks)
    return change


@helper
def pocket_size(enclosure: Enclosure, logic: Logic, cell: int) -> int:
    """The unknown cells that a cell is joined to, directly or by a clue, up to LARGE_POCKET."""
    facts, pocket, size, done = logic.facts, enclosure.pocket, 1, 0
    pocket.length = 0
    push(pocket, cell)
    while done < pocket.length and size < LARGE_POCKET:
        centre = pocket.cells[done]
        done += 1
        joined = neighbours(facts, centre, UNKNOWN)
        if facts.state[centre] == UNKNOWN:
            joined |= neighbours(facts, centre, CLUE)
        while joined:
            direction, joined = split_lowest(joined)
            other, is_new = centre + facts.grid.steps[direction], True
            for index in range(pocket.length):
                is_new &= pocket.cells[index] != other
            if is_new:
                push(pocket, other)
                size += facts.state[other] == UNKNOWN
    return min(size, LARGE_POCKET)
