from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from mstools import InputError, Rules, generate
from mstools.compiled.records import scratch
from mstools.engine.kernels import deal_boards
from mstools.engine.minefield import Minefield
from mstools.engine.placement import Deal
from mstools.rules import FIRST_CLICKS


def expected_layouts(rules):
    """How often each layout should come up, relatively, from the definition of the rule."""
    cells = [(row, col) for row in range(rules.rows) for col in range(rules.cols)]
    reach = {"safe": 0, "zero": 1}.get(rules.first_click, -1)
    allowed = [cell for cell in cells if np.abs(np.subtract(cell, rules.start)).max() > reach]
    layouts = Counter()
    for mines in map(set, combinations(allowed, rules.mines)):
        if rules.first_click == "xp" and rules.start in mines:
            mines ^= {rules.start, next(cell for cell in cells if cell not in mines)}
        layouts[bytes(cell in mines for cell in cells)] += 1
    return layouts


@pytest.mark.parametrize("first_click", FIRST_CLICKS)
def test_layouts_come_up_as_often_as_the_rule_says(first_click):
    rules = Rules(3, 4, 3, first_click, start=(1, 0))
    boards = np.empty((100_000, 3, 4), bool)
    deal_boards(scratch(Minefield), Deal.of(rules), 1, 0, boards)
    seen, expected = Counter(board.tobytes() for board in boards), expected_layouts(rules)
    assert seen.keys() == expected.keys()
    frequencies = np.array(list(expected.values())) * len(boards) / expected.total()
    assert chisquare([seen[layout] for layout in expected], frequencies).pvalue > 0.001


@given(st.integers(1, 9), st.integers(1, 9), st.sampled_from(FIRST_CLICKS), st.data())
def test_any_shape_and_density_gets_exactly_its_mines(rows, cols, first_click, data):
    start = data.draw(st.tuples(st.integers(0, rows - 1), st.integers(0, cols - 1)))
    room = rows * cols - Rules(rows, cols, 0, first_click, start).protected_cells
    mines = data.draw(st.integers(0, room))
    board = generate(Rules(rows, cols, mines, first_click, start), seed=1)
    assert board.mines == mines
    assert board.start == (None if first_click == "any" else start)


def test_a_board_depends_on_its_seed_and_game():
    rules = Rules.preset("expert")
    boards = {generate(rules, seed, game) for seed in range(10) for game in range(10)}
    assert len(boards) == 100
    assert generate(rules, 3, 4) in boards


@pytest.mark.parametrize(
    ("first_click", "start", "most"),
    [("zero", (2, 2), 16), ("zero", (0, 0), 21), ("safe", None, 24)],
)
def test_too_many_mines_are_refused_with_the_limit(first_click, start, most):
    assert generate(Rules(5, 5, most, first_click, start), seed=1).mines == most
    with pytest.raises(InputError, match=f"at most {most}"):
        Rules(5, 5, most + 1, first_click, start)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 5, 1), "rows must be at least 1"),
        ((5, -1, 1), "cols must be at least 1"),
        ((5, 5, -1), "mines must be at least 0"),
        ((5, 5, 1.5), "whole number"),
        ((1001, 1000, 1), "limit is 1,000,000"),
        ((5, 5, 1, "zeros"), "did you mean 'zero'"),
        ((5, 5, 1, "safe", (0, -1)), "off the board"),
    ],
)
def test_impossible_rules_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Rules(*arguments)
