"""Many strategies in one table, the grades of their answers, and the games that they lost."""

import itertools
import json
import os
import random
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mstools
from mstools import Board, InputError, Position, Rules
from mstools.formats.codecs.saved_game import parse_saved_game
from mstools.model.cells import neighbour_counts
from mstools.simulation.statistics import paired_difference, z_for_all_pairs

BEGINNER = Rules.preset("beginner")
THREE = ["basic", "safest", "logic"]


def test_each_is_ranked_and_paired_with_the_leader():
    table = mstools.compare(BEGINNER, THREE, n=2000, seed=1)
    games = mstools.compare(BEGINNER, THREE, n=2000, seed=1, per_game=True)
    won = games.pivot(index="game", columns="strategy", values="won")[table.strategy]
    assert list(table.wins) == list(won.sum()) == sorted(won.sum(), reverse=True)
    assert (list(table["rank"]), set(table.versus)) == ([1, 2, 3], {"safest"})
    assert list(table.won_alone) == list(won.gt(won.safest, axis=0).sum())
    assert list(table.difference) == pytest.approx(list(won.mean() - won.safest.mean()))
    pair, last = mstools.compare(BEGINNER, "basic", "safest", 2000, 1).iloc[0], table.iloc[2]
    assert last.difference_low < pair.difference_low < pair.difference_high < last.difference_high
    assert "rank" not in pair


def test_the_intervals_of_ten_equals_hold_together_95_times_in_100():
    z, covered = z_for_all_pairs(10), []
    for won in np.random.default_rng(1).random((1000, 10, 300)) < 0.5:
        leader = won[won.sum(axis=1).argmax()]
        alone = zip((won > leader).sum(axis=1), (won < leader).sum(axis=1), strict=True)
        covered.append(all(paired_difference(*pair, 300, z).high >= 0 for pair in alone))
    assert 0.95 <= np.mean(covered) < 0.99


def test_the_precision_is_that_of_the_widest_difference():
    def widest(table):
        sides = table.difference_high - table.difference, table.difference - table.difference_low
        return np.max(sides)

    table = mstools.compare(BEGINNER, THREE, seed=1, precision=3)
    shorter = mstools.compare(BEGINNER, THREE, n=table.games[0] - 100, seed=1)
    assert widest(table) <= 0.03 < widest(shorter)


def test_one_strategy_is_no_comparison():
    with pytest.raises(InputError, match="at least two"):
        mstools.compare(BEGINNER, ["basic"])


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ten_entrants_survive_sigkill(run, program, spawn, state_folder):
    bodies = {
        "hangs": "if len(hidden) == 9: time.sleep(99)",
        "crashes": "if len(hidden) < 12: os.abort()",
        "talks": "answer = 'Nice weather.'",
        "kills": "if os.path.exists('kill') and log.tell() > 9000: os.kill(os.getppid(), 9)",
        **{f"takes{k}": f"answer = '%d %d' % hidden[{k}]" for k in (-1, -2, 2)},
    }
    entrants = [f"{program(body, name)},name={name}" for name, body in bodies.items()]
    command = ["compare", *entrants, *THREE, "--rows", 5, "--cols", 7, "--mines", 4, "--n", 12]
    command += ["--seed", 1, "--illegal", "lose", "--faults", "lose", "--move-time", 0.5]
    command += ["--jobs", 1]
    Path("kill").touch()
    process = spawn("-m", "mstools", *command, "--out", "a.csv", stderr=subprocess.PIPE)
    process.communicate()  # returns only once the programs have gone too
    assert process.returncode == -9
    Path("kill").unlink()
    resumed = run(*command, "--out", "a.csv")
    assert "Resuming after" in resumed.stderr
    run(*command, "--out", "b.csv")
    table, unbroken = (pd.read_csv(name).drop(columns="seconds") for name in ("a.csv", "b.csv"))
    pd.testing.assert_frame_equal(table, unbroken)
    rows = table.set_index("strategy")
    assert rows.late_answers.hangs == rows.faults.hangs > 0
    assert rows.faults.crashes > rows.late_answers.crashes == rows.faults.talks == 0
    assert rows.lost_illegal.talks == 12 - rows.wins.talks
    assert all(name in resumed.stdout for name in [*bodies, "late answer", "crash", "illegal"])
    assert not any(state_folder.glob("*/*"))


