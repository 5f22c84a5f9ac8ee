import io
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mstools
from mstools import InputError, MstoolsError, Position, Rules, batched

RULES = Rules(5, 7, 4)


@pytest.fixture(autouse=True)
def _own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def scores(cells, shift=1):
    """Some function of the cells, with ties, and often highest on an open one."""
    return np.roll(cells, shift, axis=2) * 3 % 7 + np.roll(cells, 1, axis=1) % 3


def actions(cells):
    return np.where(cells == Position.HIDDEN, scores(cells), -1).reshape(len(cells), -1).argmax(1)


def one_by_one(position):
    return divmod(actions(position.cells[None])[0], position.cols)


def spoiling(cells):
    answer = scores(cells)
    cells[:] = Position.HIDDEN
    return answer


def games(strategy, rules=RULES, n=300, **options):
    return mstools.simulate(rules, n, 1, strategy=strategy, per_game=True, **{"jobs": 1} | options)


@pytest.mark.slow
@pytest.mark.parametrize(
    "strategy",
    [
        batched(actions),
        batched(lambda cells: actions(cells).tolist(), size=1),
        batched(scores, size=64),
        batched(lambda cells: np.asfortranarray(scores(cells), float) - 1e12, size=7),
        batched(spoiling),
    ],
    ids=["actions", "a list", "scores", "doubles", "cells written over"],
)
@pytest.mark.parametrize("rules", [RULES, Rules(4, 3, 2, "any", (3, 1))], ids=str)
def test_a_batch_plays_as_the_same_agent_does_alone(strategy, rules):
    alone = games(one_by_one, rules)
    assert 0 < alone.won.sum() < len(alone)
    pd.testing.assert_frame_equal(games(strategy, rules), alone)


def test_given_boards_of_several_sizes():
    boards = [mstools.generate(Rules(4, 4 + game // 20, 2), 1, game) for game in range(50)]
    pd.testing.assert_frame_equal(
        games(batched(scores, size=8), boards, None), games(one_by_one, boards, None)
    )


def test_batches_are_as_large_as_asked_and_hold_only_games_that_go_on():
    seen = []
    played = games(batched(lambda cells: seen.append(cells) or scores(cells), size=100))
    assert max(map(len, seen)) in range(90, 101)
    assert sum(map(len, seen)) == (played.clicks - 1).sum()
    assert {(cells.dtype.name, *cells.shape[1:]) for cells in seen} == {("int8", 5, 7)}


@pytest.mark.slow
def test_a_random_agent_plays_the_same_on_any_number_of_cores():
    agent = batched(lambda cells: np.random.random(cells.shape), size=50)
    pd.testing.assert_frame_equal(games(agent, n=3000), games(agent, n=3000, jobs=2))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda cells: None, "games 0 to 9 of seed 1, .* an array of numbers, not None"),
        (lambda cells: ["a"] * len(cells), "not an array of <U1"),
        (lambda cells: [[1], [1, 2]], "no array that NumPy can read"),
        (lambda cells: 3, r"the shape \(\): expected \(\d+,\) for actions"),
        (lambda cells: cells.reshape(len(cells), -1), r"35\): .* \(\d+, 5, 7\) for scores"),
        (lambda cells: cells.transpose(0, 2, 1), r"the shape \(\d+, 7, 5\)"),
        (lambda cells: actions(cells) / 1, "of the type float64, not whole numbers"),
        (
            lambda cells: actions(cells) * 0,
            r"game 0 of .* the cell \(0, 0\), which is already open",
        ),
        (lambda cells: actions(cells) * 0 - 1, "the action -1 is off the board"),
        (lambda cells: np.full(len(cells), 2**63, np.uint64), "actions are 0 to 34"),
        (lambda cells: np.where(np.arange(7) == 6, np.nan, cells), "game 0 of .* the score NaN"),
        (lambda cells: 1 / 0, "raised ZeroDivisionError.*test_batches.py"),
    ],
)
def test_a_wrong_answer_is_named(answer, message):
    with pytest.raises(MstoolsError, match=message):
        games(batched(answer), n=10)


def test_masked_scores_still_give_a_hidden_cell():
    masked = batched(lambda cells: np.where(cells == Position.HIDDEN, -np.inf, np.nan))
    pd.testing.assert_frame_equal(games(masked), games(lambda position: position.hidden[0]))


