"""A probe's two passes over the paths: forward for the chances, and backward for the risks.

Lane v of a node's `before` is the chance of v watched mines, and of free cleared cells, among
the boxes before it, given that a layout passes it. Its `after` is the chance that a layout passes
it, and has the same among the boxes after it and in all the other components.
"""

from mstools.compiled.bits import count_bits
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array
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
from mstools.solver.logic.frontier import Component
from mstools.solver.logic.prove import Logic
from mstools.solver.logic.total import mines_outside, next_row
from mstools.solver.lookahead.probe import (
    OUTSIDE_SLOT,
    Part,
    Probe,
    part_at,
    part_of,
    slot_of,
    unmarked,
)

_NEGLIGIBLE = 1e-30  # a chance whose inverse would be out of range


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


@helper
def _list_draws(probe: Probe, part: Part) -> None:
    for mines in range(part.cells + 1):
        store(probe.draws[mines], _draw(probe, part, mines))


@helper
def _fill(vectors: Array[Stored], first: int, end: int, lanes: Lanes) -> None:
    for index in range(first, end):
        store(vectors[index], lanes)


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
        part = part_of(probe, box)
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
        earlier += part_of(probe, probe.boxes[index]).watched
    _weigh_outside(probe, logic, earlier)
    marked = probe.box_count
    for index in range(frontier.component_count - 1, -1, -1):
        component, first_marked, watched = frontier.components[index], marked, 0
        while first_marked and probe.boxes[first_marked - 1] >= component.first_box:
            first_marked -= 1
            watched += part_of(probe, probe.boxes[first_marked]).watched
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
            watched, end_box = watched - part_of(probe, box).watched, box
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
    paths, part, watched, others = probe.paths, part_of(probe, box), each(0), each(0)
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
