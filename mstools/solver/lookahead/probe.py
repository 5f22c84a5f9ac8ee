"""Conditional probabilities: the counting, split by the number of mines on a few watched cells.

To try a click, `clear` the cell and `watch` its neighbours. Nothing is rebuilt: the passes run
over the paths that are already there, with eight chances on a node in place of one, so a single
forward pass weighs every number that the cell could show, and a single backward pass gives
every cell's risk after each. (An 8 has no lane. It is too rare to sway a guess.)
"""

from math import comb

import numpy as np

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.compiled.simd import (
    LANES,
    Lanes,
    Stored,
    load,
)
from mstools.engine.grid import DIRECTIONS, GRID_CAPACITY
from mstools.solver.logic.facts import Cells
from mstools.solver.logic.frontier import Box, Frontier, box_risk
from mstools.solver.logic.prove import Logic
from mstools.solver.lookahead.paths import MAX_PROBED, Paths, lay_paths

ROUNDING = 1e-5  # chances in single precision that are this close are equal
# Cells that share their risks share a *slot*. Each part has one for its unmarked cells and the
# next for its watched ones.
OUTSIDE_SLOT, CLEARED_SLOT, FIRST_BOX_SLOT = 0, 2, 4
_MAX_MARKED = DIRECTIONS + 1  # a click and its neighbours
_RISK_BUCKETS = 32


class Part(Record):
    """A box or the outside."""

    cells: int
    watched: int
    cleared: int


class Probe(Record):
    chances: Stored  # of each count, with the cleared cells free
    risks: Array[Stored] = array(Stored, FIRST_BOX_SLOT + 2 * MAX_PROBED)  # by slot, for each count
    slot_at: Array[int] = array(np.int32, GRID_CAPACITY)
    slotted: Cells  # the frontier, roughly from the safest cell to the riskiest
    bucket_starts: Array[int] = array(np.int64, _RISK_BUCKETS + 2)  # in `slotted`
    parts: Array[Part] = array(Part, MAX_PROBED + FIRST_BOX_SLOT // 2)  # by slot, halved
    marked_count: int
    marked: Array[int] = array(np.int64, _MAX_MARKED)  # cells
    former_slots: Array[int] = array(np.int64, _MAX_MARKED)
    box_count: int
    boxes: Array[int] = array(np.int64, _MAX_MARKED + 1)  # those with marked cells, in order
    paths: Paths
    node_before: Array[Stored] = array(Stored, MAX_PROBED)
    node_after: Array[Stored] = array(Stored, MAX_PROBED)
    total_before: Array[Stored] = array(Stored, MAX_PROBED)
    total_after: Array[Stored] = array(Stored, MAX_PROBED)
    orders: Array[Stored] = array(Stored, _MAX_MARKED)  # ways to choose k of the watched cells
    draws: Array[Stored] = array(Stored, DIRECTIONS + 1)  # for the box at hand, by its mines

    @staticmethod
    def prepare(probe: "Probe") -> None:
        orders = [[comb(cells, count) for count in range(LANES)] for cells in range(_MAX_MARKED)]
        np.asarray(probe.orders)["lane"] = orders


@kernel
def start_probing(probe: Probe, logic: Logic) -> None:
    """Take in a position that `can_probe`."""
    frontier = logic.frontier
    unmark_all(probe)
    for index in range(probe.slotted.length):
        probe.slot_at[probe.slotted.cells[index]] = OUTSIDE_SLOT
    probe.parts[OUTSIDE_SLOT].cells = logic.total.outside
    _slot_by_risk(probe, frontier)
    for index in range(frontier.box_count):
        part_of(probe, index).cells = frontier.boxes[index].cells
    lay_paths(probe.paths, logic)


@helper
def _slot_by_risk(probe: Probe, frontier: Frontier) -> None:
    """A counting sort, which has no branch to mispredict."""
    starts = probe.bucket_starts
    for bucket in range(_RISK_BUCKETS + 2):
        starts[bucket] = 0
    for index in range(frontier.box_count):
        starts[_bucket_of(frontier.boxes[index]) + 1] += frontier.boxes[index].cells
    for bucket in range(_RISK_BUCKETS):
        starts[bucket + 1] += starts[bucket]
    for index in range(frontier.members.length):
        cell = frontier.members.cells[index]
        bucket = _bucket_of(frontier.boxes[frontier.box_at[cell]])
        probe.slot_at[cell] = slot_of(frontier.box_at[cell])
        probe.slotted.cells[starts[bucket]] = cell
        starts[bucket] += 1
    probe.slotted.length = frontier.members.length


@helper
def _bucket_of(box: Box) -> int:
    return int(box_risk(box) * _RISK_BUCKETS)


@helper
def slot_of(box: int) -> int:
    """The slot of a box's unmarked cells."""
    return FIRST_BOX_SLOT + 2 * box


@helper
def part_at(probe: Probe, slot: int) -> Part:
    return probe.parts[slot >> 1]


@helper
def part_of(probe: Probe, box: int) -> Part:
    return part_at(probe, slot_of(box))


@helper
def unmarked(part: Part) -> int:
    return part.cells - part.watched - part.cleared


@helper
def risks_after(probe: Probe, cell: int) -> Lanes:
    """An unknown cell's risk for each count, once `weigh_risks` has run."""
    return load(probe.risks[probe.slot_at[cell]])


@helper
def unmark_all(probe: Probe) -> None:
    for index in range(probe.marked_count):
        probe.slot_at[probe.marked[index]] = slot = probe.former_slots[index]
        part_at(probe, slot).watched = part_at(probe, slot).cleared = 0
    probe.marked_count = probe.box_count = 0


@helper
def watch(probe: Probe, cell: int) -> None:
    _mark(probe, cell).watched += 1
    probe.slot_at[cell] += 1


@helper
def clear(probe: Probe, cell: int) -> None:
    _mark(probe, cell).cleared += 1
    probe.slot_at[cell] = CLEARED_SLOT


@helper
def _mark(probe: Probe, cell: int) -> Part:
    slot = probe.slot_at[cell]
    part = part_at(probe, slot)
    probe.marked[probe.marked_count], probe.former_slots[probe.marked_count] = cell, slot
    probe.marked_count += 1
    probe.boxes[probe.box_count] = (slot - FIRST_BOX_SLOT) >> 1
    probe.box_count += (slot != OUTSIDE_SLOT) & (part.watched + part.cleared == 0)
    return part
