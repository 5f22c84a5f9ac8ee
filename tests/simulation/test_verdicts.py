"""Verdicts, against games played again by hand and judged from every cell's chance of a mine."""

import io
import itertools
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import mstools
from mstools import Game, Position, Rules
from mstools.custom.loading import parse_strategy
from mstools.model.cells import neighbour_counts
from mstools.simulation import xp_risks
from mstools.simulation.chunks import Chunk, play_chunk
from mstools.simulation.run import Run
from mstools.simulation.tally import VERDICT_COUNTS, games_table

SMALL = ("--preset", "beginner", "--seed", 1, "--n", 300)


def careless(position):
    safe = mstools.analyze(position).safe
    return random.choice(safe if safe and random.random() < 0.8 else position.hidden)


def judged_by_hand(board, cells):
    game, found, verdict = Game(board), Counter(), "forced"
    game.click(*cells[0])
    for cell in cells[1:]:
        position = game.position
        if position.cells[cell] == Position.HIDDEN:
            risks = mstools.analyze(position).probabilities
            least = risks[position.cells == Position.HIDDEN].min()
            if risks[cell] > 0:
                verdict = "blunder" if risks[cell] == 1 else "forced" if least else "needless"
                found["blunders" if verdict == "blunder" else f"{verdict}_guesses"] += 1
                found["excess_risk"] += risks[cell] - least
            game.click(*cell)
    assert game.status != "playing"
    found[f"lost_{verdict}"] += game.status == "lost"
    return found


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["basic", "logic", "safest", "lookahead", "deep", careless])
@pytest.mark.parametrize(
    "rules", [Rules(6, 6, 7), Rules(3, 4, 5, "any"), Rules(9, 12, 22)], ids=str
)
def test_every_guess_gets_its_verdict(strategy, rules):
    chunk = Chunk(range(60), rules, with_trajectories=True, with_verdicts=True)
    strategies = (parse_strategy(strategy),)
    played = play_chunk(strategies, 1, chunk)
    table = games_table(Run(rules, strategies, 60), played.results)
    for game, trajectory in enumerate(played.trajectories[0]["cell"].tolist()):
        padded = (divmod(index, rules.cols + 1) for index in trajectory if index)
        cells = [(row - 1, col - 1) for row, col in padded]
        expected = judged_by_hand(mstools.generate(rules, 1, game), cells)
        for name in *VERDICT_COUNTS, "excess_risk":
            assert table[name][game] == pytest.approx(expected[name], abs=1e-6), (game, name)
    assert table.forced_guesses.any()
    assert table.blunders.any() == (strategy in ("basic", careless))
    assert table.lost_needless.any() == table.blunders.any() or rules.rows == 3


def test_the_summary_follows_from_the_games(run):
    result = run("compare", "basic", "safest", *SMALL, "--games-out", "g.csv", "--out", "s.csv")
    summary, games = pd.read_csv("s.csv"), pd.read_csv("g.csv").groupby("strategy")
    counts = list(VERDICT_COUNTS)
    assert np.array_equal(summary[counts], games[counts].sum())
    assert list(summary.mean_excess_risk) == pytest.approx([games.excess_risk.mean().basic, 0])
    lost = summary.games - summary.wins
    assert list(summary.loc[:, "lost_forced":"lost_illegal"].sum(axis=1)) == list(lost)
    assert f"{summary.lost_needless[0] / lost[0]:.0%} by a needless one" in result.stdout


def test_without_verdicts_their_cells_are_empty_and_the_rest_is_the_same(run):
    command = ("simulate", "--strategy", "basic", *SMALL, "--out", "-")
    judged, plain = (
        pd.read_csv(io.StringIO(run(*command, *more).stdout)).drop(columns="seconds")
        for more in ([], ["--no-verdicts", "--games-out", "g.csv"])
    )
    assert plain.loc[:, "lost_forced":"mean_excess_risk"].isna().all(axis=None)
    assert plain.loc[:, :"lost_in_endgame"].equals(judged.loc[:, :"lost_in_endgame"])
    assert "lost_forced" not in pd.read_csv("g.csv")


def dealt_under_xp(rules):
    """The board of every layout, with a mine under the start moved as the rule says."""
    size, start = rules.rows * rules.cols, rules.start[0] * rules.cols + rules.start[1]
    for mines in map(set, itertools.combinations(range(size), rules.mines)):
        if start in mines:
            mines ^= {start, min(set(range(size)) - mines)}
        yield np.isin(np.arange(size), list(mines)).reshape(rules.rows, rules.cols)


@pytest.mark.parametrize("start", [(0, 0), (2, 2)])
def test_excess_risks_under_xp_are_those_of_the_real_dealing(monkeypatch, start):
    monkeypatch.setattr(xp_risks, "_CELLS_AT_ONCE", 12 * 7)  # so that games straddle the blocks
    rules, asked = Rules(3, 4, 4, "xp", start), []
    boards = np.array(list(dealt_under_xp(rules)))
    numbers = np.array([np.where(mined, -1, neighbour_counts(mined)) for mined in boards])

    def chosen(position):
        cell, hidden = random.choice(position.hidden), position.cells == Position.HIDDEN
        risks = boards[((numbers == position.cells) | hidden).all(axis=(1, 2))].mean(axis=0)
        asked.append(risks[cell] - risks[hidden].min())
        return cell

    games = mstools.simulate(rules, 100, 1, strategy=chosen, jobs=1, per_game=True)
    by_game = np.split(asked, (games.clicks - 1).cumsum()[:-1])
    assert list(games.excess_risk) == pytest.approx(list(map(sum, by_game)), abs=1e-6)
    assert mstools.simulate(rules, 300, 1, strategy="safest").mean_excess_risk[0] > 0
