import re

import pytest
from click.testing import CliRunner

import mstools
from mstools import Rules
from tuning.gain import main

BOARD = ("--rows", 7, "--cols", 7, "--mines", 10, "--seed", 1)


def gains(*arguments):
    output = CliRunner().invoke(main, arguments, catch_exceptions=False).output
    return [tuple(map(float, found)) for found in re.findall(r": (\S+) ± (\S+) points", output)]


@pytest.mark.slow
def test_the_gain_is_that_of_whole_games_and_nothing_for_the_same_play(run):
    run("dataset", *BOARD, "--n", 3000, "--strategy", "safest", "--out", "old.npz")
    same, (points, half_width) = gains("old.npz", "safest", "lookahead")
    played = mstools.compare(Rules(7, 7, 10), "lookahead", "safest", 30_000, seed=2).iloc[0]
    assert same == (0, 0)
    assert points > 3 * half_width
    assert points == pytest.approx(100 * played.adjusted_difference, abs=half_width + 0.25)


def test_positions_with_a_safe_cell_are_refused(run):
    run("dataset", *BOARD, "--n", 5, "--positions", "all", "--out", "all.npz")
    assert "need a guess" in CliRunner().invoke(main, ["all.npz", "safest"]).output
