"""What if? The counting again, split by the number of mines on a few watched cells.

To try a click, `clear` the cell and `watch` its neighbours. Nothing is rebuilt: the passes run
over the graph that is already there, with eight weights on a node in place of one, so a single
forward pass weighs every number that the cell could show, and a single backward pass gives
every cell's risk after each. (An 8 has no lane. It is too rare to sway a guess.)
"""

import numpy as np

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.compiled.simd import (
    Lanes,
    Stored,
    add_to,
    convolve,
    each,
    lane_numbers,
    load,
    no_mines,
    one_more,
    store,
)
from mstools.engine.grid import DIRECTIONS
from mstools.solver.logic.frontier import OUTSIDE, Component, box_of
from mstools.solver.logic.graph import CHOOSE
from mstools.solver.logic.prove import Logic
from mstools.solver.logic.total import mines_outside, next_row

MAX_PROBED = 1 << 16  # nodes, or weights of the total: beyond it a probe takes milliseconds
_MAX_MARKED = DIRECTIONS + 1  # a click and its neighbours


class Part(Record):
    """A box or the outside."""

    # The chance of a mine, for each count, on a watched cell and on an unmarked one.
    watched_risk: Stored
    other_risk: Stored
    watched: int
    cleared: int


class Probe(Record):
    chances: Stored  # of each count, with the cleared cells free
    ways: Array[Stored] = array(Stored, DIRECTIONS + 1)  # to fill the box at hand, by its mines
    # As in `Graph` and `Total`:
    node_before: Array[Stored] = array(Stored, MAX_PROBED)
    node_after: Array[Stored] = array(Stored, MAX_PROBED)
    total_before: Array[Stored] = array(Stored, MAX_PROBED)
    total_after: Array[Stored] = array(Stored, MAX_PROBED)
    parts: Array[Part] = array(Part, MAX_PROBED + 1)
    marked_count: int
    marked: Array[int] = array(np.int64, _MAX_MARKED)  # boxes, with repeats


@helper
def can_probe(logic: Logic) -> bool:
    return logic.exact and max(logic.graph.node_count, logic.total.weight_count) <= MAX_PROBED


@helper
def part_of(probe: Probe, box: int) -> Part:
    return probe.parts[box - OUTSIDE]


@helper
def unmark_all(probe: Probe) -> None:
    for index in range(probe.marked_count):
        part = part_of(probe, probe.marked[index])
        part.watched = part.cleared = 0
    probe.marked_count = 0


@helper
def watch(probe: Probe, logic: Logic, cell: int) -> None:
    _mark(probe, logic, cell).watched += 1


@helper
def clear(probe: Probe, logic: Logic, cell: int) -> None:
    _mark(probe, logic, cell).cleared += 1


@helper
def _mark(probe: Probe, logic: Logic, cell: int) -> Part:
    probe.marked[probe.marked_count] = box = box_of(logic.frontier, cell)
    probe.marked_count += 1
    return part_of(probe, box)


@helper
def _first_marked_box(probe: Probe, first_box: int, end_box: int) -> int:
    """The first box in a range that has a marked cell, or else `end_box`."""
    for index in range(probe.marked_count):
        if first_box <= probe.marked[index] < end_box:
            end_box = probe.marked[index]
    return end_box


@helper
def _draw(part: Part, cells: int, mines: int) -> Lanes:
    """The chance of each count with the cleared cells free, if a part's mines lie anywhere."""
    chances, free = no_mines(), 1.0
    for _ in range(part.cleared):
        free *= max(cells - mines, 0) / cells
        cells -= 1
    mines_left = each(float(mines)) - lane_numbers()
    for _ in range(part.watched):
        free_left = each(float(cells)) - mines_left
        chances = chances * free_left + one_more(chances * mines_left)
        free /= cells
        cells -= 1
    return chances * each(free)