def test_right_answers_and_luck_against_every_layout():
    rules, expected = Rules(3, 5, 3), Counter()
    layouts = itertools.combinations(range(15), 3)
    boards = np.array([np.isin(range(15), mines).reshape(3, 5) for mines in layouts])
    numbers = np.array([np.where(mined, -1, neighbour_counts(mined)) for mined in boards])

    def is_safe_by_one_number(cells, hidden):
        mines = hidden & (neighbour_counts(~hidden & (neighbour_counts(hidden) == cells)) > 0)
        satisfied = ~hidden & (neighbour_counts(mines) == cells)
        return (hidden & ~mines & (neighbour_counts(satisfied) > 0)).any()

    def careless(position):
        cells, hidden = position.cells, position.cells == Position.HIDDEN
        safe = hidden & ~boards[((numbers == cells) | hidden).all(axis=(1, 2))].any(axis=0)
        cell = random.choice(position.hidden) if random.random() < 0.9 else None
        if safe.any():
            grade = "easy" if is_safe_by_one_number(cells, hidden) else "hard"
            expected[grade] += 1
            expected[grade, "right"] += bool(cell and safe[cell])
            expected[grade, "luck"] += safe.sum() / hidden.sum()
        return cell

    options = {"jobs": 1, "illegal": "lose", "grades": True}
    row = mstools.simulate(rules, 400, 1, strategy=careless, **options).iloc[0].fillna(0)
    assert row.one_number_positions == expected["easy"] > 20
    assert row.one_number_right == pytest.approx(expected["easy", "right"] / expected["easy"])
    assert row.one_number_luck == pytest.approx(expected["easy", "luck"] / expected["easy"])
    hard = [
        (row[f"{g}_positions"], row[f"{g}_right"]) for g in ("two_numbers", "chain", "mine_total")
    ]
    assert sum(count for count, _ in hard) == expected["hard"] > 20
    assert sum(count * share for count, share in hard) == pytest.approx(expected["hard", "right"])


@pytest.mark.parametrize("grade", ["two-numbers", "chain", "mine-total"])
def test_logic_is_always_right_and_luck_is_not(grade):
    rules, prefix = Rules.preset("beginner", "zero"), grade.replace("-", "_") + "_"
    boards = [mstools.generate(rules, 1, game, grade=grade) for game in range(150)]
    table = mstools.compare(boards, "safest", "basic", seed=1, grades=True)
    sound, lucky = table.rename(columns=lambda name: name.removeprefix(prefix)).itertuples()
    assert (sound.positions >= 150, sound.right, sound.skill) == (True, 1, 1)
    assert lucky.skill < 0.25
    assert list(table.one_number_right) == [1, 1]
    assert table.mine_total_positions.any() == (grade == "mine-total")


def test_a_careful_guesser_that_ignores_the_total_shows_no_skill_with_it():
    def careful(position):
        risks = mstools.analyze(position.replace(mines=None, density=10 / 81)).probabilities
        return min(position.hidden, key=lambda cell: risks[cell])

    rules = Rules.preset("beginner", "zero")
    boards = [mstools.generate(rules, 1, game, grade="mine-total") for game in range(100)]
    row = mstools.simulate(boards, seed=1, strategy=careful, jobs=1, grades=True).iloc[0]
    assert min(row.no_guess_rate, row.mine_total_right) > 0.6
    assert (row.two_numbers_skill, row.mine_total_skill) == (1, pytest.approx(0, abs=0.1))


@pytest.mark.parametrize("source", [("--preset", "beginner"), ("--boards", "boards.txt")])
def test_lost_games_are_kept_as_they_were_played(run, program, source):
    run("gen", "--preset", "beginner", "--seed", 1, "--n", 20, "--out", "boards.txt")
    body = "answer = '%d %d' % hidden[os.urandom(1)[0] % 3] if len(hidden) > 30 else '0 0'"
    command = ("compare", program(body) + ",name=a/b", "basic", *source, "--n", 20, "--seed", 1)
    command += ("--illegal", "lose", "--jobs", 1, "--replays-out", "lost")
    run(*command, "--games-out", "games.csv")
    lost = pd.read_csv("games.csv").query("won == 0")
    for row in lost.itertuples():
        name = f"{row.strategy.replace('/', '-')}-seed1-game{row.game:04}"
        file = Path("lost", name + "-illegal" * row.lost_illegal + ".json")
        game = parse_saved_game(file.read_bytes()).played()
        assert Board(game.board.mined) == Board(mstools.generate(BEGINNER, 1, row.game).mined)
        assert (len(game.moves), game.opened) == (row.clicks, row.opened)
        assert game.status == ("playing" if row.lost_illegal else "lost")
    assert len(list(Path("lost").iterdir())) == len(lost) > lost.lost_illegal.sum() > 0
    assert json.loads(run("review", file, "--json").stdout)["won"] is False
    assert "exists: add --force" in run(*command).stderr
    assert run(*command, "--n", 1, "--force").exit_code == 0
    assert len(list(Path("lost").iterdir())) <= 2
