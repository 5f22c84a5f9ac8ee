"""What if? The counting again, split by the number of mines on a few watched cells.

To try a click, `clear` the cell and `watch` its neighbours. Nothing is rebuilt: the passes run
over the paths that are already there, with eight chances on a node in place of one, so a single
forward pass weighs every number that the cell could show, and a single backward pass gives
every cell's risk after each. (An 8 has no lane. It is too rare to sway a guess.)

Lane v of a node's `before` is the chance of v watched mines, and of free cleared cells, among
the boxes before it, given that a layout passes it. Its `after` is the chance that a layout passes
it, and has the same among the boxes after it and in all the other components.
"""

from math import comb

import numpy as np

from mstools.compiled.bits import count_bits
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.compiled.simd import (
    LANES,
    Lanes,
    Stored,
    above,
    add_to,
    convolve,
    each,
    first_lane,
    higher,
    lane_numbers,
    load,
    multiply_add,
    only,
    shifted_up,
    store,
    where,
)
from mstools.engine.grid import DIRECTIONS, GRID_CAPACITY
from mstools.solver.logic.facts import Cells, push, sort
from mstools.solver.logic.frontier import Component, box_risk
from mstools.solver.logic.prove import Logic
from mstools.solver.logic.total import mines_outside, next_row
from mstools.solver.lookahead.paths import MAX_PROBED, Paths, lay_paths

ROUNDING = 1e-5  # chances in single precision that are this close are equal
# Cells that share their risks share a *slot*. Each part has one for its unmarked cells and the
# next for its watched ones.
OUTSIDE_SLOT, CLEARED_SLOT, FIRST_BOX_SLOT = 0, 2, 4
_MAX_MARKED = DIRECTIONS + 1  # a click and its neighbours
_GRADES = 64  # of risk
_NEGLIGIBLE = 1e-30  # a chance whose inverse would be out of range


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
    orders: Array[Stored] = array(
        Stored, _MAX_MARKED
    )  # ways to choose each count of n watched cells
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
    probe.slotted.length, probe.parts[OUTSIDE_SLOT].cells = 0, logic.total.outside
    for index in range(frontier.members.length):
        cell = frontier.members.cells[index]
        probe.slot_at[cell] = slot_of(frontier.box_at[cell])
        grade = int(box_risk(frontier.boxes[frontier.box_at[cell]]) * _GRADES)
        push(probe.slotted, grade * GRID_CAPACITY + cell)
    sort(probe.slotted)
    for index in range(probe.slotted.length):
        probe.slotted.cells[index] %= GRID_CAPACITY
    for index in range(frontier.box_count):
        _part_of(probe, index).cells = frontier.boxes[index].cells
    lay_paths(probe.paths, logic)


@helper
def slot_of(box: int) -> int:
    """The slot of a box's unmarked cells."""
    return FIRST_BOX_SLOT + 2 * box


@helper
def part_at(probe: Probe, slot: int) -> Part:
    return probe.parts[slot >> 1]


@helper
def _part_of(probe: Probe, box: int) -> Part:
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


@helper
def _sort_boxes(probe: Probe, end: int) -> None:
    """Put the marked boxes in order, with `end` after the last."""
    for index in range(1, probe.box_count):
        box = probe.boxes[index]
        for place in range(index):
            probe.boxes[place], box = min(probe.boxes[place], box), max(probe.boxes[place], box)
        probe.boxes[index] = box
    probe.boxes[probe.box_count] = end


@helper
def _draw(probe: Probe, part: Part, mines: int) -> Lanes:
    """The chance of each count with the cleared cells free, if a part's mines lie anywhere."""
    chances, free = load(probe.orders[part.watched]), each(part.cells - mines) + lane_numbers()
    for drawn in range(part.watched + part.cleared):  # the mined cells first
        left = where(-2 << drawn, each(mines), free) - each(drawn)
        chances *= higher(left, each(0)) / each(part.cells - drawn)
    return chances