@kernel
def weigh_counts(probe: Probe, logic: Logic) -> None:
    """The forward pass: fills `chances`."""
    frontier, graph, total = logic.frontier, logic.graph, logic.total
    first_box = _first_marked_box(probe, 0, frontier.box_count)
    is_marked = first_box < frontier.box_count
    first = frontier.boxes[first_box].component if is_marked else frontier.component_count
    end = next_row(total, frontier, first) if is_marked else total.weight_count
    for place in range(next_row(total, frontier, first - 1), end):
        store(probe.total_before[place], no_mines() * each(total.before[place]))
    for place in range(end, total.weight_count):
        store(probe.total_before[place], each(0.0))
    for index in range(first, frontier.component_count):
        component, following = frontier.components[index], next_row(total, frontier, index)
        watched = _forward_through(probe, logic, component)
        for ending in range(component.first_ending, component.end_node):
            share = _share(probe, logic, ending)
            shift = following - component.row + graph.key[ending] - component.fewest
            for place in range(component.row, following):
                onward = convolve(share, watched, load(probe.total_before[place]))
                add_to(probe.total_before[place + shift], onward)
    outside, chances = part_of(probe, OUTSIDE), each(0.0)
    for place in range(total.last_row, total.weight_count):
        rest = each(0.0)
        if total.after[place] > 0.0:
            mines = mines_outside(total, place - total.last_row)
            rest = _draw(outside, total.outside, mines) * each(total.after[place] / total.weight)
        store(probe.total_after[place], rest)
        chances += convolve(rest, outside.watched, load(probe.total_before[place]))
    store(probe.chances, chances)


@helper
def _share(probe: Probe, logic: Logic, ending: int) -> Lanes:
    scale = logic.total.share[ending] / logic.graph.before[ending]
    return load(probe.node_before[ending]) * each(scale)


@helper
def _forward_through(probe: Probe, logic: Logic, component: Component) -> int:
    """Fill `node_before` from the first marked box on. Returns the number of watched cells."""
    graph, boxes, watched = logic.graph, logic.frontier.boxes, 0
    first = _first_marked_box(probe, component.first_box, component.end_box)
    if first == component.end_box:
        for ending in range(component.first_ending, component.end_node):
            store(probe.node_before[ending], no_mines() * each(graph.before[ending]))
        return 0
    for node in range(boxes[first].first_target, component.end_node):
        store(probe.node_before[node], each(0.0))
    for edge in range(boxes[first].first_edge, boxes[first].end_edge):
        source = graph.source[edge]
        store(probe.node_before[source], no_mines() * each(graph.before[source]))
    for index in range(first, component.end_box):
        box, part = boxes[index], part_of(probe, index)
        if part.watched + part.cleared == 0:
            for edge in range(box.first_edge, box.end_edge):
                ways = each(CHOOSE[box.cells, graph.mines[edge]])
                onward = ways * load(probe.node_before[graph.source[edge]])
                add_to(probe.node_before[graph.target[edge]], onward)
            continue
        _list_ways(probe, part, box.cells)
        watched += part.watched
        for edge in range(box.first_edge, box.end_edge):
            ways = load(probe.ways[graph.mines[edge]])
            onward = convolve(ways, part.watched, load(probe.node_before[graph.source[edge]]))
            add_to(probe.node_before[graph.target[edge]], onward)
    return watched


@helper
def _list_ways(probe: Probe, part: Part, cells: int) -> None:
    for mines in range(cells + 1):
        store(probe.ways[mines], _draw(part, cells, mines) * each(CHOOSE[cells, mines]))


