"""The best move is that of the strategy that was asked for."""

import json
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given

from mstools import MstoolsError, Position, analyze, batched
from tests import oracle

ONE_TWO_ONE = Position.from_text("3 5 2\nF....\n11211\n00000")


def proved_by_single_numbers(position):
    safe, mines, size = set(), set(), -1
    while size != (size := len(safe | mines)):
        for cell, number in np.ndenumerate(position.cells):
            around = oracle.around(cell) & set(position.hidden)
            if number <= 8 and len(around & mines) == number:
                safe |= around - mines
            if number <= 8 and len(around - safe) == number:
                mines |= around - safe
    return safe, mines


@given(oracle.positions())
def test_basic_knows_only_what_single_numbers_prove(position):
    assume(len(position.hidden) > position.mines)
    analysis, (safe, mines) = analyze(position, "basic"), proved_by_single_numbers(position)
    assert analysis.reason == ("safe" if safe else "random")
    assert analysis.best_move in (safe or set(position.hidden) - mines)
    assert analysis.moves[0].risk == analysis.probabilities[analysis.best_move]
    assert len({move.cell for move in analysis.moves}) == len(analysis.moves)


def test_basic_builds_on_a_trusted_flag():
    position = Position.from_text("3 5 2\n.F...\n11211\n00000")
    assert analyze(position, "basic").reason == "random"
    assert analyze(position, "basic", trust_flags=True).moves[0][:2] == ((0, 0), 0)


@given(oracle.positions())
def test_the_quick_best_move_heads_the_moves(position):
    analysis = analyze(position, "safest")
    assert analysis.best_move == (analysis.moves[0].cell if analysis.moves else None)


def blunder(position):
    assert not position.flags
    return 0, 3


@pytest.mark.parametrize("strategy", [blunder, batched(lambda cells: [3] * len(cells))])
def test_a_function_has_its_move_even_on_a_mine(strategy):
    analysis = analyze(ONE_TWO_ONE, strategy)
    assert (analysis.best_move, analysis.reason) == ((0, 3), "own")
    assert [move.risk for move in analysis.moves] == [1, 0, 0, 0]
    text = " ".join(str(analysis).split())
    assert ">*" in text
    assert "move: (0, 3), whose chance of a mine is 100%. Your strategy" in text
    assert "(0, 0) is safer, at 0%." in text


def test_a_random_function_gives_the_same_move_each_time():
    position, state = Position.from_text("1 99 5\n1" + "." * 98), random.getstate()
    assert (
        len({analyze(position, lambda p: random.choice(p.hidden)).best_move for _ in "abcd"}) == 1
    )
    assert random.getstate() == state


def test_the_command_takes_a_file_with_settings(run):
    Path("own.py").write_text("def choose(position, col): return 0, col")
    options = "analyze", "--json", "--strategy"
    found = json.loads(run(*options, "own.py:choose,col=4", input=str(ONE_TWO_ONE)).stdout)
    assert (found["best_move"], found["strategy"]) == ([0, 4], "own.py:choose,col=4")
    analysis = analyze(ONE_TWO_ONE, "own.py:choose,col=2")
    assert pickle.loads(pickle.dumps(analysis)).best_move == (0, 2)
    result = run(*options, "own.py:choose,col=5", input=str(ONE_TWO_ONE))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "(0, 5) is off the board" in result.stderr


def test_a_function_is_asked_only_for_a_move():
    analysis = analyze(ONE_TWO_ONE, lambda position: 1 / 0)
    assert analysis.mines == [(0, 1), (0, 3)]
    with pytest.raises(MstoolsError, match="raised ZeroDivisionError"):
        _ = analysis.best_move


def test_a_strategy_prints_nothing_beside_the_json(run):
    Path("loud.py").write_text("print('in')\ndef choose(p):\n print('hi')\n return 0, 2")
    result = run("analyze", "-", "--json", "--strategy", "loud.py:choose", input="1 4 2\n1...")
    assert json.loads(result.stdout)["best_move"] == [0, 2]
    assert "in\nhi\n" in result.stderr