@pytest.mark.parametrize("action", [0, -1, 35])
def test_an_illegal_move_loses_on_request(action):
    def late_fault(cells):
        return np.where((cells < Position.HIDDEN).sum((1, 2)) > 20, action, actions(cells))

    def alone(position):
        return divmod(int(late_fault(position.cells[None])[0]), position.cols)

    played = games(batched(late_fault), illegal="lose")
    pd.testing.assert_frame_equal(played, games(alone, illegal="lose"))
    assert played.lost_illegal.any()
    assert (played.query("lost_illegal == 1").opened > 20).all()
    assert (played.filter(like="lost_").sum(axis=1) == 1 - played.won).all()
    row = mstools.simulate(RULES, 300, 1, strategy=alone, jobs=1, illegal="lose").iloc[0]
    assert (row.lost_on_first_click, row.lost_illegal) == (0, played.lost_illegal.sum())


@pytest.mark.slow
def test_a_fault_loses_the_games_that_were_waiting():
    def fragile(cells):
        return actions(cells) if len(cells) > 3 else None

    plain, played = games(batched(actions), n=20), games(batched(fragile), n=20, faults="lose")
    assert 0 < played.faults.sum() <= 3
    assert (played.clicks < plain.clicks).equals(played.faults == 1)
    pd.testing.assert_frame_equal(played[played.faults == 0], plain[played.faults == 0])


def test_different_functions_get_different_names():
    def shifted(shift):
        def choose(cells):
            return scores(cells, shift)

        return choose

    functions = [
        *(partial(scores, shift=shift) for shift in (1, 2, np.array(1), np.array(2))),
        *(lambda cells, shift=shift: scores(cells, shift) for shift in (1, 2)),
        *map(shifted, (1, 2)),
    ]
    strategies = [
        *map(batched, functions),
        batched(scores, "my net"),
        mstools.named(one_by_one, "B"),
    ]
    table = mstools.sweep(size="5x7", mines=4, strategy=strategies, n=5, jobs=1)
    names = list(table.strategy + "," + table.settings)
    assert len(set(names)) == 10
    assert names[:2] + names[6:] == [
        *("scores,shift=1", "scores,shift=2", "choose,", "choose-2,", "my net,", "B,")
    ]


AGENT = """
import mstools, numpy as np
def plain(position, place, file="", loud=False, rate=0.0):
    assert (file, loud, rate) in [("", False, 0), ("c:/a.toml", True, 0.5)]
    return position.hidden[place]
@mstools.batched
def many(cells, sign=-1):
    return sign * np.arange(cells.size).reshape(cells.shape)
titled = mstools.batched(many, name="Titled")
"""


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_settings_reach_a_function_from_the_command_line_or_a_table(run, jobs):
    Path("a,b.py").write_text(AGENT)
    Path("last.toml").write_text('name = "a,b.py:many"\nsign = 1')
    Path("s.toml").write_text(
        'size = "5x7"\nmines = 4\nn = 200\nstrategy = ['
        '"a,b.py:plain,place=0,loud=true,rate=0.5,file=c:/a.toml", "a,b.py:many", "a,b.py:titled",'
        '{name = "a,b.py:plain", place = -1}, "a,b.py:many, sign=1, name=back", "last.toml"]'
    )
    output = run("sweep", "s.toml", "--out", "-", "--jobs", jobs).stdout
    table = pd.read_csv(io.StringIO(output), keep_default_na=False)
    assert list(zip(table.strategy, table.settings, strict=True)) == [
        ("a,b.py:plain", "place=0,loud=true,rate=0.5,file=c:/a.toml"),
        ("a,b.py:many", ""),
        ("Titled", ""),
        ("a,b.py:plain", "place=-1"),
        ("back", "sign=1"),
        ("a,b.py:many", "sign=1"),
    ]
    first, last = table.mean_guesses[[0, 3]]
    assert first != last
    assert list(table.mean_guesses) == [first] * 3 + [last] * 3


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.py:plain,plaice=0", "unexpected keyword argument 'plaice'"),
        ("a.py:plain", "missing a required argument: 'place'"),
        ("a.py:many,sign", "KEY=VALUE, not 'sign'"),
        ("a.py,sign=1", "as in a.py:choose"),
    ],
)
def test_wrong_settings_are_bad_input(run, name, message):
    Path("a.py").write_text(AGENT)
    result = run("simulate", "--strategy", name)
    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "call",
    [
        lambda: batched("net"),
        lambda: batched(scores, 1024),
        lambda: batched(scores, size=0),
        lambda: mstools.simulate(RULES, illegal="loose"),
    ],
)
def test_wrong_arguments(call):
    with pytest.raises(InputError):
        call()
