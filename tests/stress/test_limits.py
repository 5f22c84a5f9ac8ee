"""The limits of docs/limits.md, just under and just over."""

import cProfile
import pstats
from pathlib import Path

import pytest

from mstools import Board, InputError, Rules, generate
from mstools.compiled.records import layout
from mstools.engine.minefield import Minefield
from mstools.engine.view import View
from mstools.formats.lines import MANY_LINES, MAX_LINE, MOST_SKIPPED
from mstools.parallel import BYTES_PER_JOB
from mstools.simulation.sweeps import read_config
from mstools.solver.guessing import Solver

SMALL_RUN = ("simulate", "--preset", "beginner", "--n", 2, "--out", "-")


@pytest.mark.parametrize("size", [(1, 1_000_000), (1_000_000, 1), (1000, 1000)])
def test_the_largest_boards(size):
    assert generate(Rules(*size, mines=0)).bbbv == 1
    with pytest.raises(InputError, match="the limit is 1,000,000"):
        Rules(size[0], size[1] + 1, mines=0)


@pytest.mark.parametrize(
    ("command", "option", "under", "over"),
    [
        (SMALL_RUN, "--jobs", 1024, 1025),
        (SMALL_RUN, "--seed", 2**63 - 1, 2**63),
        (SMALL_RUN, "--precision", 0.0001, 0.00009),
        (SMALL_RUN, "--precision", 50, 50.1),
        (("gen", "--rows", 2, "--mines", 1, "--format", "mbf"), "--cols", 255, 256),
    ],
)
def test_an_option(run, command, option, under, over):
    assert [run(*command, option, value).exit_code for value in (under, over)] == [0, 2]


def test_the_longest_line():
    assert Board.from_text("1 1\n" + ".".ljust(MAX_LINE) + "\n").cols == 1
    with pytest.raises(InputError, match="line 2 is over 8,000,000 characters"):
        Board.from_text("1 1\n" + ".".ljust(MAX_LINE + 1) + "\n")


@pytest.mark.slow
@pytest.mark.parametrize(("start", "filler"), [("1x1n", "1"), ("+---+\n", " ")])
def test_a_long_line_makes_no_pattern_backtrack(start, filler):
    """Trying each split of the filler would take hours."""
    with pytest.raises(InputError):
        Board.from_text(start + filler * 1_000_000 + "!")


@pytest.mark.parametrize(
    ("above", "line", "place"),
    [
        ("", ".\n", 1),
        ("", "0, 1\r\n", 1),
        ("", "*\n\n", 1),
        ("10\n", ".\n", 2),
        ("900 900\n", "3 17\n", MANY_LINES),
    ],
)
def test_a_million_short_lines_are_refused_without_being_read(above, line, place):
    with pytest.raises(InputError, match=f"line {place}, .* past the limit of 1,000,000 cells"):
        Board.from_text(above + line * 1_100_000)


@pytest.mark.parametrize("blank", ["\n", " \r\n", ",,\n"])
def test_blank_lines_are_passed_over_together(blank):
    """Taken one at a time, each would be a call of Python."""
    text, profile = blank * 1_000_000 + "*z\n", cProfile.Profile()
    with pytest.raises(InputError, match="line 1000001, column 2"):
        profile.runcall(Board.from_text, text)
    assert pstats.Stats(profile).total_calls < 100_000


@pytest.mark.parametrize("board", ["1 2\n*.", "2x1:u8", "?b=21&m=g", '{"grid": ["*."]}'])
def test_the_most_lines_of_words(board):
    assert Board.from_text(f"{board}\n" + "some words\n" * MOST_SKIPPED).mines == 1
    with pytest.raises(InputError, match="over 10,000 lines in a row hold no board"):
        Board.from_text(f"{board}\n" + "some words\n" * (MOST_SKIPPED + 1))


@pytest.mark.slow
def test_the_longest_narrow_grid():
    row = "*" + "." * 49 + "\n"
    assert Board.from_text(row * 20_000).mines == 20_000
    with pytest.raises(InputError, match=r"line 20001, .* past the limit"):
        Board.from_text(row * 20_001)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["analyze", "convert", "play", "review"])
def test_the_largest_saved_game(run, command):
    run("play", "--seed", 1, input="c 0 0\nsave game")
    Path("game").write_bytes(data := Path("game").read_bytes().strip().ljust(50_000_000))
    assert run(command, "game").exit_code == 0
    Path("game").write_bytes(data + b" ")
    assert "limit of 50,000,000 bytes" in run(command, "game").stderr


def test_the_most_runs_count_repeats(tmp_path):
    def runs(repeats):
        config = tmp_path / "sweep.toml"
        config.write_text(f"mines = {[1] * 100}\nstart = {[[0, 0]] * repeats}")
        return read_config(str(config)).runs

    assert len(runs(100)) == 1
    with pytest.raises(InputError, match="at most 10,000 runs"):
        runs(101)


@pytest.mark.parametrize(
    ("command", "limit"), [("sweep", 1_000_000), ("review", 50_000_000), ("plot", 100_000_000)]
)
def test_a_file_that_is_read_whole(run, command, limit):
    with Path("large.evf").open("wb") as file:
        file.truncate(limit + 1)
    result = run(command, "large.evf")
    assert result.exit_code == 2
    assert f"over the limit of {limit:,} bytes" in result.stderr


def test_a_job_is_allowed_more_than_its_records():
    records = sum(layout(record).itemsize for record in (Minefield, View, Solver))
    assert records + 100_000_000 < BYTES_PER_JOB
