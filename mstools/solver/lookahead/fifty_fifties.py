"""50/50s that are there already, or may be on their way.

Two layouts are *twins* if they differ by a swap within a small *shape*, and every cell that
could tell them apart, the shape's *guards*, is a mine. Only one of two twins can be won. That
loss is due whenever the shape is played, so a click in it is safer than its risk suggests.

    G . . G      G . . . G
    G a b G      .  a b  .      a and b swap; the G are the guards
    G . . G      .  b a  .
                 G . . . G

A chain is a third kind of shape. The idea and the shapes are David Hill's.
"""

import numpy as np

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.compiled.simd import Lanes, each
from mstools.engine.grid import NO_CELL, cell_at, index_of
from mstools.solver.logic.facts import MINE, OFF_BOARD, UNKNOWN, Facts
from mstools.solver.logic.prove import Logic, risk
from mstools.solver.lookahead.chains import Chain, has_cell, only_guard, trace_chain
from mstools.solver.lookahead.outcomes import risks_after
from mstools.solver.lookahead.probe import Probe, clear, unmark_all, watch, weigh_counts
from mstools.solver.safest import TOLERANCE

ACROSS, DOWN, SQUARE, CHAIN = range(4)
# (row, col) from the shape's top left cell; members alternate between the two sides of the swap.
_MEMBER_COUNT = np.array([2, 2, 4])
_MEMBERS = np.array(
    [
        [(0, 0), (0, 1), (0, 0), (0, 0)],
        [(0, 0), (1, 0), (0, 0), (0, 0)],
        [(0, 0), (0, 1), (1, 1), (1, 0)],
    ]
)
_GUARD_COUNT = np.array([6, 6, 4])
_GUARDS = np.array(
    [
        [(-1, -1), (1, 2), (1, -1), (-1, 2), (0, -1), (0, 2)],
        [(-1, -1), (2, 1), (-1, 1), (2, -1), (-1, 0), (2, 0)],
        [(-1, -1), (2, 2), (-1, 2), (2, -1), (0, 0), (0, 0)],
    ]
)
_CANCELLED = 99  # in place of a count of guards
_MOST_PENDING = 3  # with more guards still unknown, twins are too unlikely to matter
_LIKELY = 0.025
_MAX_SHAPES = 64


class Shape(Record):
    kind: int
    corner: int
    guard: int  # the one that is not yet known to be a mine, or NO_CELL
    chance: float  # of each twin
    members: Chain


class Threats(Record):
    """The shapes that are at most one mine away from a 50/50."""

    count: int
    shapes: Array[Shape] = array(Shape, _MAX_SHAPES)


@helper
def _member_count(kind: int) -> int:
    return int(_MEMBER_COUNT[kind])


@helper
def _member(facts: Facts, kind: int, corner: int, index: int) -> int:
    return int(corner + _MEMBERS[kind, index, 0] * facts.grid.stride + _MEMBERS[kind, index, 1])


@helper
def _guard(facts: Facts, kind: int, corner: int, index: int) -> int:
    return int(corner + _GUARDS[kind, index, 0] * facts.grid.stride + _GUARDS[kind, index, 1])


@helper
def _pending_guards(facts: Facts, kind: int, corner: int, most: int) -> int:
    """How many guards are unknown; _CANCELLED if over `most`, or if the shape cannot be one."""
    for index in range(_member_count(kind)):
        if facts.state[_member(facts, kind, corner, index)] != UNKNOWN:
            return _CANCELLED
    pending = 0
    for index in range(_GUARD_COUNT[kind]):
        state = facts.state[_guard(facts, kind, corner, index)]
        pending += state == UNKNOWN
        if pending > most or not state & (UNKNOWN | MINE | OFF_BOARD):
            return _CANCELLED
    return pending


@helper
def _twin_chance(probe: Probe, logic: Logic, kind: int, corner: int) -> float:
    """The chance that the guards and one side of the shape are mines, and the other side free."""
    facts, mines = logic.facts, _member_count(kind) // 2
    unmark_all(probe)
    for index in range(0, _member_count(kind), 2):
        watch(probe, logic, _member(facts, kind, corner, index))
        clear(probe, logic, _member(facts, kind, corner, index + 1))
    for index in range(_GUARD_COUNT[kind]):
        guard = _guard(facts, kind, corner, index)
        if facts.state[guard] == UNKNOWN:
            watch(probe, logic, guard)
            mines += 1
    weigh_counts(probe, logic)
    return probe.chances.lane[mines]


@kernel
def find_threats(threats: Threats, probe: Probe, logic: Logic, chains: bool) -> None:
    facts = logic.facts
    threats.count = 0
    for corner in range(facts.grid.extent):
        if facts.state[corner] != UNKNOWN or _is_in_the_open(facts, corner):
            continue
        before = threats.count
        for kind in range(CHAIN + 1):
            shape = threats.shapes[threats.count]
            if kind != CHAIN:
                threats.count += _read_shape(shape, probe, logic, kind, corner)
            elif chains and threats.count == before:  # a pair or a square is a chain too
                threats.count += _read_chain(shape, logic, corner)
            if threats.count == _MAX_SHAPES:
                return


