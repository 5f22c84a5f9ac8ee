"""Eight floats that move as one: a vector register, as a Numba type.

Numba would not vectorise loops this short, and the look-ahead spends its time in them. Each
operation rounds as IEEE 754 says, so results are the same on every processor. A set of lanes is
the bits of an integer. These functions run only in compiled code.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from mstools.compiled.jit import helper, instruction
from mstools.compiled.lowering import field_mark, mark
from mstools.compiled.records import Array, Record, array

LANES = 8
ALL_LANES = (1 << LANES) - 1


class Lanes(Protocol):
    def __add__(self, other: "Lanes") -> "Lanes": ...
    def __sub__(self, other: "Lanes") -> "Lanes": ...
    def __mul__(self, other: "Lanes") -> "Lanes": ...
    def __truediv__(self, other: "Lanes") -> "Lanes": ...


class Stored(Record):
    """Lanes in memory."""

    lane: Array[float] = array(np.float32, LANES)


_MARK = field_mark(types.NestedArray(types.float32, (LANES,)))
_VECTOR, _CHOICE = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(1), LANES)
_TYPE: Any = type("LanesType", (types.Type,), {})("Lanes")
extending.register_model(type(_TYPE))(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _VECTOR)
)


def _constant(*values: float) -> Any:
    return instruction(_TYPE, lambda _: _VECTOR(list(values)))


def _pick(builder: Any, vector: Any, *lanes: int) -> Any:
    """The given lanes of a vector, where lane LANES is a zero."""
    chosen = ir.VectorType(ir.IntType(32), LANES)(list(lanes))
    return builder.shuffle_vector(vector, _VECTOR(None), chosen)


def _splat(builder: Any, value: Any) -> Any:
    convert = builder.sitofp if isinstance(value.type, ir.IntType) else builder.fptrunc
    single = convert(value, ir.FloatType())
    vector = builder.insert_element(_VECTOR(None), single, ir.IntType(32)(0))
    return _pick(builder, vector, *[0] * LANES)


def _load(builder: Any, stored: Any) -> Any:
    return mark(builder.load(builder.bitcast(stored, _VECTOR.as_pointer()), align=4), _MARK)


def _store(builder: Any, stored: Any, vector: Any) -> None:
    mark(builder.store(vector, builder.bitcast(stored, _VECTOR.as_pointer()), align=4), _MARK)


def _above(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


def _where(builder: Any, lanes: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.bitcast(builder.trunc(lanes, ir.IntType(LANES)), _CHOICE), a, b)


def _llvm_function(name: str) -> Any:
    def emit(builder: Any, *vectors: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(vectors))
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), vectors)

    return instruction(_TYPE, emit)


def _extreme(comparison: str) -> Any:
    return instruction(
        _TYPE, lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b)
    )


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
each: Callable[[float], Lanes] = instruction(_TYPE, _splat)
higher: Callable[[Lanes, Lanes], Lanes] = _extreme(">")
lower: Callable[[Lanes, Lanes], Lanes] = _extreme("<")
above: Callable[[Lanes, Lanes], int] = instruction(types.int64, _above)  # the lanes where a > b
where: Callable[[int, Lanes, Lanes], Lanes] = instruction(_TYPE, _where)  # a in some lanes, else b
multiply_add: Callable[[Lanes, Lanes, Lanes], Lanes] = _llvm_function("llvm.fma.v8f32")
_square_root: Callable[[Lanes], Lanes] = _llvm_function("llvm.sqrt.v8f32")
first_lane: Callable[[], Lanes] = _constant(1, *[0] * (LANES - 1))
lane_numbers: Callable[[], Lanes] = _constant(*range(LANES))
shifted_up: Callable[[Lanes], Lanes] = instruction(
    _TYPE, lambda builder, vector: _pick(builder, vector, LANES, *range(LANES - 1))
)


@helper
def add_to(stored: Stored, lanes: Lanes) -> None:
    store(stored, load(stored) + lanes)


@helper
def only(chosen: int, lanes: Lanes) -> Lanes:
    """Some lanes as they are, and zero in the others."""
    return where(chosen, lanes, each(0))


@helper
def sum_of(stored: Stored) -> float:
    summed = 0.0
    for lane in range(LANES):
        summed += stored.lane[lane]
    return summed


@helper
def exponential(lanes: Lanes) -> Lanes:
    """Within five digits from -4 to 4: the series for a sixteenth of it, squared four times."""
    small, power = lanes * each(1 / 16), each(1)
    for term in range(5, 0, -1):
        power = multiply_add(power * small, each(1 / term), each(1))
    for _ in range(4):
        power *= power
    return power


@helper
def logarithm(lanes: Lanes) -> Lanes:
    """Within five digits from 0.0001 to 1: the series for an eighth of it, from three roots."""
    root = _square_root(_square_root(_square_root(lanes)))
    small, series = (root - each(1)) / (root + each(1)), each(0)
    for term in range(15, 0, -2):
        series = multiply_add(series, small * small, each(1 / term))
    return series * small * each(16)


@helper
def convolve(short: Stored, most: int, other: Lanes) -> Lanes:
    """The weights for the sum of two independent counts, the first of which is at most `most`."""
    summed = each(short.lane[0]) * other
    for count in range(1, min(most + 1, LANES)):
        other = shifted_up(other)
        summed = multiply_add(each(short.lane[count]), other, summed)
    return summed
