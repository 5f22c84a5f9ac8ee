"""How often each interval holds the truth. `pytest -s` prints the least that each test finds."""

from functools import cache
from math import comb

import numpy as np
import pytest

import mstools
from mstools import Rules
from mstools.simulation.statistics import mean, paired_difference, wilson
from mstools.views.summary import summary_text
from tests.simulation.test_games import every_board, play

RUNS, STEP, STEPS = 2000, 100, 20
RARE = np.geomspace(0.00002, 0.05, 40)


def coverage(interval, totals, truth, precision=0.0):
    """`totals` are those of each run after each hundred games. It ends as `--precision` says."""
    covered = 0
    for run in totals:
        for step in range(STEPS) if precision else [STEPS - 1]:
            estimate = interval(*run[step], (step + 1) * STEP)
            if estimate.half_width <= precision:
                break
        covered += estimate.low <= truth <= estimate.high
    return covered / len(totals)


def drawn(*chances):
    counts = np.random.default_rng(1).multinomial(STEP, [*chances, 0], (RUNS, STEPS))
    return counts[..., :-1].cumsum(axis=1).tolist()


def assert_about_95(coverages):
    print(f"least {min(coverages):.1%}, mean {np.mean(coverages):.1%}")
    assert min(coverages) > 0.92
    assert 0.945 < np.mean(coverages) < 0.99


@pytest.mark.slow
@pytest.mark.parametrize("precision", [0, 0.01])
def test_a_win_rate(precision):
    rates = [*RARE[::2], 0.4, *1 - RARE[1::2]]
    interval = cache(wilson)
    assert_about_95([coverage(interval, drawn(rate), rate, precision) for rate in rates])


@pytest.mark.slow
@pytest.mark.parametrize("precision", [0, 0.01])
def test_a_difference(precision):
    pairs = [(first, first * share) for first in RARE[15::2] for share in (0, 0.1, 0.5)]
    interval = cache(paired_difference)
    assert_about_95([coverage(interval, drawn(a, b), a - b, precision) for a, b in pairs])


@pytest.mark.slow
@pytest.mark.parametrize("games", [20, 200, 2000])
def test_adjusted_figures(games):
    """Every layout is played once, which gives the truth, and runs are drawn from those games."""
    coverages = []
    for rules in Rules(8, 8, 2), Rules(4, 5, 4):
        boards = every_board(rules)
        assert len(boards) == comb(rules.rows * rules.cols - 1, rules.mines)
        best, other = (play(rules, name, boards=boards) for name in ("lookahead", "safest"))
        for scores in best["adjusted_win"], best["adjusted_win"] - other["adjusted_win"]:
            runs = np.random.default_rng(1).choice(scores, (RUNS, games))
            estimates = [mean(run.sum(), run @ run, games) for run in runs]
            coverages.append(np.mean([e.low <= scores.mean() <= e.high for e in estimates]))
    print(f"least {min(coverages):.1%}")
    assert min(coverages) > 0.935


def test_an_adjusted_figure_where_the_wins_end_the_run():
    rules, covered = Rules(4, 5, 4), []
    results = play(rules, "lookahead", boards=every_board(rules))
    for picks in np.random.default_rng(1).integers(len(results), size=(RUNS, STEPS * STEP)):
        wins = results["won"][picks].cumsum()
        games = next(
            n for n in range(STEP, len(wins), STEP) if wilson(wins[n - 1], n).half_width < 0.03
        )
        scores = results["adjusted_win"][picks[:games]]
        _, low, high = mean(scores.sum(), scores @ scores, games)
        covered.append(low <= results["won"].mean() <= high)
    print(f"least {np.mean(covered):.1%}")
    assert np.mean(covered) > 0.935


def test_games_that_all_agree_prove_nothing_certain():
    row = mstools.compare(Rules(3, 3, 0), "safest", "logic", 1000, 1).iloc[0]
    assert row.adjusted_low == pytest.approx(1 - 3.84 / 1000, abs=1e-5)
    assert row.adjusted_difference_high == pytest.approx(3.84 / 1000, abs=1e-5)


def test_rounding_closes_no_interval():
    table = mstools.simulate(Rules(3, 3, 0), 1, 1, strategy="basic")
    text = summary_text(table.assign(ci_low=wilson(10**7, 10**7).low).to_dict("records"))
    assert "99.999962% to 100.000000%" in text
