from collections import Counter
from contextlib import suppress
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from mstools import Board, InputError, MstoolsError, Rules, generate, read_boards
from tests.generation import referee
from tests.generation.referee import GRADES
from tests.oracle import around


def assert_follows(board, rules):
    assert (board.rows, board.cols, board.mines) == (rules.rows, rules.cols, rules.mines)
    assert board.start == rules.start
    if rules.first_click == "zero":
        assert not around(rules.start) & set(zip(*board.mined.nonzero(), strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("use_total", [True, False])
@pytest.mark.parametrize("size", [(16, 30, 99), (16, 30, 170), (30, 30, 240), (9, 9, 60)])
def test_no_guess_boards_need_no_guess(size, use_total):
    rules = Rules(*size, "zero")
    for game in range(2):
        board = generate(rules, 1, game, no_guess=True, use_total=use_total)
        assert_follows(board, rules)
        assert referee.grade(board) in (GRADES if use_total else GRADES[:-1])


@pytest.mark.parametrize("method", ["rejection", "repair"])
@pytest.mark.parametrize("grade", GRADES)
def test_the_grade_is_the_hardest_reasoning_needed(grade, method):
    for game in range(5):
        board = generate(Rules(9, 9, 17, "zero"), 2, game, grade=grade, method=method)
        assert referee.grade(board) == grade


@pytest.mark.parametrize("method", ["rejection", "repair"])
def test_filters_combine(method):
    filters = {"min_grade": "two-numbers", "max_grade": "chain", "min_3bv": 30, "max_3bv": 32}
    rules = Rules(9, 9, 17, "zero")
    boards = [generate(rules, 3, game, method=method, **filters) for game in range(40)]
    assert {board.bbbv for board in boards} == {30, 31, 32}
    assert {referee.grade(board) for board in boards} == {"two-numbers", "chain"}


@st.composite
def any_rules(draw):
    rows, cols = draw(st.integers(1, 7)), draw(st.integers(1, 7))
    start = draw(st.integers(0, rows - 1)), draw(st.integers(0, cols - 1))
    first_click = draw(st.sampled_from(["zero", "safe", "xp"]))
    room = rows * cols - Rules(rows, cols, 0, first_click, start).protected_cells
    return Rules(rows, cols, draw(st.integers(0, room)), first_click, start)


def board_or_none(rules, seed, method):
    with suppress(MstoolsError):
        return generate(rules, seed, no_guess=True, method=method, effort=2000)


@settings(max_examples=200)
@given(any_rules(), st.integers(0, 1000))
def test_any_rules_give_a_true_board_or_none(rules, seed):
    chosen, rejected, repaired = (
        board_or_none(rules, seed, method) for method in (None, "rejection", "repair")
    )
    assert chosen or not rejected
    assert chosen in (rejected, repaired)
    for board in filter(None, (rejected, repaired)):
        assert_follows(board, rules)
        assert referee.grade(board)


def test_rejection_makes_every_no_guess_board_equally_likely(run):
    free = sorted(set(np.ndindex(3, 4)) - {(0, 0)} - around((0, 0)))
    layouts = (
        [[(row, col) in mines for col in range(4)] for row in range(3)]
        for mines in combinations(free, 3)
    )
    solvable = {board for mined in layouts if referee.grade(board := Board(mined, (0, 0)))}
    assert 1 < len(solvable) < 56
    options = ["--rows", 3, "--cols", 4, "--mines", 3, "--start", "0,0", "--seed", 1]
    result = run("gen", "--no-guess", *options, "--n", 5000, "--out", "boards.txt")
    assert "by rejection" in result.stderr
    counts = Counter(read_boards("boards.txt"))
    assert set(counts) == solvable
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_more_effort_changes_no_board():
    rules = Rules(16, 30, 170, "zero")
    few, many = (generate(rules, 1, no_guess=True, effort=effort) for effort in (100, 10**12))
    assert few == many


def test_the_last_try_counts():
    rules = Rules(5, 5, 16, "zero")
    assert generate(rules, 1, no_guess=True, effort=1) == generate(rules, 1, min_3bv=1, effort=1)


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"grade": "chian"}, "did you mean 'chain'"),
        ({"no_guess": True, "method": "luck"}, "unknown method"),
        ({"min_3bv": 2.5}, "whole number"),
    ],
)
def test_bad_filters(filters, message):
    with pytest.raises(InputError, match=message):
        generate(Rules.preset("beginner"), **filters)
