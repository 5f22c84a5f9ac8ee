"""The vector operations, against NumPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mstools.compiled.jit import kernel
from mstools.compiled.records import layout
from mstools.compiled.simd import (
    LANES,
    Stored,
    add_to,
    convolve,
    each,
    lane_numbers,
    load,
    no_mines,
    one_more,
    positive_part,
    store,
)

vectors = st.lists(st.integers(-99, 99), min_size=LANES, max_size=LANES).map(np.float64)


@kernel
def every_operation(slots, most):
    a, b = load(slots[0]), load(slots[1])
    store(slots[2], a + b)
    store(slots[3], a - b)
    store(slots[4], a * b)
    store(slots[5], a / each(4.0))
    store(slots[6], positive_part(a))
    store(slots[7], one_more(a))
    store(slots[8], no_mines())
    store(slots[9], lane_numbers())
    store(slots[10], convolve(a, most, b))
    add_to(slots[1], a)


@given(vectors, vectors, st.integers(0, LANES - 1))
def test_each_operation_is_numpys(a, b, most):
    slots = np.zeros(11, layout(Stored))
    slots["lane"][:2] = a, b
    every_operation(slots, most)
    plain = [a, a + b, a + b, a - b, a * b, a / 4, a.clip(0), [0, *a[:-1]], np.eye(LANES)[0]]
    expected = [*plain, range(LANES), np.convolve(a[: most + 1], b)[:LANES]]
    assert slots["lane"].tolist() == np.array(expected).tolist()
