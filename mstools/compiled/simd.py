"""Eight floats that move as one: a vector register, as a Numba type.

Lane v holds a weight for "v mines". Numba would not vectorise loops this short, and the
look-ahead spends its time in them. These functions run only in compiled code.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import extending, types

from mstools.compiled.jit import helper, instruction
from mstools.compiled.lowering import field_mark, mark
from mstools.compiled.records import Array, Record, array

LANES = 8


class Lanes(Protocol):
    def __add__(self, other: "Lanes") -> "Lanes": ...
    def __sub__(self, other: "Lanes") -> "Lanes": ...
    def __mul__(self, other: "Lanes") -> "Lanes": ...
    def __truediv__(self, other: "Lanes") -> "Lanes": ...


class Stored(Record):
    """Lanes in memory."""

    lane: Array[float] = array(np.float64, LANES)


_MARK = field_mark(types.NestedArray(types.float64, (LANES,)))
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_TYPE: Any = type("LanesType", (types.Type,), {})("Lanes")
extending.register_model(type(_TYPE))(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _VECTOR)
)


def _constant(*values: float) -> Any:
    return instruction(_TYPE, lambda _: ir.Constant(_VECTOR, list(values)))


def _pick(builder: Any, vector: Any, *lanes: int) -> Any:
    """The given lanes of a vector, where lane LANES is a zero."""
    chosen = ir.Constant(ir.VectorType(ir.IntType(32), LANES), list(lanes))
    return builder.shuffle_vector(vector, ir.Constant(_VECTOR, None), chosen)


def _splat(builder: Any, value: Any) -> Any:
    vector = builder.insert_element(ir.Constant(_VECTOR, None), value, ir.IntType(32)(0))
    return _pick(builder, vector, *[0] * LANES)


def _positive_part(builder: Any, vector: Any) -> Any:
    zeros = ir.Constant(_VECTOR, None)
    return builder.select(builder.fcmp_ordered(">", vector, zeros), vector, zeros)


def _load(builder: Any, stored: Any) -> Any:
    return mark(builder.load(builder.bitcast(stored, _VECTOR.as_pointer()), align=8), _MARK)


def _store(builder: Any, stored: Any, vector: Any) -> None:
    mark(builder.store(vector, builder.bitcast(stored, _VECTOR.as_pointer()), align=8), _MARK)


def _define_operator(python_operator: Any, llvm_name: str) -> None:
    extending.type_callable(python_operator)(lambda _: lambda a, b: a if a == b == _TYPE else None)
    extending.lower_builtin(python_operator, _TYPE, _TYPE)(
        lambda context, builder, signature, values: getattr(builder, llvm_name)(*values)
    )


for _name in ("add", "sub", "mul"):
    _define_operator(getattr(operator, _name), f"f{_name}")
    _define_operator(getattr(operator, f"i{_name}"), f"f{_name}")
_define_operator(operator.truediv, "fdiv")

load: Callable[[Stored], Lanes] = instruction(_TYPE, _load)
store: Callable[[Stored, Lanes], None] = instruction(types.none, _store)
each: Callable[[float], Lanes] = instruction(_TYPE, _splat)  # takes floats only
positive_part: Callable[[Lanes], Lanes] = instruction(_TYPE, _positive_part)
no_mines: Callable[[], Lanes] = _constant(1, *[0] * (LANES - 1))
lane_numbers: Callable[[], Lanes] = _constant(*range(LANES))
one_more: Callable[[Lanes], Lanes] = instruction(
    _TYPE, lambda builder, vector: _pick(builder, vector, LANES, *range(LANES - 1))
)
_one_fewer = instruction(_TYPE, lambda builder, v: _pick(builder, v, *range(1, LANES + 1)))
_first = instruction(_TYPE, lambda builder, v: _pick(builder, v, *[0] * LANES))


@helper
def add_to(stored: Stored, lanes: Lanes) -> None:
    store(stored, load(stored) + lanes)


@helper
def convolve(short: Lanes, most: int, other: Lanes) -> Lanes:
    """The weights for the sum of two independent counts, the first of which is at most `most`."""
    summed: Lanes = _first(short) * other
    for _ in range(most):
        short, other = _one_fewer(short), one_more(other)
        summed += _first(short) * other
    return summed
