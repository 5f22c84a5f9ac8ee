"""Sets as the bits of an integer."""

from collections.abc import Callable

from llvmlite import ir
from numba import types

from mstools.compiled.jit import helper, instruction

count_bits: Callable[[int], int] = instruction(types.int64, lambda builder, a: builder.ctpop(a))
# The position of the lowest set bit, or 64 if there is none.
lowest_bit: Callable[[int], int] = instruction(
    types.int64, lambda builder, bits: builder.cttz(bits, ir.IntType(1)(0))
)


@helper
def split_lowest(bits: int) -> tuple[int, int]:
    """The position of the lowest set bit, and the other bits."""
    return lowest_bit(bits), bits & (bits - 1)
