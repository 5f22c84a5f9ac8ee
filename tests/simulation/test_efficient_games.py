"""The compiled game, against a referee that shows the player nothing but positions."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import mstools
from mstools import Game, InputError, Rules, generate

SEED = 3


def refereed(rules, number):
    game, guesses = Game(generate(rules, SEED, number)), 0
    game.click(*rules.start)
    while game.status == "playing":
        analysis = mstools.analyze(game.position, "efficient")
        kind, cell = analysis.best_action
        assert getattr(game, kind)(*cell), "an action must change something"
        assert game.status != "lost" or not analysis.safe
        assert kind != "flag" or cell in analysis.mines
        guesses += not analysis.safe
    kinds = Counter(move.kind for move in game.moves)
    return game.status == "won", kinds.total(), kinds["flag"], kinds["chord"], guesses


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "games"),
    [
        (Rules.preset("beginner"), 40),
        (Rules.preset("expert"), 12),
        (Rules(30, 30, 150, "zero"), 1),  # the whole patch
        (Rules(34, 45, 260, "zero"), 2),  # more than it
        (Rules(3, 40, 22), 30),  # where the total often decides
        (Rules(40, 1, 4), 10),
        (Rules(5, 5, 14), 30),
        (Rules(1, 1, 0), 1),
        (Rules(2, 2, 1, "any"), 8),
    ],
    ids=str,
)
def test_a_referee_gets_the_same_actions(rules, games):
    table = mstools.simulate(rules, games, SEED, strategy="efficient", per_game=True)
    played = table[["won", "clicks", "flags", "chords", "guesses"]].itertuples(index=False)
    assert list(map(tuple, played)) == [refereed(rules, number) for number in range(games)]


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules.preset("expert"), Rules(8, 40, 60)], ids=str)
def test_it_guesses_and_wins_as_lookahead_does(rules):
    table = mstools.compare(rules, "efficient", "lookahead", 200, SEED, per_game=True)
    ours, theirs = (
        games[["won", "guesses", "excess_risk"]] for _, games in table.groupby("strategy")
    )
    assert ours.to_numpy() == pytest.approx(theirs.to_numpy())


@pytest.mark.slow
def test_its_wins_are_more_efficient_than_hills():
    """His average 115.3% on intermediate. The standard error here is 0.45."""
    table = mstools.simulate(Rules.preset("intermediate"), 800, SEED, strategy="efficient")
    assert table.mean_efficiency[0] > 1.17


def test_a_board_larger_than_the_patch_is_played_about_as_well():
    table = mstools.simulate(Rules(100, 100, 1400, "zero"), 4, SEED, strategy="efficient")
    assert table.mean_efficiency[0] > 1.12


def test_the_summary_has_the_mean_of_the_wins_and_the_paired_difference():
    run = Rules.preset("beginner"), "efficient", "safest", 1000, SEED
    row, games = mstools.compare(*run).iloc[0], mstools.compare(*run, per_game=True)
    games["efficiency"] = (games.bbbv / games.clicks).where(games.won == 1)
    ours, theirs = (games.efficiency[first::2].to_numpy() for first in (0, 1))
    for name, values in ("mean_efficiency", ours), ("efficiency_difference", ours - theirs):
        values = values[~np.isnan(values)]
        half_width = 1.96 * values.std(ddof=1) / len(values) ** 0.5
        assert row[name] == pytest.approx(values.mean())
        assert row[f"{name}_high"] - row[name] == pytest.approx(half_width, rel=0.01)


def test_the_reports_give_the_efficiency(run):
    board = "--preset", "beginner", "--n", 50
    assert "Efficiency" not in run("simulate", *board).stdout
    assert run("compare", "efficient", "safest", *board).stdout.count("  Efficiency ") == 3
    assert "efficiency of wins" in run("compare", "efficient", "safest", "basic", *board).stdout


def test_a_lost_game_is_kept_with_its_flags_and_chords(run):
    run("simulate", "--strategy", "efficient", "--n", 6, "--seed", SEED, "--replays-out", "lost")
    kept = {int(file.stem[-4:]): json.loads(file.read_text()) for file in Path("lost").iterdir()}
    games = {number: refereed(Rules.preset("expert"), number) for number in range(6)}
    lost = {number: clicks for number, (won, clicks, *_) in games.items() if not won}
    assert {number: len(saved["moves"]) for number, saved in kept.items()} == lost != {}


def test_it_cannot_guess_at_random():
    with pytest.raises(InputError, match="cannot guess at random"):
        mstools.simulate(Rules(3, 3, 1), strategy="efficient,counting=off")