@kernel
def weigh_counts(probe: Probe, logic: Logic) -> int:
    """The forward pass: fills `chances`, and returns how many counts are possible."""
    frontier, total, paths = logic.frontier, logic.total, probe.paths
    _sort_boxes(probe, frontier.box_count)
    first = (
        frontier.boxes[probe.boxes[0]].component if probe.box_count else frontier.component_count
    )
    reached = next_row(total, frontier, first) if probe.box_count else total.weight_count
    for place in range(total.weight_count):
        store(probe.total_before[place], first_lane() * each(1.0 * (place < reached)))
    marked = on_frontier = 0
    for index in range(first, frontier.component_count):
        component, watched = frontier.components[index], 0
        if probe.boxes[marked] < component.end_box:
            marked, watched = _forward_through(probe, logic, component, marked)
        else:
            _fill(probe.node_before, component.first_ending, component.end_node, first_lane())
        on_frontier += watched
        for link in range(paths.first_link[index], paths.first_link[index + 1]):
            step = paths.links[link]
            before = load(probe.total_before[step.source]) * each(step.chance)
            add_to(
                probe.total_before[step.target],
                convolve(probe.node_before[step.through], watched, before),
            )
    outside, chances = part_at(probe, OUTSIDE_SLOT), each(0)
    for place in range(total.last_row, total.weight_count):
        drawn = _draw(probe, outside, mines_outside(total, place - total.last_row))
        store(probe.total_after[place], drawn * each(paths.endings[place]))
        chances += convolve(probe.total_before[place], on_frontier, load(probe.total_after[place]))
    store(probe.chances, chances)
    return count_bits(above(chances, each(0)))


@helper
def _fill(vectors: Array[Stored], first: int, end: int, lanes: Lanes) -> None:
    for index in range(first, end):
        store(vectors[index], lanes)


@helper
def _list_draws(probe: Probe, part: Part) -> None:
    for mines in range(part.cells + 1):
        store(probe.draws[mines], _draw(probe, part, mines))


@helper
def _forward_through(
    probe: Probe, logic: Logic, component: Component, marked: int
) -> tuple[int, int]:
    """Fill a component's `node_before`, where `boxes[marked]` is its first marked box.

    Returns the place of the next component's first, and the number of watched cells.
    """
    paths, before, watched = probe.paths, probe.node_before, 0
    reached = logic.frontier.boxes[probe.boxes[marked]].first_target
    for node in range(component.root, component.end_node):
        store(before[node], first_lane() * each(1.0 * (node < reached)))
    while probe.boxes[marked] < component.end_box:
        box, marked = probe.boxes[marked], marked + 1
        part = _part_of(probe, box)
        _list_draws(probe, part)
        watched += part.watched
        for edge in range(paths.first_edge[box], paths.first_edge[box + 1]):
            step = paths.edges[edge]
            onward = load(before[step.source]) * each(step.chance)
            add_to(before[step.target], convolve(probe.draws[step.mines], part.watched, onward))
        end = paths.first_edge[min(probe.boxes[marked], component.end_box)]
        for edge in range(paths.first_edge[box + 1], end):
            step = paths.edges[edge]
            add_to(before[step.target], load(before[step.source]) * each(step.chance))
    return marked, watched


@kernel
def weigh_risks(probe: Probe, logic: Logic) -> None:
    """The backward pass, after `weigh_counts`: fills the `risks` of each slot."""
    frontier, total, paths = logic.frontier, logic.total, probe.paths
    _fill(probe.risks, 0, slot_of(frontier.box_count), each(0))
    _fill(probe.node_after, 0, logic.graph.node_count, each(0))
    _fill(probe.total_after, 0, total.last_row, each(0))
    earlier = 0  # watched cells in the boxes before those at hand
    for index in range(probe.box_count):
        earlier += _part_of(probe, probe.boxes[index]).watched
    _weigh_outside(probe, logic, earlier)
    marked = probe.box_count
    for index in range(frontier.component_count - 1, -1, -1):
        component, first_marked, watched = frontier.components[index], marked, 0
        while first_marked and probe.boxes[first_marked - 1] >= component.first_box:
            first_marked -= 1
            watched += _part_of(probe, probe.boxes[first_marked]).watched
        earlier -= watched
        for link in range(paths.first_link[index], paths.first_link[index + 1]):
            step = paths.links[link]
            onward = load(probe.total_after[step.target]) * each(step.chance)
            add_to(
                probe.node_after[step.through],
                convolve(probe.total_before[step.source], earlier, onward),
            )
            if first_marked < marked:
                onward = convolve(probe.node_before[step.through], watched, onward)
            add_to(probe.total_after[step.source], onward)
        end_box = component.end_box
        while marked > first_marked:
            marked -= 1
            box = probe.boxes[marked]
            _back_through_unmarked(probe, box + 1, end_box, watched)
            watched, end_box = watched - _part_of(probe, box).watched, box
            _back_through_marked(probe, box, watched)
        _back_through_first(probe, component.first_box, end_box)
    _divide_risks(probe, frontier.box_count)