@helper
def _read_shape(shape: Shape, probe: Probe, logic: Logic, kind: int, corner: int) -> bool:
    """Fill in the shape of a kind at a corner, and say whether it is a threat."""
    facts = logic.facts
    if _pending_guards(facts, kind, corner, 1) == _CANCELLED:
        return False
    shape.kind, shape.corner, shape.guard = kind, corner, NO_CELL
    shape.chance = _twin_chance(probe, logic, kind, corner)
    shape.members.length = _member_count(kind)
    for index in range(_member_count(kind)):
        shape.members.cells[index] = _member(facts, kind, corner, index)
    for index in range(_GUARD_COUNT[kind]):
        if facts.state[_guard(facts, kind, corner, index)] == UNKNOWN:
            shape.guard = _guard(facts, kind, corner, index)
    return shape.chance > _LIKELY


@helper
def _read_chain(shape: Shape, logic: Logic, first: int) -> bool:
    """Says whether a chain that is a threat starts at the cell."""
    is_even = abs(risk(logic, first) - 0.5) < TOLERANCE
    if not (is_even and trace_chain(shape.members, logic.facts, first)):
        return False
    is_threat, shape.guard = only_guard(shape.members, logic.facts)
    shape.kind, shape.corner = CHAIN, first
    shape.chance = 0.5 if shape.guard == NO_CELL else risk(logic, shape.guard) / 2
    return is_threat and shape.chance > _LIKELY


@helper
def _is_in_the_open(facts: Facts, corner: int) -> bool:
    """A quick way to see, for most cells, that each shape has two unknown guards."""
    above, below = corner - facts.grid.stride, corner + facts.grid.stride
    state = facts.state
    return state[above - 1] & state[above] & state[below - 1] & state[above + 2] == UNKNOWN


@helper
def influence(threats: Threats, probe: Probe, logic: Logic, cell: int) -> float:
    """How much of the cell's risk would have to be paid later anyway."""
    facts, due = logic.facts, 0.0
    for index in range(threats.count):
        shape = threats.shapes[index]
        if shape.guard == cell or (shape.kind == CHAIN and has_cell(shape.members, cell)):
            due += shape.chance
    for kind in range(SQUARE + 1):
        likeliest = 0.0
        for index in range(_member_count(kind)):
            corner = cell - _member(facts, kind, 0, index)
            if _pending_guards(facts, kind, corner, _MOST_PENDING) != _CANCELLED:
                likeliest = max(likeliest, _twin_chance(probe, logic, kind, corner))
        due += likeliest
    return min(due, risk(logic, cell), 1 - risk(logic, cell))


@helper
def fifty_fifties_near(probe: Probe, logic: Logic, clicked: int) -> Lanes:
    """A rough measure of the 50/50s beside a click that was just tried, after each outcome."""
    grid, measure = logic.facts.grid, each(0.0)
    row, col = cell_at(grid, clicked)
    for kind in range(SQUARE + 1):
        height, width = 1 + (kind != ACROSS), 1 + (kind != DOWN)
        for top in range(max(row - height, 0), min(row + 2, grid.rows)):
            for left in range(max(col - width, 0), min(col + 2, grid.cols)):
                corner = index_of(grid, top, left)
                if _pending_guards(logic.facts, kind, corner, _MOST_PENDING + 1) != _CANCELLED:
                    measure += _rough_twins(probe, logic, clicked, kind, corner)
    return measure


@helper
def threats_after(threats: Threats, probe: Probe, logic: Logic, clicked: int) -> Lanes:
    """The same measure of the threats, wherever they are."""
    measure = each(0.0)
    for index in range(threats.count):
        shape = threats.shapes[index]
        if shape.kind == CHAIN:
            measure += _rough_chain(probe, logic, clicked, shape)
        else:
            measure += _rough_twins(probe, logic, clicked, shape.kind, shape.corner)
    return measure


@helper
def _rough_chain(probe: Probe, logic: Logic, clicked: int, shape: Shape) -> Lanes:
    risks = risks_after(probe, logic, clicked, shape.corner)
    evenness = each(4.0) * risks * (each(1.0) - risks)
    if shape.guard == NO_CELL:
        return evenness * evenness
    return evenness * evenness * risks_after(probe, logic, clicked, shape.guard)


@helper
def _rough_twins(probe: Probe, logic: Logic, clicked: int, kind: int, corner: int) -> Lanes:
    """A shape's measure, as if cells were independent: 1 for even members and mined guards."""
    measure = each(1.0)
    for index in range(_member_count(kind)):
        risks = risks_after(probe, logic, clicked, _member(logic.facts, kind, corner, index))
        measure *= each(4.0) * risks * (each(1.0) - risks)
    for index in range(_GUARD_COUNT[kind]):
        guard = _guard(logic.facts, kind, corner, index)
        if logic.facts.state[guard] == UNKNOWN:
            measure *= risks_after(probe, logic, clicked, guard)
    return measure
