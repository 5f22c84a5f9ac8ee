"""Every layout of a small part of the board, listed by walking the counting graph."""

import math

import numpy as np

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.solver.logic.facts import UNKNOWN
from mstools.solver.logic.frontier import Component, is_traced, member
from mstools.solver.logic.prove import Logic
from mstools.solver.logic.total import mines_outside, next_row
from mstools.solver.strategies import MAX_LAYOUTS

MAX_UNKNOWN = 62  # a layout is one word, with a bit to spare for stepping through subsets
_CAPACITY = 4 * MAX_LAYOUTS  # two generations, with space for starts that the total rules out


class Partial(Record):
    mines: int  # a bit for each cell
    node: int
    extra: int  # mines in the finished components, beyond their fewest


class Layouts(Record):
    first: int  # the list is partials[first:end]; it grows into the other half of the array
    end: int
    cell_count: int
    cells: Array[int] = array(np.int64, MAX_UNKNOWN)
    partials: Array[Partial] = array(Partial, 2 * _CAPACITY)


@helper
def has_few_layouts(logic: Logic, most: int) -> bool:
    """Whether the whole board is small enough to list, and has at most so many layouts."""
    is_small = logic.exact and logic.facts.unknown <= MAX_UNKNOWN
    return is_small and logic.total.log_layouts < math.log(most + 0.5)


@helper
def bit_of(layouts: Layouts, cell: int) -> int:
    """The bit of a cell, which must be among those listed."""
    bit = 0
    while layouts.cells[bit] != cell:
        bit += 1
    return bit


@kernel
def list_board(layouts: Layouts, logic: Logic) -> bool:
    """List the layouts of all unknown cells. Returns False if there is no room."""
    frontier, total, facts = logic.frontier, logic.total, logic.facts
    _start(layouts)
    for index in range(frontier.component_count):
        if not _add_component(layouts, logic, frontier.components[index]):
            return False
        row, kept = next_row(total, frontier, index), layouts.first
        for place in range(layouts.first, layouts.end):
            partial, keep = layouts.partials[place], layouts.partials[kept]
            keep.mines, keep.extra = partial.mines, partial.extra
            kept += total.after[row + partial.extra] > 0.0
        layouts.end = kept
    first, end = _next_generation(layouts)
    for place in range(first, end):
        partial = layouts.partials[place]
        if not _add_subsets(
            layouts, partial, 0, total.outside, mines_outside(total, partial.extra)
        ):
            return False
    for cell in range(facts.grid.extent):
        if facts.state[cell] == UNKNOWN and not is_traced(frontier, cell):
            _add_cell(layouts, cell)
    return True


@helper
def list_component(layouts: Layouts, logic: Logic, component: Component) -> bool:
    _start(layouts)
    return _add_component(layouts, logic, component)


@helper
def _start(layouts: Layouts) -> None:
    layouts.first, layouts.end, layouts.cell_count = 0, 1, 0
    layouts.partials[0].mines = layouts.partials[0].extra = 0


@helper
def _add_cell(layouts: Layouts, cell: int) -> None:
    layouts.cells[layouts.cell_count] = cell
    layouts.cell_count += 1


@helper
def _next_generation(layouts: Layouts) -> tuple[int, int]:
    """Empty the list, and return where its old entries are."""
    first, end = layouts.first, layouts.end
    layouts.first = layouts.end = _CAPACITY - first
    return first, end


@helper
def _add_component(layouts: Layouts, logic: Logic, component: Component) -> bool:
    graph = logic.graph
    for place in range(layouts.first, layouts.end):
        layouts.partials[place].node = component.root
    for index in range(component.first_box, component.end_box):
        box = logic.frontier.boxes[index]
        first, end = _next_generation(layouts)
        for edge in range(box.first_edge, box.end_edge):
            source, target, mines = graph.source[edge], graph.target[edge], graph.mines[edge]
            for place in range(first, end):
                partial = layouts.partials[place]
                if partial.node == source and not _add_subsets(
                    layouts, partial, target, box.cells, mines
                ):
                    return False
        for place in range(box.cells):
            _add_cell(layouts, member(logic.frontier, box, place))
    for place in range(layouts.first, layouts.end):
        partial = layouts.partials[place]
        partial.extra += graph.key[partial.node] - component.fewest
    return True


@helper
def _add_subsets(layouts: Layouts, partial: Partial, node: int, cells: int, mines: int) -> bool:
    """Extend a partial layout by each way to put some mines on the next cells."""
    subset = (1 << mines) - 1
    while subset < 1 << cells:
        if layouts.end == layouts.first + _CAPACITY:
            return False
        longer = layouts.partials[layouts.end]
        longer.mines = partial.mines | subset << layouts.cell_count
        longer.node, longer.extra = node, partial.extra
        layouts.end += 1
        if subset == 0:
            break
        lowest = subset & -subset  # Gosper's step to the next number with as many bits
        subset = subset + lowest | (subset ^ subset + lowest) // lowest >> 2
    return True