@kernel
def weigh_risks(probe: Probe, logic: Logic) -> None:
    """The backward pass, after `weigh_counts`: fills each part's risks."""
    frontier, graph, total = logic.frontier, logic.graph, logic.total
    earlier = 0  # watched cells in the components before the one at hand
    for index in range(frontier.box_count):
        earlier += part_of(probe, index).watched
    _weigh_outside(probe, logic, earlier)
    first_box = _first_marked_box(probe, 0, frontier.box_count)
    for index in range(frontier.component_count - 1, -1, -1):
        component, following = frontier.components[index], next_row(total, frontier, index)
        watched = 0
        for box in range(component.first_box, component.end_box):
            watched += part_of(probe, box).watched
        earlier -= watched
        is_skipped = component.end_box <= first_box  # by the forward pass
        for place in range(component.row, following):
            store(probe.total_after[place], each(0.0))
            if is_skipped:
                store(probe.total_before[place], no_mines() * each(total.before[place]))
        for ending in range(component.first_ending, component.end_node):
            share = no_mines() * each(total.share[ending])
            if not is_skipped:
                share = _share(probe, logic, ending)
            shift = following - component.row + graph.key[ending] - component.fewest
            rest = each(0.0)
            for place in range(component.row, following):
                onward = load(probe.total_after[place + shift])
                add_to(probe.total_after[place], convolve(share, watched, onward))
                rest += convolve(load(probe.total_before[place]), earlier, onward)
            store(probe.node_after[ending], rest * each(total.share[ending] / graph.before[ending]))
        _back_through(probe, logic, component, watched)


@helper
def _weigh_outside(probe: Probe, logic: Logic, on_frontier: int) -> None:
    total, watched, every = logic.total, each(0.0), each(0.0)
    for place in range(total.last_row, total.weight_count):
        before, rest = load(probe.total_before[place]), load(probe.total_after[place])
        mines = each(float(mines_outside(total, place - total.last_row)))
        watched += convolve(before, on_frontier, rest * lane_numbers())
        every += convolve(before, on_frontier, rest * (mines - lane_numbers()))
    _set_risks(probe, part_of(probe, OUTSIDE), total.outside, watched, every)


@helper
def _set_risks(probe: Probe, part: Part, cells: int, watched: Lanes, other: Lanes) -> None:
    """Set a part's risks from the weighted numbers of mines on its watched and other cells."""
    chances, unmarked = load(probe.chances), cells - part.watched - part.cleared
    store(part.other_risk, other / (chances * each(float(unmarked))))
    if part.watched:
        store(part.watched_risk, watched / (chances * each(float(part.watched))))


@helper
def _back_through(probe: Probe, logic: Logic, component: Component, earlier: int) -> None:
    graph = logic.graph
    first = _first_marked_box(probe, component.first_box, component.end_box)
    for node in range(component.root, component.first_ending):
        store(probe.node_after[node], each(0.0))
    for index in range(component.end_box - 1, component.first_box - 1, -1):
        box, part = logic.frontier.boxes[index], part_of(probe, index)
        watched, other = each(0.0), each(0.0)
        if part.watched + part.cleared:
            _list_ways(probe, part, box.cells)
            earlier -= part.watched
            for edge in range(box.first_edge, box.end_edge):
                source, mines = graph.source[edge], graph.mines[edge]
                ways, onward = load(probe.ways[mines]), load(probe.node_after[graph.target[edge]])
                add_to(probe.node_after[source], convolve(ways, part.watched, onward))
                through = convolve(load(probe.node_before[source]), earlier, onward)
                elsewhere = each(float(mines)) - lane_numbers()
                watched += convolve(ways * lane_numbers(), part.watched, through)
                other += convolve(ways * elsewhere, part.watched, through)
        else:
            for edge in range(box.first_edge, box.end_edge):
                source, mines = graph.source[edge], graph.mines[edge]
                onward = load(probe.node_after[graph.target[edge]]) * each(CHOOSE[box.cells, mines])
                add_to(probe.node_after[source], onward)
                if index < first:
                    other += onward * each(graph.before[source] * mines)
                else:
                    through = convolve(load(probe.node_before[source]), earlier, onward)
                    other += through * each(float(mines))
        _set_risks(probe, part, box.cells, watched, other)
