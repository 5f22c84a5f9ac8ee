import io
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import binomtest

import mstools
from mstools import Rules
from mstools.rules import FIRST_CLICKS
from mstools.simulation.summary_file import SummaryFile

SUMMARY_COLUMNS = (
    "rows,cols,mines,first_click,start_row,start_col,strategy,settings,boards,seed,games,wins,"
    "win_rate,ci_low,ci_high,mean_guesses,no_guess_rate,mean_3bv,inexact_moves,seconds,version"
)
SMALL = ("--preset", "beginner", "--seed", 1)


def table_in(result):
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout))


def test_the_summary_follows_from_the_games(run):
    result = run("simulate", *SMALL, "--n", 500, "--games-out", "games.csv")
    assert "9x9, 10 mines, safe first click at (0, 0)" in result.stdout
    assert Path("results/simulate.csv").read_text().startswith(SUMMARY_COLUMNS)
    row, games = pd.read_csv("results/simulate.csv").iloc[0], pd.read_csv("games.csv")
    assert list(games.game) == list(range(500))
    assert ((games.opened == 71) == games.won).all()
    assert games.bbbv[7] == mstools.generate(Rules.preset("beginner"), 1, 7).bbbv
    interval = binomtest(games.won.sum(), 500).proportion_ci(method="wilson")
    assert (row.games, row.wins) == (500, games.won.sum())
    assert (row.ci_low, row.ci_high) == pytest.approx(interval)
    assert row.mean_guesses == pytest.approx(games.guesses.mean())
    assert row.no_guess_rate == pytest.approx((games.guesses == 0).mean())
    assert row.mean_3bv == pytest.approx(games.bbbv.mean())


def test_python_and_the_command_give_the_same_row(run):
    printed = table_in(run("simulate", *SMALL, "--n", 200, "--out", "-"))
    returned = mstools.simulate(Rules.preset("beginner"), n=200, seed=1)
    assert list(printed) == list(returned)
    assert printed.wins[0] == returned.wins[0]


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["basic", "safest"])
@pytest.mark.parametrize("first_click", FIRST_CLICKS)
def test_games_depend_on_neither_threads_nor_where_boards_come_from(run, strategy, first_click):
    rules = ("--preset", "intermediate", "--first-click", first_click)
    run("gen", *rules, "--n", 300, "--seed", 5, "--out", "boards.txt")
    common = ("simulate", "--strategy", strategy, "--seed", 5, "--games-out", "-")
    alone = run(*common, *rules, "--n", 300, "--jobs", 1).stdout
    assert len(alone.splitlines()) == 301
    assert run(*common, *rules, "--n", 300, "--jobs", 2).stdout == alone
    given, dealt = table_in(run(*common, "--boards", "boards.txt")), pd.read_csv(io.StringIO(alone))
    if first_click == "xp":  # a file does not say how its boards were dealt
        given["excess_risk"] = dealt.excess_risk
    pd.testing.assert_frame_equal(given, dealt, check_exact=True)


def test_boards_of_mixed_sizes_play_from_their_start_or_the_given_one(run):
    boards = "1 3\nS.*\n1 3\n..*\n2 3\n*..\n...\n"
    options = ("--boards", "-", "--start", "0,2", "--games-out", "games.csv", "--out", "-")
    row = table_in(run("simulate", *options, input=boards)).iloc[0]
    assert list(pd.read_csv("games.csv").opened[:2]) == [2, 0]
    assert (row.games, row.cols) == (3, 3)
    assert pd.isna(row.rows)
    assert pd.isna(row.adjusted)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--rows", 3, "--cols", 3, "--mines", 9), "at most 8"),
        (("--rows", 3, "--cols", 3), "needs --mines"),
        (("--start", "16,0"), "off the board"),
        (("--n", 0), "at least 1"),
        (("--jobs", 0), "at least 1"),
        (("--precision", 0), "from 0.0001 to 50"),
        (("--precision", "nan"), "from 0.0001 to 50"),
        (("--seed", -1), "at least 0"),
        (("--strategy", "safets"), "did you mean 'safest'"),
        (("--strategy", "safest,tiebreak=off"), "did you mean 'tie_break'"),
        (("--strategy", "safest,tie_break=7"), "true or false"),
        (("--out", "."), "folder"),
        (("--out", "other.csv/deeper.csv"), "cannot write"),
        (("--out", "other.csv"), "other than a summary"),
        (("--games-out", "other.csv"), "other than a table of games"),
        (("--out", "a.csv", "--games-out", "a.csv"), "different files"),
        (("--boards", "missing.txt"), "cannot read missing.txt"),
        (("--boards", "other.csv", "--preset", "expert"), "--preset cannot be used"),
    ],
)
def test_bad_input_is_refused_before_any_game(run, options, message):
    Path("other.csv").write_text("name,age\n")
    result = run("simulate", "--n", 10**12, *options)
    assert result.exit_code == 2
    assert message in result.stderr
    assert Path("other.csv").read_text() == "name,age\n"


