"""Perfect play, against a plain brute force and against figures from another program."""

import csv
import json
import os
import signal
import subprocess
import sys
from collections import defaultdict
from functools import cache
from itertools import combinations, count, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import mstools
from mstools import Board, InputError, Rules
from mstools.perfect import search


def near(cell, other):
    return max(abs(cell[0] - other[0]), abs(cell[1] - other[1])) <= 1


def layouts_of(rules):
    def may_be_mined(cell):
        if rules.first_click == "zero":
            return not near(cell, rules.start)
        return rules.first_click == "any" or cell != rules.start

    cells = filter(may_be_mined, product(range(rules.rows), range(rules.cols)))
    return list(map(frozenset, combinations(cells, rules.mines)))


def brute_force(rules):
    """Every order of clicks, with no bound and no rule but that a safe cell may as well be next."""

    def after(layouts, closed, cell):
        by_number = defaultdict(list)
        for mines in layouts:
            if cell not in mines:
                by_number[sum(near(cell, mine) for mine in mines)].append(mines)
        return sum(wins(frozenset(alike), closed - {cell}) for alike in by_number.values())

    @cache
    def wins(layouts, closed):
        if len(layouts) == 1:
            return 1
        safe = closed.difference(*layouts)
        return max(after(layouts, closed, cell) for cell in ([min(safe)] if safe else closed))

    layouts, cells = layouts_of(rules), frozenset(product(range(rules.rows), range(rules.cols)))
    return after(layouts, cells, rules.start), len(layouts)


@st.composite
def small_rules(draw):
    rows, cols = draw(st.sampled_from([(1, 1), (1, 7), (2, 2), (2, 4), (5, 2), (3, 3), (3, 4)]))
    start = draw(st.integers(0, rows - 1)), draw(st.integers(0, cols - 1))
    rule, mines = draw(st.sampled_from(["safe", "zero", "any"])), draw(st.integers(0, 10))
    assume(mines <= rows * cols - Rules(rows, cols, 0, rule, start).protected_cells)
    return Rules(rows, cols, mines, rule, start)


@pytest.mark.slow
@settings(max_examples=60)
@given(small_rules())
def test_against_brute_force(rules):
    found = mstools.optimum(rules)
    assert (found.wins, found.layouts) == brute_force(rules)


@pytest.mark.parametrize(
    "rules", [Rules(2, 40, 1), Rules(8, 16, 1, "any"), Rules(1, 70, 1)], ids=str
)
def test_boards_wider_than_the_endgame(rules):
    found = mstools.optimum(rules)
    assert (found.wins, found.layouts) == brute_force(rules)


@pytest.mark.parametrize("rules", [Rules(4, 4, 6), Rules(3, 5, 5, "safe", (1, 2))], ids=str)
def test_threads_that_share_a_tiny_table_give_the_same(rules, monkeypatch):
    alone = mstools.optimum(rules, jobs=1).wins
    monkeypatch.setattr(search, "MOST_ENTRIES", 64)
    assert mstools.optimum(rules, jobs=3).wins == alone


def test_the_best_start_has_the_highest_share():
    found = mstools.optimum(Rules(3, 4, 3, "zero"), best_start=True)
    expected = {at: brute_force(Rules(3, 4, 3, "zero", at)) for at in product((0, 1), repeat=2)}
    assert {start.start: (start.wins, start.layouts) for start in found.starts} == expected
    assert found.wins / found.layouts == max(wins / layouts for wins, layouts in expected.values())


@pytest.mark.slow
@pytest.mark.parametrize("name", ["small-boards.csv", "perfect-play.csv"])
def test_the_figures_of_another_program(shared_data, name):
    for row in csv.DictReader((shared_data / name).read_text().splitlines()):
        start = int(row.get("start_row", 0)), int(row.get("start_col", 0))
        size = (int(row[key]) for key in ("rows", "cols", "mines"))
        found = mstools.optimum(Rules(*size, row.get("first_click", "safe"), start))
        assert (found.wins, found.layouts) == (int(row["wins"]), int(row["layouts"])), row


