import json

import numpy as np
import pytest
from hypothesis import given

from mstools import InputError, Position, Rules, analyze, generate, probabilities
from mstools.model.cells import neighbour_counts
from tests import oracle

ONE_TWO_ONE = Position.from_text("3 5 2\n.....\n11211\n00000").cells


@given(oracle.positions())
def test_a_position_and_its_mirror_image_match_brute_force(position):
    truth = oracle.probabilities(position).astype(float)
    found = probabilities([position.cells, position.cells[::-1]], position.mines)
    assert found == pytest.approx(np.array([truth, truth[::-1]]), abs=1e-12)


def test_reference_probabilities(shared_data):
    lines = (shared_data / "probabilities.jsonl").read_text().splitlines()
    cases = [
        (Position.from_text(c["position"]), c["probabilities"]) for c in map(json.loads, lines)
    ]
    for shape in {position.cells.shape for position, _ in cases}:
        positions, truth = zip(*(c for c in cases if c[0].cells.shape == shape), strict=True)
        found = probabilities([p.cells for p in positions], [p.mines for p in positions])
        assert np.abs(found - truth).max() < 1e-9


def test_an_impossible_position_is_named_and_spoils_no_other():
    clashing = ONE_TWO_ONE.copy()
    clashing[1, 0] = 3
    cells, totals = [ONE_TWO_ONE, clashing, ONE_TWO_ONE, ONE_TWO_ONE], [2, 2, 3, 2]
    found, status = probabilities(cells, totals, return_status=True)
    assert status.tolist() == ["exact", "impossible", "impossible", "exact"]
    assert np.isnan(found[1:3]).all()
    assert found[0, 0].tolist() == found[3, 0].tolist() == [0, 1, 0, 1, 0]
    with pytest.warns(RuntimeWarning, match=r"in 2 positions \(1 and 2\) no layout"):
        probabilities(cells, totals)


def test_an_estimate_is_named():
    mined = generate(Rules(100, 100, 3000), 1).mined
    hidden = mined | (np.random.default_rng(0).random(mined.shape) > 0.3)
    tangled = np.where(hidden, Position.HIDDEN, neighbour_counts(mined))
    cells = [np.full_like(tangled, Position.HIDDEN), tangled]
    assert probabilities(cells, 3000, return_status=True)[1].tolist() == ["exact", "estimated"]
    with pytest.warns(RuntimeWarning, match=r"in 1 position \(1\) .* estimates"):
        probabilities(cells, 3000)


def test_flags_are_not_believed():
    flagged = np.where(ONE_TWO_ONE == Position.HIDDEN, Position.FLAGGED, ONE_TWO_ONE)
    assert probabilities([flagged], 2)[0, 0].tolist() == [0, 1, 0, 1, 0]


def test_a_batch_of_several_tasks_keeps_its_order():
    totals = np.arange(7) * 1000
    found = probabilities(np.full((7, 600, 600), Position.HIDDEN), totals, jobs=2)
    assert found.sum(axis=(1, 2)) == pytest.approx(totals)


@pytest.mark.parametrize("jobs", [None, 2])
def test_an_empty_batch(jobs):
    assert probabilities(np.empty((0, 3, 5), int), 2, jobs=jobs).shape == (0, 3, 5)


@pytest.mark.parametrize("kind", [np.uint8, np.int64, ">i4"])
def test_any_integers_in_any_order_of_memory(kind):
    cells = np.asfortranarray([ONE_TWO_ONE] * 2, kind)
    assert (probabilities(cells, np.array(2)) == analyze(Position(cells[0], 2)).probabilities).all()


@pytest.mark.parametrize(
    ("cells", "mines", "cause"),
    [
        (ONE_TWO_ONE, 2, r"not \(3, 5\): for one position"),
        (ONE_TWO_ONE[None, None], 2, r"not \(1, 1, 3, 5\)"),
        ([ONE_TWO_ONE, ONE_TWO_ONE[:2]], 2, "differ in length"),
        (np.empty((1, 0, 5), int), 0, "rows must be at least 1"),
        ([ONE_TWO_ONE * 1.0], 2, "not of the type float64"),
        ([ONE_TWO_ONE > 0], 2, "not of the type bool"),
        ([ONE_TWO_ONE, ONE_TWO_ONE - 1], 2, r"the one at \(1, 2, 0\) is -1"),
        ([ONE_TWO_ONE.astype(int) + 256], 2, r"the one at \(0, 0, 0\) is 265"),
        ([ONE_TWO_ONE], 2.0, "mines must be a whole number, not 2.0"),
        ([ONE_TWO_ONE], None, "mines must be a whole number, not None"),
        ([ONE_TWO_ONE], [2.0], "mines must be whole numbers"),
        ([ONE_TWO_ONE], 16, "mines must be at most 15"),
        ([ONE_TWO_ONE] * 2, [2, -1], "position 1: mines must be at least 0"),
        ([ONE_TWO_ONE], [2, 2], "one for each of 1 position"),
    ],
)
def test_bad_input_is_blamed_on_its_cause(cells, mines, cause):
    with pytest.raises(InputError, match=cause):
        probabilities(cells, mines)


def test_a_position_of_floats_is_blamed_on_their_type():
    with pytest.raises(InputError, match="not of the type float32: convert"):
        Position(ONE_TWO_ONE.astype(np.float32), 2)
