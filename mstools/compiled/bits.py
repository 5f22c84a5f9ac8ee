"""Sets as the bits of an integer."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import overload

from mstools.compiled.jit import helper


@helper
def count_bits(bits: int) -> int:
    count = 0
    while bits:  # the compiler knows this loop, and makes it one instruction
        bits &= bits - 1
        count += 1
    return count


def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit, of which there must be one."""
    return (bits & -bits).bit_length() - 1


@overload(lowest_bit)
def _lowest_bit(bits):  # type: ignore[no-untyped-def]  # Numba matches it against the lambda
    return lambda bits: trailing_zeros(np.int64(bits))  # type: ignore[call-arg]


@helper
def split_lowest(bits: int) -> tuple[int, int]:
    """The position of the lowest set bit, and the other bits."""
    return lowest_bit(bits), bits & (bits - 1)
