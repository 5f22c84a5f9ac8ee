import gzip
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from mstools import Board, Game, Position, Rules, analyze, generate
from mstools.simulation import dataset_files, datasets
from tests import oracle

RULES = Rules(6, 7, 8)
OPTIONS = ("--rows", 6, "--cols", 7, "--mines", 8, "--seed", 3)
COLUMNS = {"cells", "probabilities", "mined", "move", "game", "won", "exact"}
OWN = """
import random
import mstools

def choose(position):
    careful = random.random() < 0.8
    return random.choice(careful and mstools.analyze(position).safe or position.hidden)

@mstools.batched
def many(cells):
    return -mstools.probabilities(cells, 8).round(1)
"""
STRATEGIES = ["lookahead", "logic", "basic", "own.py:choose", "own.py:many"]


@pytest.fixture
def dataset(run):
    Path("own.py").write_text(OWN)

    def make(*options, n=30, out="data.npz", jobs=1):
        result = run("dataset", *OPTIONS, "--n", n, "--jobs", jobs, "--out", out, *options)
        assert result.exit_code == 0, result.output
        return dict(np.load(out)) if out.endswith(".npz") else result

    return make


@pytest.mark.slow
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_all_positions_retrace_the_games_of_simulate(run, dataset, strategy):
    data = dataset("--strategy", strategy, "--positions", "all")
    run(
        "simulate", *OPTIONS, "--n", 30, "--jobs", 1, "--strategy", strategy, "--games-out", "g.csv"
    )
    for result in pd.read_csv("g.csv").itertuples():
        game = Game(generate(RULES, 3, result.game))
        game.click(0, 0)
        for row in np.flatnonzero(data["game"] == result.game):
            assert Position(data["cells"][row], 8) == game.position
            assert (data["mined"][row] == game.board.mined).all()
            assert data["won"][row] == result.won
            analysis, chances = analyze(game.position), data["probabilities"][row]
            assert np.abs(chances - analysis.probabilities).max() < 1e-7
            assert game.click(*divmod(data["move"][row], 7))
        assert (game.status, game.opened) == ("won" if result.won else "lost", result.opened)
    assert (np.diff(data["game"]) >= 0).all()
    assert data["exact"].all()


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_guesses_are_the_positions_without_a_safe_cell(dataset, strategy):
    guesses = dataset("--strategy", strategy)
    every = dataset("--strategy", strategy, "--positions", "all", out="all.npz")
    safe = (every["probabilities"] == 0) & (every["cells"] == Position.HIDDEN)
    forced = ~safe.any(axis=(1, 2))
    assert 10 < forced.sum() < len(forced)
    for name in COLUMNS:
        assert np.array_equal(guesses[name], every[name][forced]), name


def test_probabilities_match_brute_force(dataset):
    data = dataset("--rows", 3, "--cols", 4, "--mines", 3, "--first-click", "xp", "--start", "1,2")
    assert len(data["cells"]) > 10
    for cells, mined, chances, game in zip(
        *(data[name] for name in ("cells", "mined", "probabilities", "game")), strict=True
    ):
        assert Board(mined, (1, 2)) == generate(Rules(3, 4, 3, "xp", (1, 2)), 3, int(game))
        assert chances == pytest.approx(oracle.xp_probabilities(Position(cells, 3), (1, 2)))
    assert data["exact"].all()


def test_the_three_formats_hold_the_same(dataset):
    arrays, about = dataset(), {"format": "mstools-dataset", "version": 1, "seed": 3, "mines": 8}
    assert set(arrays) == {*COLUMNS, "about"}
    assert json.loads(str(arrays["about"])).items() >= about.items()
    dataset(out="data.PARQUET")
    assert json.loads(pq.read_schema("data.PARQUET").metadata[b"about"]).items() >= about.items()
    lines = [json.loads(line) for line in dataset(out="-").stdout.splitlines()]
    assert all(line.items() >= about.items() for line in lines)
    table = pd.read_parquet("data.PARQUET")
    for name in COLUMNS:
        expected = arrays[name]
        in_parquet = np.stack(table[name].to_numpy()).reshape(expected.shape)
        np.testing.assert_array_equal(in_parquet, expected, strict=True)
        assert np.array_equal(np.array([line[name] for line in lines], expected.dtype), expected)


