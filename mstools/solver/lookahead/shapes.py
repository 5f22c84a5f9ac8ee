"""The pairs and squares of cells that could become a 50/50, found many at a time.

    G . . G      G . . . G
    G a b G      .  a b  .      a and b swap; the G are the guards
    G . . G      .  b a  .
                 G . . . G

A guard is *pending* while it is unknown, and cancels the shape once it is known to be free.
"""

import numpy as np

from mstools.compiled.jit import helper, inlined
from mstools.solver.logic.facts import CLEAR, CLUE, UNKNOWN, Facts
from mstools.solver.logic.outside import OWN_BITS, states_at
from mstools.solver.logic.window import RADIUS, ROW_BITS, window_of

ACROSS, DOWN, SQUARE, CHAIN = range(4)
# (row, col) from the shape's top left cell; members alternate between the two sides of the swap.
MEMBER_COUNT = np.array([2, 2, 4])
_MEMBERS = np.array(
    [
        [(0, 0), (0, 1), (0, 0), (0, 0)],
        [(0, 0), (1, 0), (0, 0), (0, 0)],
        [(0, 0), (0, 1), (1, 1), (1, 0)],
    ]
)
GUARD_COUNT = np.array([6, 6, 4])
_GUARDS = np.array(
    [
        [(-1, -1), (1, 2), (1, -1), (-1, 2), (0, -1), (0, 2)],
        [(-1, -1), (2, 1), (-1, 1), (2, -1), (-1, 0), (2, 0)],
        [(-1, -1), (2, 2), (-1, 2), (2, -1), (0, 0), (0, 0)],
    ]
)

Rows = tuple[int, int, int, int]  # cells as bits, from the row above a shape to two below its top
ByKind = tuple[int, int, int]


@helper
def member_of(facts: Facts, kind: int, corner: int, index: int) -> int:
    return int(corner + _MEMBERS[kind, index, 0] * facts.grid.stride + _MEMBERS[kind, index, 1])


@helper
def guard_of(facts: Facts, kind: int, corner: int, index: int) -> int:
    return int(corner + _GUARDS[kind, index, 0] * facts.grid.stride + _GUARDS[kind, index, 1])


@helper
def shapes_in_strip(facts: Facts, first: int, most_pending: int) -> ByKind:
    """The top left cells of the shapes of each kind, as bits of the strip that begins at a cell."""
    unknown, free = _strip_rows(facts, first, UNKNOWN), _strip_rows(facts, first, CLUE | CLEAR)
    across, down, square = _corners(unknown, free, most_pending)
    return across & OWN_BITS, down & OWN_BITS, square & OWN_BITS


@inlined
def shapes_near(facts: Facts, cell: int, most_pending: int) -> ByKind:
    """The same as bits of the window on a cell. Only those that lie within the window are right."""
    unknown = window_of(facts, cell, UNKNOWN, RADIUS)
    free = window_of(facts, cell, CLUE, RADIUS) | window_of(facts, cell, CLEAR, RADIUS)
    return _corners(_window_rows(unknown), _window_rows(free), most_pending)


@helper
def _strip_rows(facts: Facts, first: int, states: int) -> Rows:
    return (
        states_at(facts, first, -1, states),
        states_at(facts, first, 0, states),
        states_at(facts, first, 1, states),
        states_at(facts, first, 2, states),
    )


@helper
def _window_rows(window: int) -> Rows:
    return window << ROW_BITS, window, window >> ROW_BITS, window >> 2 * ROW_BITS


@inlined
def _corners(unknown: Rows, free: Rows, most_pending: int) -> ByKind:
    return (
        _corners_of(ACROSS, unknown, free, most_pending),
        _corners_of(DOWN, unknown, free, most_pending),
        _corners_of(SQUARE, unknown, free, most_pending),
    )


@inlined
def _corners_of(kind: int, unknown: Rows, free: Rows, most_pending: int) -> int:
    """Where along a row a shape fits, with at most 1, 3 or 4 of its guards still unknown."""
    corners, ones, twos, fours = -1, 0, 0, 0  # the binary digits of each count of pending guards
    for index in range(MEMBER_COUNT[kind]):
        corners &= _seen_from_corner(unknown, _MEMBERS[kind, index, 0], _MEMBERS[kind, index, 1])
    for index in range(GUARD_COUNT[kind]):
        down, right = _GUARDS[kind, index, 0], _GUARDS[kind, index, 1]
        corners &= ~_seen_from_corner(free, down, right)
        carry = _seen_from_corner(unknown, down, right)
        ones, carry = ones ^ carry, ones & carry
        twos, fours = twos ^ carry, fours | twos & carry
    too_many = fours & (ones | twos) if most_pending == 4 else fours | twos * (most_pending == 1)
    return corners & ~too_many


@inlined
def _seen_from_corner(rows: Rows, down: int, right: int) -> int:
    return rows[down + 1] >> right if right >= 0 else rows[down + 1] << 1
