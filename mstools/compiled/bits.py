"""Sets as the bits of an integer."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from mstools.compiled.jit import helper, instruction

count_bits: Callable[[int], int] = instruction(types.int64, lambda builder, a: builder.ctpop(a))
# The position of the lowest set bit, or 64 if there is none.
lowest_bit: Callable[[int], int] = instruction(
    types.int64, lambda builder, bits: builder.cttz(bits, ir.IntType(1)(0))
)


def _high_product(builder: Any, a: Any, b: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(a, wide), builder.zext(b, wide))
    return builder.trunc(builder.lshr(product, wide(64)), a.type)


# The upper 64 bits of the product of two words, taken as unsigned.
high_product: Callable[[int, int], int] = instruction(types.int64, _high_product)


@helper
def split_lowest(bits: int) -> tuple[int, int]:
    """The position of the lowest set bit, and the other bits."""
    return lowest_bit(bits), bits & (bits - 1)
