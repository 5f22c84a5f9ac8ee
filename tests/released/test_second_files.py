"""Files as release 0.2.0 wrote them still open whole. Never write them anew."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mstools
from mstools import Position, Rules
from mstools.simulation.summary_reading import read_summary
from tuning.gain import Guesses

RULES = Rules(4, 5, 3)
OPTIONS = ("--rows", 4, "--cols", 5, "--mines", 3, "--seed", 7, "--strategy", "safest")
READERS = {"csv": pd.read_csv, "json": pd.read_json, "parquet": pd.read_parquet}


@pytest.fixture(autouse=True)
def _in_a_copy(run):
    shutil.copytree(Path(__file__).with_name("0.2.0-files"), ".", dirs_exist_ok=True)


def test_boards_positions_and_their_pickles():
    board, position, crop = pickle.loads(Path("objects.pickle").read_bytes())
    assert list(mstools.read_boards("boards.jsonl")) == [board, mstools.generate(RULES, 7, 1)]
    game = mstools.Game(board)
    game.click(0, 0)
    game.flag(0, 4)
    assert position == game.position
    assert crop == mstools.read_position("crop.txt")
    assert crop == Position.from_text("2 3 cropped top,right\n...\n111")


@pytest.mark.parametrize("kind", READERS)
def test_a_summary_is_read_and_added_to(run, kind):
    if kind == "parquet":
        pytest.importorskip("pyarrow")
    name = f"summary.{kind}"
    before = READERS[kind](name)
    assert run("simulate", *OPTIONS, "--n", 20, "--out", name).exit_code == 0
    after = READERS[kind](name)
    pd.testing.assert_frame_equal(after[:-1][before.columns], before, check_dtype=False)
    assert read_summary(name, "wins").wins.iloc[-1] == before.wins[0]


def test_its_games_are_played_again(run):
    run("simulate", *OPTIONS, "--n", 20, "--games-out", "again.csv")
    games = pd.read_csv("games.csv")
    assert pd.read_csv("again.csv")[games.columns].equals(games)


def test_its_data_sets_are_those_of_today_but_for_the_version(run):
    for kind in "npz", "jsonl":
        run("dataset", *OPTIONS, "--n", 6, "--out", f"again.{kind}")
    with np.load("guesses.npz") as old, np.load("again.npz") as new:
        assert all(np.array_equal(old[name], new[name]) for name in old if name != "about")
    old, new = (
        [json.loads(line) | {"mstools": ""} for line in Path(name).read_text().splitlines()]
        for name in ("guesses.jsonl", "again.jsonl")
    )
    assert old == new
    assert list(Guesses.of_data_set(Path("guesses.npz")).moves) == [row["move"] for row in old]


def test_weights_give_the_scores_that_they_gave():
    position = Position.from_text("9 9 10\n1........" + "\n........." * 8)
    best = mstools.analyze(position, "lookahead,weights=weights.json").moves[0]
    assert (best.cell, best.score) == ((8, 8), pytest.approx(0.874516, abs=1e-6))
    assert mstools.analyze(position, "own.toml").reason == "follow-up"
