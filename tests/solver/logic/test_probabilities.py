import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mstools import ImpossiblePositionError, Position, Rules, analyze, generate
from tests import oracle


@settings(max_examples=400)
@given(oracle.positions())
def test_probabilities_and_certainty_match_brute_force(position):
    analysis, truth = analyze(position), oracle.probabilities(position)
    assert analysis.exact
    assert analysis.probabilities == pytest.approx(truth.astype(float), abs=1e-12)
    assert analysis.safe == [cell for cell in position.hidden if truth[cell] == 0]
    assert analysis.mines == [cell for cell in position.hidden if truth[cell] == 1]


@pytest.mark.slow
@settings(max_examples=400)
@given(oracle.positions(most_hidden=10), st.data())
def test_a_changed_position_is_refused_exactly_when_nothing_fits(position, data):
    cells, change = position.cells.copy(), st.integers(-1, 1)
    cell = data.draw(st.sampled_from(np.argwhere(cells <= 8).tolist()))
    cells[*cell] = np.clip(cells[*cell] + data.draw(change), 0, 8)
    position = Position(cells, max(0, position.mines + data.draw(change)))
    if oracle.layouts(position):
        assert analyze(position).probabilities.sum() == pytest.approx(position.mines)
    else:
        with pytest.raises(ImpossiblePositionError):
            analyze(position)


def test_reference_probabilities(shared_data):
    for case in map(json.loads, (shared_data / "probabilities.jsonl").read_text().splitlines()):
        analysis = analyze(Position.from_text(case["position"]))
        assert analysis.exact
        assert np.abs(analysis.probabilities - case["probabilities"]).max() < 1e-9


def test_a_million_cells_do_not_overflow():
    cells = np.full((1000, 1000), Position.HIDDEN)
    cells[0, 0] = 1
    chances = analyze(Position(cells, 200_000)).probabilities
    assert chances[1, 1] == pytest.approx(1 / 3, abs=1e-12)
    assert chances[500, 500] == pytest.approx(199_999 / 999_996, abs=1e-12)


def copies_of_a_loose_pair(copies, mines):
    """Separate stretches of `.1.1.`, each holding one mine in the middle or two at its ends."""
    hidden = Position.HIDDEN
    return Position([[hidden, 1, hidden, 1, hidden] * copies], mines)


@pytest.mark.parametrize("doubles", [0, 1, 700, 1499, 1500])
def test_the_total_is_shared_exactly_between_many_components(doubles):
    analysis = analyze(copies_of_a_loose_pair(1500, 1500 + doubles))
    assert analysis.exact
    assert analysis.probabilities[0, ::5] == pytest.approx(doubles / 1500, abs=1e-12)
    assert bool(analysis.safe) == (doubles in (0, 1500))


def test_too_many_components_get_an_estimate():
    analysis = analyze(copies_of_a_loose_pair(10_000, 13_000))
    assert not analysis.exact
    assert analysis.probabilities[0, ::5] == pytest.approx(0.3, abs=1e-3)


def test_a_tangled_position_gets_an_estimate_and_no_false_certainty():
    mined = generate(Rules(60, 60, 1200), seed=1).mined
    lattice = [(row, col) for row in range(0, 60, 2) for col in range(0, 60, 2)]
    position = oracle.position_on(mined, [cell for cell in lattice if not mined[cell]])
    analysis = analyze(position)
    assert not analysis.exact
    assert not any(mined[cell] for cell in analysis.safe)
    assert all(mined[cell] for cell in analysis.mines)
    assert analysis.probabilities.sum() == pytest.approx(1200, rel=0.01)
    for low in (0.1, 0.3, 0.5):
        band = (low < analysis.probabilities) & (analysis.probabilities < low + 0.2)
        assert mined[band].mean() == pytest.approx(low + 0.1, abs=0.08)