@pytest.mark.slow
@pytest.mark.parametrize("extension", ["npz", "parquet", "jsonl"])
def test_neither_jobs_nor_blocks_change_a_byte(dataset, monkeypatch, extension):
    monkeypatch.setattr(dataset_files, "CELLS_PER_ROW_GROUP", 42 * 50)
    dataset("--positions", "all", out=f"one.{extension}")
    monkeypatch.setattr(datasets, "CELLS_PER_BLOCK", 42 * 7)
    dataset("--positions", "all", out=f"three.{extension}", jobs=3)
    assert Path(f"one.{extension}").read_bytes() == Path(f"three.{extension}").read_bytes()


def test_json_lines_may_be_compressed(dataset):
    dataset(out="data.jsonl")
    dataset(out="data.jsonl.gz")
    assert gzip.decompress(Path("data.jsonl.gz").read_bytes()) == Path("data.jsonl").read_bytes()


def test_a_strategy_prints_nothing_among_the_json_lines(dataset):
    Path("loud.py").write_text("print('in')\ndef choose(p):\n print('hi')\n return p.hidden[0]")
    result = dataset("--strategy", "loud.py:choose,name=100%", "--positions", "all", out="-")
    assert {json.loads(line)["strategy"] for line in result.stdout.splitlines()} == {"100%"}
    assert "hi\n" in result.stderr


@pytest.mark.slow
def test_worker_processes_give_the_same_file(dataset):
    dataset("--strategy", "own.py:choose", out="one.npz")
    dataset("--strategy", "own.py:choose", out="two.npz", jobs=2)
    assert Path("one.npz").read_bytes() == Path("two.npz").read_bytes()


def test_an_illegal_move_may_end_a_game_and_is_not_kept(dataset):
    Path("stuck.py").write_text("def choose(position): return 5, 6")
    data = dataset("--strategy", "stuck.py:choose", "--illegal", "lose", "--positions", "all")
    assert len(data["game"]) == len(set(data["game"])) > 20
    assert (data["move"] == 41).all()


def test_games_without_a_guess_give_an_empty_data_set(dataset):
    assert dataset("--mines", 0)["cells"].shape == (0, 6, 7)
    assert "Wrote 0 positions of 30 games" in dataset("--mines", 0, out="none.parquet").stderr
    assert set(pd.read_parquet("none.parquet").columns) == COLUMNS


def test_ctrl_c_keeps_the_positions_so_far(run, dataset, monkeypatch):
    whole, labelled = dataset(), datasets.samples_of

    def interrupted(block, *arguments):
        if block.games_done == 30:
            raise KeyboardInterrupt
        return labelled(block, *arguments)

    monkeypatch.setattr(datasets, "samples_of", interrupted)
    assert run("dataset", *OPTIONS, "--n", 30, "--out", "part.npz").exit_code == 130
    part = np.load("part.npz")["cells"]
    assert 0 < len(part) < len(whole["cells"])
    assert np.array_equal(part, whole["cells"][: len(part)])


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (("--out", "data.csv"), 2, "must be .npz, .parquet, .jsonl or .jsonl.gz"),
        (("--out", "old.npz"), 2, "add --force"),
        (("--out", "new.npz", "--n", 0), 2, "at least 1"),
        (("--out", "new.npz", "--jobs", 0), 2, "at least 1"),
        (("--out", "new.parquet"), 1, 'pip install ".[parquet]"'),
        (("--out", "old.npz", "--force", "--jobs", 1, "--strategy", "builtins:len"), 1, "raised"),
    ],
)
def test_a_failure_is_named_and_changes_no_file(run, monkeypatch, options, status, cause):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    Path("old.npz").write_text("old")
    result = run("dataset", *OPTIONS, *options)
    assert (result.exit_code, cause in result.stderr) == (status, True), result.stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"old.npz": "old"}
