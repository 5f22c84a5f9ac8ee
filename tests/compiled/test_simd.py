"""The vector operations, against NumPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mstools.compiled import simd
from mstools.compiled.jit import kernel
from mstools.compiled.records import layout
from mstools.compiled.simd import LANES, Stored, each, load, store


def vectors(least, most):
    return st.lists(st.integers(least, most), min_size=LANES, max_size=LANES).map(np.float32)


@kernel
def every_operation(slots, most):
    a, b = load(slots[0]), load(slots[1])
    results = (
        a + b,
        a - b,
        a * b,
        a / each(4),
        simd.higher(a, b),
        simd.lower(a, each(0.5)),
        simd.where(simd.above(a, b), a, b * b),
        simd.only(0b101, a),
        simd.multiply_add(a, b, a),
        simd.shifted_up(a),
        simd.first_lane(),
        simd.lane_numbers(),
        simd.convolve(slots[0], most, b),
    )
    for index in range(len(results)):
        store(slots[2 + index], results[index])
    simd.add_to(slots[1], a)
    return simd.sum_of(slots[0])


@kernel
def functions(slots):
    store(slots[0], simd.exponential(load(slots[0])))
    store(slots[1], simd.logarithm(load(slots[1])))


@given(vectors(-99, 99), vectors(-99, 99), st.integers(0, LANES))
def test_each_operation_is_numpys(a, b, most):
    slots = np.zeros(15, layout(Stored))
    slots["lane"][:2] = a, b
    assert every_operation(slots, most) == a.sum()
    expected = [
        *(a, a + b, a + b, a - b, a * b, a / 4, np.maximum(a, b), np.minimum(a, 0.5)),
        *(np.where(a > b, a, b * b), a * [1, 0, 1, 0, 0, 0, 0, 0], a * b + a, [0, *a[:-1]]),
        *(np.eye(LANES)[0], range(LANES), np.convolve(a[: most + 1], b)[:LANES]),
    ]
    assert slots["lane"].tolist() == np.array(expected).tolist()


@given(vectors(-400, 400), vectors(1, 10_000))
def test_the_exponential_and_the_logarithm_have_five_digits(powers, chances):
    slots = np.zeros(2, layout(Stored))
    slots["lane"] = powers / 100, chances / 10_000
    functions(slots)
    np.testing.assert_allclose(slots["lane"][0], np.exp(powers / 100), rtol=2e-5)
    np.testing.assert_allclose(slots["lane"][1], np.log(chances / 10_000), atol=1e-4)
