"""A game of a run is watched exactly as it was played."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mstools import Position, Rules
from mstools.custom.loading import parse_strategy
from mstools.formats.codecs.boxed import draw, position_symbols
from mstools.play.match import Match
from mstools.play.setup import Setup

RULES = Rules(8, 8, 12)
OPTIONS = ("--rows", 8, "--cols", 8, "--mines", 12, "--seed", 5)
OWN = """
import random
import numpy as np
import mstools

def choose(position, care=0.9):
    assert not position.flags
    careful = np.random.random() < care
    return random.choice(careful and mstools.analyze(position).safe or position.hidden)

@mstools.batched
def many(cells):
    return -mstools.probabilities(cells, 12).round(1)

def stuck(position):
    return 0, 0
"""


@pytest.fixture
def games_of(run):
    Path("own.py").write_text(OWN)

    def simulate(strategy, options=OPTIONS):
        files = "--out", "-", "--games-out", "games.csv"
        assert run("simulate", *options, "--n", 12, "--jobs", 1, "--strategy", strategy, *files)
        return list(pd.read_csv("games.csv").itertuples())

    return simulate


@pytest.fixture
def watch(seat):
    def begin(strategy, game=0):
        match = Match(Setup(RULES, seed=5, game=game, opening=RULES.start))
        match.strategy = parse_strategy(strategy)
        return seat(match)

    return begin


def ending(session):
    game = session.match.game
    return game.status == "won", game.opened


@pytest.mark.slow
@pytest.mark.parametrize(
    "strategy", ["basic", "logic", "safest", "lookahead", "own.py:choose,care=0.95", "own.py:many"]
)
def test_each_new_game_ends_as_in_the_run(games_of, watch, strategy):
    games = games_of(strategy)
    play = watch(strategy)
    for game in games:
        assert ending(play("solve")) == (game.won, game.opened), game
        play("new")
    assert not all(game.won for game in games)


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["basic", "own.py:choose"])
def test_steps_undos_flags_and_other_draws_change_nothing(games_of, watch, strategy):
    for game in games_of(strategy)[:5]:
        play = watch(strategy, game.game)
        match = play.session.match
        play("move", "flag", tuple(np.argwhere(match.game.board.mined)[0]))
        while match.status == "playing":
            before = random.getstate()
            play("step")
            assert random.getstate() == before
            random.random()
            play("undo")
            play("step")
        assert ending(play.session) == (game.won, game.opened)


@pytest.mark.slow
@pytest.mark.parametrize("from_file", [False, True])
def test_the_command_shows_the_last_position_of_a_lost_game(run, games_of, from_file):
    """The data set knows that position, and the click that followed."""
    run(
        "dataset",
        *OPTIONS,
        "--n",
        12,
        "--strategy",
        "basic",
        "--positions",
        "all",
        "--out",
        "d.npz",
    )
    data, source = np.load("d.npz"), OPTIONS
    if from_file:
        run("gen", *OPTIONS, "--n", 12, "--out", "boards.txt")
        source = "boards.txt", "--seed", 5
    for game in set(data["game"][~data["won"]]):
        last = np.flatnonzero(data["game"] == game)[-1]
        output = run(
            "play", *source, "--game", game, "--strategy", "basic", input="solve\nundo"
        ).stdout
        assert f"hit the mine at {divmod(int(data['move'][last]), 8)}" in output
        assert output.endswith(draw(position_symbols(Position(data["cells"][last], 12))))


def test_a_needless_guess_is_pointed_out(seat, match_on):
    match = match_on("....*/.*.*./...../.....")
    match.strategy = parse_strategy(lambda position: (0, 0))
    play = seat(match)
    play("open", (3, 0))
    assert "was 20%. It had no need to: (1, 2) was safe." in play("step").note.text


def test_a_fault_is_told_and_the_game_goes_on(games_of, watch):
    session = watch("own.py:stuck")("solve")
    assert "own.py:stuck made an illegal move: the cell (0, 0) is already open" in session.note.text
    assert (session.match.status, session.solving) == ("playing", False)


def test_an_unknown_strategy_is_refused_before_the_game(run):
    result = run("play", "--strategy", "safst", input="")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "did you mean 'safest'" in result.stderr


def test_efficient_is_watched_with_its_flags_and_chords(run):
    run("simulate", *OPTIONS, "--strategy", "efficient", "--n", 4, "--games-out", "games.csv")
    for game in pd.read_csv("games.csv").itertuples():
        typed = "solve\nsave game.json"
        run("play", *OPTIONS, "--game", game.game, "--strategy", "efficient", input=typed)
        kinds = [kind for kind, *_ in json.loads(Path("game.json").read_text())["moves"]]
        assert (1 + len(kinds), kinds.count("chord")) == (game.clicks, game.chords)


def test_the_coach_gives_the_move_with_its_reason(run):
    Path("board.txt").write_text("6 6\n*..*..\n...*.*\n...*.*\n.**.*.\n*.*.*.\n.*.*.*\n")
    text = run("play", "board.txt", input="c 1 1\nc 0 1\nc 1 0\ncoach").stdout
    assert "to flag (0, 0): one flag and a chord on (1, 1) open five cells." in text


def test_the_solver_clicks_no_cell_that_its_last_click_opened(run):
    run("play", "--preset", "beginner", "--seed", 1, "--game", 0, "--plain", input="solve\n")
    assert json.loads(run("review", "--last", "--json").stdout)["wasted_clicks"] == 0
