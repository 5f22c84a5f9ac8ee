import random
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mstools
from mstools import InputError, MstoolsError, Rules

SMALL = ("--preset", "beginner", "--seed", 1)


@pytest.fixture(autouse=True)
def _own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def first_hidden(position):
    return position.hidden[0]


@pytest.mark.slow
def test_the_example_in_the_docs_plays_on_processes_as_it_does_by_hand(run, examples):
    Path("mine.py").write_text(source := examples("own-strategy.md", "python")[0])
    options = ("--n", 40, "--jobs", 2, "--games-out", "games.csv")
    assert run("compare", "mine.py:choose", "safest", *SMALL, *options).exit_code == 0
    games = pd.read_csv("games.csv").query("strategy == 'mine.py:choose'")
    exec(source, example := {})
    for row in games.itertuples():
        game = mstools.Game(mstools.generate(Rules.preset("beginner"), 1, row.game))
        game.click(0, 0)
        clicks, guesses = 1, 0
        while game.status == "playing":
            cell = example["choose"](game.position)
            clicks, guesses = (
                clicks + 1,
                guesses + (cell not in mstools.analyze(game.position).safe),
            )
            game.click(*cell)
        by_hand = game.status == "won", guesses, clicks, game.opened, game.board.bbbv
        assert (row.won, row.guesses, row.clicks, row.opened, row.bbbv) == by_hand
    assert len(games) == 40


def test_a_click_on_an_unproved_cell_is_a_guess_even_beside_a_safe_one():
    guesses = []

    def careless(position):
        cell = random.choice(position.hidden)
        guesses.append(cell not in mstools.analyze(position).safe)
        return cell

    row = mstools.simulate(Rules(6, 6, 4), 300, 1, strategy=careless, jobs=1).iloc[0]
    assert 0 < sum(guesses) < len(guesses)
    assert row.mean_guesses == pytest.approx(sum(guesses) / 300)
    assert pd.isna(row.adjusted)


@pytest.mark.slow
def test_a_function_of_an_unguarded_script_or_a_notebook_runs_in_other_processes(spawn):
    script = (
        "import mstools, os\n"
        "parent = os.getpid()\n"
        "def choose(position):\n"
        "    assert os.getpid() != parent\n"
        "    print('thinking')\n"
        "    return position.hidden[0]\n"
        "print(mstools.simulate(mstools.Rules(4, 4, 2), 50, 1, strategy=choose, jobs=2).wins[0])"
    )
    out, err = spawn("-c", script, stdout=subprocess.PIPE, stderr=subprocess.PIPE).communicate()
    alone = mstools.simulate(Rules(4, 4, 2), 50, 1, strategy=first_hidden, jobs=1)
    assert out == f"{alone.wins[0]}\n"
    assert "thinking" in err


def test_random_choices_follow_the_seed_and_leave_the_callers_generators_alone():
    def dice(position):
        return random.choice(position.hidden[np.random.randint(len(position.hidden)) :])

    def played(n):
        return mstools.simulate(Rules(5, 5, 2), n, 1, strategy=dice, jobs=1).mean_guesses[0]

    first = played(200)
    random.seed(5)
    np.random.seed(5)
    assert played(200) == first
    assert random.random() == random.Random(5).random()
    assert np.random.rand() == np.random.RandomState(5).rand()


@pytest.mark.slow
def test_a_module_and_given_boards(run):
    Path("tidy_module.py").write_text("def last(position):\n    return position.hidden[-1]\n")
    common = ("simulate", "--strategy", "tidy_module:last", "--seed", 1, "--games-out", "-")
    run("gen", *SMALL, "--n", 30, "--out", "boards.txt")
    dealt = run(*common, "--preset", "beginner", "--n", 30, "--jobs", 2).stdout
    assert len(dealt.splitlines()) == 31
    assert run(*common, "--boards", "boards.txt", "--jobs", 1).stdout == dealt


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "jobs", "message"),
    [
        ("return 0, 0", 1, "the cell (0, 0) is already open"),
        ("return -1, 0", 1, "(-1, 0) is off the board"),
        ("return None", 1, "must be (row, col) in whole numbers, not None"),
        ("position.cells[0, 0] = 1", 1, "read-only"),
        ("raise SystemExit(0)", 1, "raised SystemExit"),
        ("return 1 / 0", 2, "bad.py, line 2)"),
    ],
)
def test_a_fault_stops_the_run_and_names_the_game(run, body, jobs, message):
    Path("bad.py").write_text(f"def choose(position):\n    {body}\n")
    result = run("simulate", *SMALL, "--strategy", "bad.py:choose", "--jobs", jobs)
    assert result.exit_code == 1
    assert "in game 0 of seed 1, the strategy bad.py:choose" in result.stderr
    assert message in result.stderr
    assert not Path("results/simulate.csv").exists()


@pytest.mark.slow
def test_a_worker_that_dies_stops_the_run():
    with pytest.raises(MstoolsError, match=r"status 7 in games 0 to 0 of seed 1"):
        mstools.simulate(
            Rules(9, 9, 30), 5, 1, strategy=lambda _: __import__("os")._exit(7), jobs=2
        )


def test_a_function_that_cannot_be_sent_still_plays_on_one_core():
    lock = threading.Lock()

    def choose(position):
        with lock:
            return position.hidden[0]

    with pytest.raises(InputError, match="jobs=1"):
        mstools.simulate(Rules(4, 4, 2), 5, strategy=choose, jobs=2)
    assert mstools.simulate(Rules(4, 4, 2), 5, strategy=choose, jobs=1).games[0] == 5


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent.py:choose", "cannot read absent.py"),
        ("no_such_module:choose", "No module named 'no_such_module'"),
        ("good.py", "as in good.py:choose"),
        ("good.py:chose", "did you mean 'choose'"),
        ("good.py:LIMIT", "is not a function"),
        ("broken.py:choose", "SyntaxError"),
    ],
)
def test_a_strategy_that_cannot_be_loaded_is_bad_input(run, name, message):
    Path("good.py").write_text("LIMIT = 1\ndef choose(position): pass\n")
    Path("broken.py").write_text("def choose(\n")
    result = run("simulate", "--strategy", name)
    assert result.exit_code == 2
    assert message in result.stderr
