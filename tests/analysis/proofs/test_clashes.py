import pickle
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mstools import Position, Rules, analyze, generate
from mstools.analysis.proofs.clashes import ClashError
from tests import oracle


def clash(text, **options):
    with pytest.raises(ClashError) as caught:
        analyze(Position.from_text(text), **options)
    return caught.value


def fitting_totals(position, numbers):
    return {
        total
        for total in range(len(position.hidden) + 1)
        for mines in map(set, combinations(position.hidden, total))
        if all(len(oracle.around(cell) & mines) == position.cells[cell] for cell in numbers)
    }


@pytest.mark.slow
@settings(max_examples=200)
@given(oracle.positions(most_hidden=9), st.data())
def test_the_cause_matches_brute_force(position, data):
    cells, change = position.cells.copy(), st.integers(-1, 2)
    numbers = [tuple(cell) for cell in np.argwhere(cells <= 8).tolist()]
    cell = data.draw(st.sampled_from(numbers))
    cells[cell] = np.clip(cells[cell] + data.draw(change), 0, 8)
    position = Position(cells, np.clip(position.mines + data.draw(change), 0, cells.size))
    assume(not oracle.layouts(position))
    found, totals = clash(position.to_text()), fitting_totals(position, numbers)
    assert {n for first, last in found.totals for n in range(first, last + 1)} == totals
    assert bool(found.numbers) == (not totals)
    if found.numbers:
        assert not fitting_totals(position, found.numbers)
        assert all(fitting_totals(position, set(found.numbers) - {n}) for n in found.numbers)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 7 5\n.1.1...", "the numbers allow 1 to 4"),
        ("1 8 1\nF1.2F...", "with 2 flags, that would be 3"),
        ("3 3 2\n...\n131\n000", "the 1 at (1, 0) and the 3 at (1, 1) cannot hold together"),
        ("1 3 1\n10.", "the 1 at (0, 0) touches no hidden cell"),
        ("1 3 2\n.3.", "the 3 at (0, 1) touches only 2 hidden cells"),
    ],
)
def test_the_message_names_the_cause(text, cause):
    assert cause in str(clash(text))


@pytest.mark.parametrize(
    ("text", "cause", "flags"),
    [
        ("2 3 2\n.F.\n121", "the flag at (0, 1) is wrong", [(0, 1)]),
        ("1 4 2\nF1F.", "the 1 at (0, 1) touches 2 flags", [(0, 0), (0, 2)]),
        ("1 3 1\nFF.", "the numbers and flags allow 2 to 3", [(0, 0), (0, 1)]),
    ],
)
def test_trusted_flags_take_the_blame(text, cause, flags):
    found = clash(text, trust_flags=True)
    assert cause in str(found)
    assert found.flags == flags


def test_a_slip_is_found_in_a_tangled_position():
    mined = generate(Rules(60, 60, 1200), seed=1).mined
    lattice = [(row, col) for row in range(0, 60, 2) for col in range(0, 60, 2)]
    cells = oracle.position_on(mined, [cell for cell in lattice if not mined[cell]]).cells.copy()
    cells[30, 30], cells[30, 32] = 8, 0
    found = clash(Position(cells, 1200).to_text())
    assert len(found.numbers) == 2
    assert {(30, 30), (30, 32)} & set(found.numbers)


def test_a_clash_survives_a_trip_between_processes():
    assert pickle.loads(pickle.dumps(clash("1 7 5\n.1.1..."))).totals == [(1, 4)]
