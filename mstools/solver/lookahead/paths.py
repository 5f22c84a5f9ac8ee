"""The counting of a position, restated as chances for the probes that will walk it many times.

The weights of `Graph` and `Total` need the range of doubles. Here each edge has the chance that a
layout came by it, given that it reaches the edge's target. All such chances lie between 0 and 1,
so single precision will do, and eight of them fit in a register.
"""

import numpy as np

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.solver.logic.graph import CHOOSE
from mstools.solver.logic.prove import Logic
from mstools.solver.logic.total import next_row

MAX_PROBED = 1 << 16  # nodes, or weights of the total: beyond it a probe takes milliseconds
_MAX_STEPS = 4 * MAX_PROBED


class Step(Record):
    """An edge of the graph, or a link from one row of the total to the next."""

    source: int
    target: int
    through: int  # the box that it fills, or the ending of the component that it passes
    mines: int  # in the box
    chance: float


class Paths(Record):
    edges: Array[Step] = array(Step, _MAX_STEPS)
    links: Array[Step] = array(Step, _MAX_STEPS)
    first_edge: Array[int] = array(np.int64, MAX_PROBED + 1)  # of each box, and after the last
    first_link: Array[int] = array(np.int64, MAX_PROBED + 1)  # likewise, of each component
    endings: Array[float] = array(np.float64, MAX_PROBED)  # each last-row weight's chance


@helper
def can_probe(logic: Logic) -> bool:
    graph, total = logic.graph, logic.total
    is_small = max(graph.node_count, total.weight_count) <= MAX_PROBED
    return logic.exact and is_small and max(graph.edge_count, total.link_count) <= _MAX_STEPS


@kernel
def lay_paths(paths: Paths, logic: Logic) -> None:
    """For a position that `can_probe`."""
    _lay_edges(paths, logic)
    _lay_links(paths, logic)
    total = logic.total
    for place in range(total.last_row, total.weight_count):
        paths.endings[place] = total.before[place] * total.after[place] / total.weight


@helper
def _lay_edges(paths: Paths, logic: Logic) -> None:
    graph, count = logic.graph, 0
    for index in range(logic.frontier.box_count):
        box, paths.first_edge[index] = logic.frontier.boxes[index], count
        for edge in range(box.first_edge, box.end_edge):
            step = paths.edges[count]
            step.source, step.target = graph.source[edge], graph.target[edge]
            step.through, step.mines = index, graph.mines[edge]
            ways = graph.before[step.source] * CHOOSE[box.cells, step.mines]
            step.chance = ways / graph.before[step.target]
            count += 1
    paths.first_edge[logic.frontier.box_count] = count


@helper
def _lay_links(paths: Paths, logic: Logic) -> None:
    frontier, total, count = logic.frontier, logic.total, 0
    for index in range(frontier.component_count):
        component, following = frontier.components[index], next_row(total, frontier, index)
        paths.first_link[index] = count
        for ending in range(component.first_ending, component.end_node):
            shift = following - component.row + logic.graph.key[ending] - component.fewest
            for place in range(component.row, following):
                step = paths.links[count]
                step.source, step.target, step.through = place, place + shift, ending
                step.chance = total.before[place] * total.share[ending] / total.before[step.target]
                count += (total.before[place] > 0.0) & (total.after[step.target] > 0.0)
    paths.first_link[frontier.component_count] = count