@helper
def _weigh_outside(probe: Probe, logic: Logic, on_frontier: int) -> None:
    total, watched, others = logic.total, each(0), each(0)
    for place in range(total.last_row, total.weight_count):
        before, rest = probe.total_before[place], load(probe.total_after[place])
        mines = each(mines_outside(total, place - total.last_row))
        watched += convolve(before, on_frontier, rest * lane_numbers())
        others += convolve(before, on_frontier, rest * (mines - lane_numbers()))
    store(probe.risks[OUTSIDE_SLOT], others)
    store(probe.risks[OUTSIDE_SLOT + 1], watched)


@helper
def _back_through_first(probe: Probe, first_box: int, end_box: int) -> None:
    """Pass the boxes of a component that come before any marked one."""
    paths = probe.paths
    for edge in range(paths.first_edge[end_box] - 1, paths.first_edge[first_box] - 1, -1):
        step = paths.edges[edge]
        onward = load(probe.node_after[step.target]) * each(step.chance)
        add_to(probe.node_after[step.source], onward)
        add_to(probe.risks[slot_of(step.through)], onward * each(step.mines))


@helper
def _back_through_unmarked(probe: Probe, first_box: int, end_box: int, earlier: int) -> None:
    paths = probe.paths
    for edge in range(paths.first_edge[end_box] - 1, paths.first_edge[first_box] - 1, -1):
        step = paths.edges[edge]
        onward = load(probe.node_after[step.target]) * each(step.chance)
        add_to(probe.node_after[step.source], onward)
        through = convolve(probe.node_before[step.source], earlier, onward)
        add_to(probe.risks[slot_of(step.through)], through * each(step.mines))


@helper
def _back_through_marked(probe: Probe, box: int, earlier: int) -> None:
    paths, part, watched, others = probe.paths, _part_of(probe, box), each(0), each(0)
    _list_draws(probe, part)
    for edge in range(paths.first_edge[box], paths.first_edge[box + 1]):
        step = paths.edges[edge]
        onward = load(probe.node_after[step.target]) * each(step.chance)
        through, after = convolve(probe.node_before[step.source], earlier, onward), each(0)
        for count in range(min(part.watched + 1, LANES)):
            drawn = each(probe.draws[step.mines].lane[count])
            after = multiply_add(drawn, onward, after)
            watched = multiply_add(drawn * each(count), through, watched)
            others = multiply_add(drawn * each(step.mines - count), through, others)
            onward, through = shifted_up(onward), shifted_up(through)
        add_to(probe.node_after[step.source], after)
    store(probe.risks[slot_of(box)], others)
    store(probe.risks[slot_of(box) + 1], watched)


@helper
def _divide_risks(probe: Probe, box_count: int) -> None:
    """From the weighted mines in each slot to the risk of one cell, or 0 if there is none."""
    chances = load(probe.chances)
    scale = only(above(chances, each(_NEGLIGIBLE)), each(1) / chances)
    for slot in range(0, slot_of(box_count), 2):
        part = part_at(probe, slot)
        store(probe.risks[slot], load(probe.risks[slot]) * scale / each(max(unmarked(part), 1)))
        store(
            probe.risks[slot + 1], load(probe.risks[slot + 1]) * scale / each(max(part.watched, 1))
        )
