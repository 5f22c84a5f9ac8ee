"""Files as release 0.1.0 wrote them, or read them, still open whole. Never write them anew."""

import io
import pickle
import shutil
from pathlib import Path

import pandas as pd
import pytest

import mstools
from mstools import Board, Position, Rules
from mstools.simulation.summary_reading import read_summary
from mstools.simulation.sweeps import read_config

RULES = Rules(4, 5, 3)
FIRST = Board.from_text("4 5\nS...*\n...*.\n.....\n...*.")
H, F = Position.HIDDEN, Position.FLAGGED
POSITION = Position([[0, 0, 1, H, F], [0, 0, 1, H, H], [0, 0, 2, H, H], [0, 0, 1, H, H]], 3)
STOPPED = ("simulate", "--preset", "beginner", "--strategy", "basic", "--n", 1000, "--out", "-")


@pytest.fixture(autouse=True)
def _in_a_copy(run):
    shutil.copytree(Path(__file__).with_name("0.1.0"), ".", dirs_exist_ok=True)


@pytest.fixture
def _checkpoint(state_folder):
    (state_folder / "checkpoints").mkdir()
    shutil.copy("f3a117726d9ad0671087f6e5-7ee35c57.json", state_folder / "checkpoints")


def cells(source):
    return pd.read_csv(source, dtype=str, keep_default_na=False)


@pytest.mark.parametrize("name", ["boards.txt", "boards.jsonl"])
def test_boards(name):
    boards = list(mstools.read_boards(name))
    assert boards == [FIRST, mstools.generate(RULES, 7, 1)]
    assert [board.start for board in boards] == [(0, 0)] * 2


def test_a_position():
    assert mstools.read_position("position.txt") == POSITION


def test_pickles():
    rules, board, position, game = (
        pickle.loads(Path(f"{name}.pickle").read_bytes())
        for name in ("rules", "board", "position", "game")
    )
    assert (rules, board, position) == (RULES, FIRST, POSITION)
    assert (game.board, game.position, game.status) == (FIRST, POSITION, "playing")
    assert game.undo()
    assert game.position.flags == []


def test_a_summary_is_read_and_added_to_and_its_games_are_played_again(run):
    assert list(read_summary("summary.csv").strategy) == ["basic", "safest", "basic"]
    summary, games = cells("summary.csv"), cells("games.csv")
    options = ("--rows", 4, "--cols", 5, "--mines", 3, "--seed", 7, "--n", 20)
    files = ("--out", "summary.csv", "--games-out", "games.csv", "--force")
    assert run("simulate", "--strategy", "basic", *options, *files).exit_code == 0
    now = cells("summary.csv")
    assert now[:3][summary.columns].equals(summary)
    assert now.wins[3] == summary.wins[0]
    assert cells("games.csv")[games.columns].equals(games)


def test_a_sweep_and_a_strategy():
    runs = read_config("sweep.toml").runs
    assert [(run.source.mines, run.source.first_click, str(*run.strategies)) for run in runs] == [
        (2, "safe", "basic"),
        (3, "safe", "basic"),
        (2, "zero", "safest,tie_break=false"),
        (2, "zero", "lookahead,chains=false"),
        (3, "zero", "safest,tie_break=false"),
        (3, "zero", "lookahead,chains=false"),
    ]


def test_scores(run, data_folder):
    data_folder.mkdir()
    shutil.copy("scores.json", data_folder)
    (line,) = [line for line in run("play", "--scores").stdout.splitlines() if "2x2/3" in line]
    assert "2026-12-25" in line
    assert "1 of 1" in line


def test_a_saved_game(run):
    clicks = "c 0 4\nc 0 3\nc 2 3\nc 1 4\nc 2 4\nc 3 4\n"  # the first is on its flag
    assert "You won" in run("play", "saved-game.json", "--plain", input=clicks).stdout


@pytest.mark.usefixtures("_checkpoint")
def test_a_checkpoint_resumes(run):
    result = run(*STOPPED)
    assert "Resuming after 56 games of seed 7" in result.stderr
    released = cells("summary.csv").columns.drop("seconds")
    resumed, unbroken = (
        cells(io.StringIO(each.stdout)).filter(released)
        for each in (result, run(*STOPPED, "--seed", 7))
    )
    assert resumed.equals(unbroken)
    assert cells(io.StringIO(result.stdout)).lost_forced[0] == ""


@pytest.mark.parametrize(("strategy", "in_0_1_0"), [("basic", 74110692), ("safest", 122879761)])
def test_the_strategies_whose_checkpoints_resume_still_play_as_they_did(strategy, in_0_1_0):
    """If one no longer does, `migrate_version_1` must stop saying so."""
    games = mstools.simulate(Rules.preset("expert"), 500, 1, strategy=strategy, per_game=True)
    assert (games.guesses * games.opened * (games.game + 1)).sum() == in_0_1_0