def test_a_summary_keeps_its_own_rows_and_columns(run):
    Path("old.csv").write_text(f"{SUMMARY_COLUMNS},note\n{'007,' * 21}mine\n", "utf-8-sig")
    run("simulate", *SMALL, "--n", 1, "--out", "old.csv")
    table = pd.read_csv("old.csv", dtype=str, keep_default_na=False)
    assert (list(table.note), list(table.games)) == (["mine", ""], ["007", "1"])


def test_a_file_name_does_not_become_a_formula(run):
    Path("=1+1").write_text("1 3\nS.*\n")
    assert table_in(run("simulate", "--boards", "=1+1", "--out", "-")).boards[0] == "'=1+1"


def test_runs_that_add_at_once_all_keep_their_row(tmp_path):
    (row,), path = (
        mstools.simulate(Rules(3, 3, 1), n=1).to_dict("records"),
        str(tmp_path / "shared.csv"),
    )
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda seed: SummaryFile(path).add([row | {"seed": seed}]), range(16)))
    assert sorted(pd.read_csv(path).seed) == list(range(16))


def test_losses_follow_from_the_games(run):
    options = ("--first-click", "any", "--strategy", "basic", "--n", 1000, "--games-out", "g.csv")
    result = run("simulate", *SMALL, *options)
    row, lost = pd.read_csv("results/simulate.csv").iloc[0], pd.read_csv("g.csv").query("won == 0")
    by_guess = row["lost_on_first_click":"lost_on_later_guess"]
    assert list(by_guess) == list(lost.guesses.clip(upper=4).value_counts().sort_index())
    tenths = pd.cut(lost.opened, [0, 7.1, 63.9, 71], right=False).value_counts(sort=False)
    assert list(row["lost_early":"lost_late"]) == list(tenths)
    assert f"{row.lost_on_guess_2 / len(lost):.0%} on the second" in result.stdout


def test_losses_in_the_endgame_follow_from_the_games(run):
    row = table_in(run("simulate", *SMALL, "--n", 300, "--games-out", "g.csv", "--out", "-"))
    assert row.lost_in_endgame[0] == pd.read_csv("g.csv").query("won == 0").reached_endgame.sum()


@pytest.mark.parametrize("jobs", [1, 3])
def test_precision_ends_a_run_at_the_first_hundred_that_meets_it(run, jobs):
    options = ("--strategy", "basic", "--precision", 1, "--jobs", jobs, "--games-out", "g.csv")
    row = table_in(run("simulate", *SMALL, *options, "--out", "-")).iloc[0]
    won = pd.read_csv("g.csv").won

    def half_width(games):
        low, high = binomtest(won[:games].sum(), games).proportion_ci(method="wilson")
        return max(high - won[:games].mean(), won[:games].mean() - low)

    assert len(won) == row.games
    assert [n for n in range(100, len(won) + 1, 100) if half_width(n) <= 0.01] == [row.games]


def test_n_limits_a_run_to_a_precision():
    assert mstools.simulate(Rules(4, 4, 4), 250, strategy="basic", precision=0.01).games[0] == 250


def test_the_manual_runs_and_names_every_column(run, examples):
    exec(examples("simulating.md", "python")[0], found := {})
    run("compare", "safest", "basic", *SMALL, "--n", 1, "--games-out", "games.csv")
    manual = (Path(mstools.__file__).parents[1] / "docs/run-files.md").read_text("utf-8")
    for column in [*found["table"], *pd.read_csv("games.csv")]:
        assert f"`{column}`" in manual


def test_python_gives_the_games_and_plays_given_boards(run):
    rules, options = Rules.preset("beginner"), {"seed": 1, "per_game": True}
    written = table_in(run("compare", "safest", "basic", *SMALL, "--n", 40, "--games-out", "-"))
    dealt = mstools.compare(rules, "safest", "basic", 40, **options)
    pd.testing.assert_frame_equal(dealt, written)
    boards = (mstools.Board(mstools.generate(rules, 1, game).mined) for game in range(40))
    given = mstools.compare(boards, "safest", "basic", start=(0, 0), **options)
    pd.testing.assert_frame_equal(given, written)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([], {}, "no boards"),
        ([[[0, 1]]], {}, "some Boards, not lists"),
        (Rules(3, 3, 1), {"start": (1, 1)}, "start goes with given boards"),
    ],
)
def test_wrong_boards_in_python(source, options, message):
    with pytest.raises(mstools.InputError, match=message):
        mstools.simulate(source, **options)
