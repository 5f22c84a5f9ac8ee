"""The cells near a centre as the bits of one word, so that nearby sets compare in one step.

The window is 7 x 7, eight bits a row: room for the neighbours of any cell within two steps.
"""

import numpy as np

from mstools.compiled.jit import helper

ROW_BITS = 8
CENTRE = 3 * ROW_BITS + 3

_NEIGHBOURS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
BIT_STEPS = np.array([down * ROW_BITS + right for down, right in _NEIGHBOURS])
_AT_CORNER = np.array(
    [
        sum(1 << (ROW_BITS + 1 + step) for bit, step in enumerate(BIT_STEPS) if chosen >> bit & 1)
        for chosen in range(256)
    ]
)


@helper
def spread(directions: int, bit: int) -> int:
    """Some neighbours, given as one bit a direction, of the cell at a bit of the window."""
    return int(_AT_CORNER[directions] << (bit - ROW_BITS - 1))


@helper
def cell_of_bit(centre: int, stride: int, bit: int) -> int:
    down = bit // ROW_BITS - CENTRE // ROW_BITS
    return centre + down * stride + bit % ROW_BITS - CENTRE % ROW_BITS