@pytest.mark.slow
@pytest.mark.parametrize(
    "strategy", ["safest", "lookahead,endgame_layouts=20", "deep", "efficient"]
)
@pytest.mark.parametrize(
    "rules", [Rules(4, 4, 4), Rules(3, 6, 4, "zero"), Rules(3, 4, 3, "any")], ids=str
)
def test_a_strategy_wins_what_a_run_on_every_board_does(rules, strategy):
    cells = list(np.ndindex(rules.rows, rules.cols))
    grids = (
        np.reshape([at in mines for at in cells], (rules.rows, -1)) for mines in layouts_of(rules)
    )
    played = mstools.simulate(map(Board, grids), start=rules.start, strategy=strategy)
    found = mstools.optimum(rules, strategy=strategy)
    assert (found.strategy_wins, found.layouts) == (played.wins[0], played.games[0])
    assert found.strategy_wins <= found.wins


def test_a_function_is_counted_unless_it_guesses_at_random():
    rules = Rules(3, 3, 2)
    own = mstools.optimum(rules, strategy=lambda at: mstools.analyze(at).best_move, jobs=1)
    assert own.strategy_wins == mstools.optimum(rules, strategy="lookahead").strategy_wins
    for strategy in "basic", "logic", lambda at: at.hidden[np.random.randint(len(at.hidden))]:
        with pytest.raises(InputError, match="guesses at random"):
            mstools.optimum(rules, strategy=strategy, jobs=1)


@pytest.mark.slow
@pytest.mark.parametrize("guesses", [0, 3, 20, 40])
def test_a_stopped_search_gives_bounds_that_hold(monkeypatch, guesses):
    rules, wins_after, tried = Rules(4, 5, 6), search.Search.wins_after, count()

    def stopping(self, *arguments):
        if next(tried) == guesses:
            self.stop()
        return wins_after(self, *arguments)

    wins = mstools.optimum(rules).wins
    monkeypatch.setattr(search.Search, "wins_after", stopping)
    found = mstools.optimum(rules, jobs=1)
    assert found.wins is None
    assert found.wins_low <= wins <= found.wins_high < found.layouts


def test_bounds_are_never_called_the_optimum(run):
    board = "optimum", "--rows", 5, "--cols", 5, "--mines", 9, "--time-limit", 0.2
    text, fields = run(*board).stdout, json.loads(run(*board, "--json").stdout)
    assert ("Not solved" in text, "ptimum" in text) == (True, False)
    assert (fields["wins"], len(fields["starts"])) == (None, 6)
    assert fields["wins_low"] < fields["wins_high"] == fields["layouts"]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="sends a signal")
def test_ctrl_c_prints_the_bounds(environment):
    words = ["optimum", "--rows", "5", "--cols", "5", "--mines", "9", "--start", "0,0", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "mstools", *words],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while b"% to" not in process.stderr.read1():
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        fields = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, fields["wins"]) == (130, None)
    assert 0 < fields["wins_low"] < fields["wins_high"] < fields["layouts"]


def test_the_command(run):
    board = "optimum", "--rows", 3, "--cols", 3, "--mines", 2, "--strategy", "safest"
    fields = json.loads(run(*board, "--json").stdout)
    assert (fields["start"], fields["wins"], fields["layouts"]) == ([0, 1], 24, 28)
    assert "Optimum     24 (85.7143%)" in run(*board).stdout
    assert f"Loss      {24 - fields['strategy_wins']} (" in run(*board).stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--preset beginner", "1,646,492,110,120 layouts"),
        ("--rows 1000 --cols 1000 --mines 300000", "about 6.0e+265291 layouts"),
        ("--rows 12 --cols 12 --mines 1", "144 cells"),
        ("--rows 3 --cols 3 --mines 2 --first-click xp", "not equally likely"),
        ("--rows 3 --cols 3 --mines 2 --time-limit 0", "above 0"),
        ("--rows 3 --cols 3 --mines 6 --first-click zero", "do not fit"),
    ],
)
def test_refusals(run, words, message):
    result = run("optimum", *words.split())
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
