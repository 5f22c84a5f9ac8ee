import os
import subprocess
import sys
from pathlib import Path

import pytest

from mstools import Board, Game, Rules, check, generate, read_boards

ROOT = Path(__file__).resolve().parents[2]


def size(rows, cols, mines):
    return "--rows", rows, "--cols", cols, "--mines", mines


@pytest.mark.parametrize("first_click", ["safe", "zero", "xp", "any"])
def test_board_i_is_game_i_of_the_seed(run, first_click):
    options = [*size(300, 400, 50), "--first-click", first_click]
    assert run("gen", *options, "--n", 7, "--seed", 3, "--out", "boards.txt").exit_code == 0
    rules = Rules(300, 400, 50, first_click)
    assert list(read_boards("boards.txt")) == [generate(rules, 3, game) for game in range(7)]


@pytest.mark.parametrize(("mines", "method"), [(99, "rejection"), (170, "repair")])
def test_no_guess_boards_are_the_same_on_any_cores(run, mines, method):
    rules = Rules(16, 30, mines, "zero")
    expected = "".join(str(generate(rules, 4, game, no_guess=True)) for game in range(300))
    for jobs in (1, 3):
        result = run("gen", "--no-guess", "--mines", mines, "--n", 300, "--seed", 4, "--jobs", jobs)
        assert result.stdout == expected
        assert f"by {method}" in result.stderr


def test_a_drawn_seed_is_printed(run):
    first = run("gen", "--n", 2)
    seed = first.stderr.split("seed ")[1].split(".")[0]
    assert run("gen", "--n", 2, "--seed", seed).stdout == first.stdout


def test_the_3bv_filter_keeps_the_dealt_boards_that_pass(run):
    run("gen", "--min-3bv", 170, "--max-3bv", 180, "--n", 100, "--seed", 5, "--out", "boards.txt")
    boards = list(read_boards("boards.txt"))
    assert {board.bbbv for board in boards} == set(range(170, 181))
    dealt = [generate(Rules.preset("expert"), 5, game) for game in range(100)]
    assert [a == b for a, b in zip(boards, dealt, strict=True)] == [
        170 <= board.bbbv <= 180 for board in dealt
    ]


def test_no_total(run):
    grades = []
    for option in ("--use-total", "--no-total"):
        run("gen", "--no-guess", option, "--n", 30, "--seed", 1, "--out", "boards.txt", "--force")
        grades.append({check(board).grade for board in read_boards("boards.txt")})
    assert grades[0] - grades[1] == {"mine-total"}


@pytest.mark.parametrize("jobs", [1, 3])
def test_distinct_skips_repeats_and_finds_every_board(run, jobs):
    run("gen", *size(3, 4, 3), "--distinct", "--n", 165, "--seed", 1, "--jobs", jobs, "--out", "b")
    games = (generate(Rules(3, 4, 3), 1, game) for game in range(3000))
    assert list(read_boards("b")) == list(dict.fromkeys(games))


def test_a_folder_gets_one_file_a_board(run):
    run("gen", "--no-guess", "--n", 3, "--seed", 1, "--format", "mine", "--out", "puzzles/")
    assert len(list(Path("puzzles").iterdir())) == 3
    assert [check(board).no_guess for board in read_boards("puzzles")] == [True] * 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--no-guess", *size(5, 2, 1), "--start", "0,0"], "1,000,000 needed a guess"),
        (["--min-3bv", 300, "--effort", 500], "500 had the wrong 3BV"),
        (["--grade", "chain", *size(4, 4, 0), "--effort", 9], "9 had a grade below chain"),
        (["--no-guess", "--mines", 200, "--method", "rejection", "--effort", 50], "limit of 50"),
        (["--distinct", "--n", 8, *size(3, 3, 1), "--max-3bv", 1], "3 of 8 distinct"),
    ],
)
def test_a_request_that_cannot_be_met_fails_with_its_reason(run, options, reason):
    result = run("gen", *options, "--seed", 1, "--out", "boards.txt")
    assert result.exit_code == 1
    assert reason in result.stderr
    assert not list(Path().iterdir())


def test_output_up_to_a_failure_is_the_same_on_any_cores(run):
    options = ["--no-guess", "--effort", 30, "--n", 5000, "--seed", 1]
    one, three = (run("gen", *options, "--jobs", jobs) for jobs in (1, 3))
    assert one.exit_code == 1
    assert one.stdout == three.stdout != ""
    assert f"gave up on board {one.stdout.count('S')} " in three.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--no-guess", *size(5, 5, 17), "--start", "2,2"], "at most 16"),
        (["--no-guess", *size(5, 5, 22), "--start", "0,0"], "at most 21"),
        ([*size(5, 5, 25)], "at most 24"),
        (["--n", 0], "at least 1"),
        (["--effort", 0], "at least 1"),
        (["--min-3bv", 9, "--max-3bv", 8], "no 3BV"),
        (["--min-3bv", 382], "381 safe cells"),
        (["--no-guess", "--first-click", "any"], "free start"),
        (["--no-total"], "add --no-guess"),
        (["--grade", "mine-total", "--no-total"], "cannot go with"),
        (["--min-grade", "chain", "--max-grade", "one-number"], "no grade"),
        (["--grade", "chain", "--max-grade", "chain"], "not both"),
        (["--distinct", "--n", 9, *size(3, 3, 1)], "allow 8"),
    ],
)
def test_impossible_requests_are_refused_at_once(run, options, message):
    result = run("gen", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_the_fullest_board_is_won_by_its_first_click(run):
    result = run("gen", "--no-guess", *size(5, 5, 16), "--start", "2,2")
    assert result.stdout == "5 5\n*****\n*...*\n*.S.*\n*...*\n*****\n"
    game = Game(Board.from_text(result.stdout))
    game.click(2, 2)
    assert game.status == "won"


def test_boards_that_need_no_solver_do_not_load_it():
    script = (
        "import sys; from mstools.cli.main import cli\n"
        "for extra in ([], ['--min-3bv', '150']): cli(['gen', *extra], standalone_mode=False)\n"
        "sys.exit('mstools.solver.logic.prove' in sys.modules)"
    )
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-c", script], env=env, check=True, capture_output=True)
