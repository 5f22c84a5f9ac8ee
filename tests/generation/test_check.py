import csv
import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from mstools import Board, Game, Position, Rules, analyze, check, generate, read_boards
from mstools.analysis.proofs import goals
from mstools.formats.codecs.saved_game import SavedGame
from mstools.generation.checking import solution
from tests.generation import referee
from tests.generation.referee import GRADES

FIFTY_FIFTY = "5 2\nS.\n..\n..\n..\n*.\n"
ONE_ONE_TWO_ONE_ONE = "3 5\n.*.*.\n.....\n..S..\n"


def dealt(count, rules=None):
    return [generate(rules or Rules(8, 8, 13, "zero"), 1, game) for game in range(count)]


@pytest.mark.slow
def test_verdicts_agree_with_the_referee():
    grades = set()
    for board in dealt(150):
        verdict, player = check(board), referee.Player(board)
        assert verdict.grade == referee.grade(board)
        assert verdict.no_guess == player.clears(GRADES.index("mine-total"))
        grades.add(verdict.grade)
        if stall := verdict.stall:
            assert set(stall.position.hidden) == player.cells - player.opened
            assert stall.safe_left == len(player.cells - player.opened - player.mines)
            assert stall.position.flags == analyze(stall.position).mines
    assert grades == {*GRADES, None}


def test_steps_reach_the_verdict_and_are_no_harder_than_its_grade():
    for board in dealt(60):
        verdict, game, kinds = check(board), Game(board), ["one-number"]
        game.click(*board.start)
        for proof in solution(board, board.start):
            assert all(game.position.cells[cell] <= 8 for cell in proof.numbers)
            assert all(board.mined[cell] == proof.is_mine for cell in proof.cells)
            move = game.flag if proof.is_mine else game.click
            assert sum(move(*cell) for cell in proof.cells) > 0
            kinds.append(proof.kind)
        if verdict.stall:
            assert game.position == verdict.stall.position
        else:
            assert game.status == "won"
            assert max(kinds, key=GRADES.index) == verdict.grade


def test_steps_look_at_the_whole_board_only_when_they_are_stuck(monkeypatch):
    looks, risks_of = [], goals.risks_of
    monkeypatch.setattr(goals, "risks_of", lambda *given: looks.append(1) or risks_of(*given))
    board = generate(Rules(40, 40, 320, "zero"), seed=1, no_guess=True)
    kinds = [proof.kind for proof in solution(board, board.start)]
    assert len(kinds) > 500
    assert len(looks) <= 1 + kinds.count("chain") + kinds.count("mine-total")


def test_a_board_without_a_start_is_played_from_its_best_opening():
    for board in dealt(40, Rules(8, 8, 12, "any")):
        zeros = [
            cell
            for cell in np.ndindex(8, 8)
            if not board.mined[tuple(slice(max(0, at - 1), at + 2) for at in cell)].any()
        ]
        left = [
            (verdict.stall.safe_left if verdict.stall else 0)
            for verdict in [check(board), *(check(board, zero) for zero in zeros)]
        ]
        assert left[0] == min(left)


@pytest.mark.slow
def test_a_position_too_large_to_count_is_not_called_a_guess(run):
    mined = generate(Rules(1000, 1000, 350_000), 1).mined.copy()
    lanes = np.arange(1000) % 20 < 3  # of zeros, which lead to thousands of separate stalls
    mined[lanes, :] = mined[:, lanes] = False
    board = Board(mined, (0, 0))
    assert not check(board).no_guess
    assert "too tangled to tell" in run("check", "-", input=str(board)).stdout


def test_tathams_boards_need_no_guess(shared_data):
    with (shared_data / "files" / "tatham-ids.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        verdict = check(*read_boards(row["game_id"]))
        assert verdict.no_guess
        assert (verdict.grade != "mine-total") == (row["solvable_without_mine_count"] == "yes")


def test_a_board_once_reported_as_a_guess(run):
    fields = json.loads(run("check", "9x9:4,4,m00b7d48a3e0231c419200", "--json").stdout)
    assert (fields["mines"], fields["bbbv"], fields["no_guess"]) == (35, 22, True)


def test_a_line_a_board(run):
    result = run("check", "-", input=ONE_ONE_TWO_ONE_ONE + FIFTY_FIFTY)
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "Board 0: 3x5, 2 mines, 3BV 4, 1 opening. From (2, 2): no guess needed, grade two-numbers.",
        "Board 1: 5x2, 1 mine, 3BV 2, 1 opening. From (0, 0): needs a guess. "
        "Logic stalls with 1 safe cell left; it cannot decide (4, 0) and (4, 1).",
    ]
    assert "Logic clears 1 of 2 boards: 1 two-numbers." in result.stderr


def test_the_stall_can_be_read_back(run):
    expected = Position.from_text("5 2 1\n00\n00\n00\n11\n..\n")
    fields = json.loads(run("check", "-", "--json", input=FIFTY_FIFTY).stdout)
    assert (fields["no_guess"], fields["grade"]) == (False, None)
    assert Position.from_text(fields["stall"]["position"]) == expected
    assert Position.from_text(run("check", "-", input=FIFTY_FIFTY).stdout, mines=1) == expected


def test_steps_name_their_numbers(run):
    lines = run("check", "-", "--steps", input=ONE_ONE_TWO_ONE_ONE).stdout.splitlines()
    fields = json.loads(run("check", "-", "--steps", "--json", input=ONE_ONE_TWO_ONE_ONE).stdout)
    first = fields["steps"][0]
    assert (first["cells"], first["numbers"]) == ([[0, 2]], [[1, 0], [1, 1]])
    assert lines[2] == f"    1. [two-numbers] {first['text']}"
    assert len(lines) == 2 + len(fields["steps"])


def test_start_overrides_the_boards_own(run):
    result = run("check", "-", "--start", "4,1", input=FIFTY_FIFTY)
    assert "From (4, 1)" in result.stdout


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (FIFTY_FIFTY, ["--start", "4,0"], "board 0: the start (4, 0) holds a mine"),
        (FIFTY_FIFTY, ["--start", "-1,0"], "off the board"),
        ("1 2\n**\n", [], "nowhere to start"),
        ("", [], "no board"),
    ],
)
def test_bad_input(run, text, options, message):
    result = run("check", "-", *options, input=text)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.fixture
def saved(run):
    """A game on a board that needs a guess, saved after some moves."""

    def save(moves):
        Path("board.txt").write_text(FIFTY_FIFTY.replace("S", "."))
        Path("games").mkdir(exist_ok=True)
        game, file = Game(board := next(read_boards("board.txt"))), Path("games", "g.json")
        for cell in moves:
            game.click(*cell)
        times = [0.0] * len(moves)
        SavedGame(Rules(5, 2, 1), False, board, None, game.moves, times, 1, 1, None, 0).write(file)
        return file

    return save


@pytest.mark.parametrize("moves", [[], [(3, 0)]])
@pytest.mark.parametrize("source", ["games/g.json", "games", "g.gz", "-"])
def test_no_hidden_cell_of_an_unfinished_game_is_named(run, saved, source, moves):
    data = saved(moves).read_bytes()
    Path("g.gz").write_bytes(gzip.compress(data))
    for option in ["--steps"], ["--steps", "--json"], ["--start", "4,0"]:
        result = run("check", source, *option, input=data)
        assert (result.exit_code, result.stdout) == (2, "")
        assert "can still be played" in result.stderr
    text = run("check", source, input=data).stdout
    assert text == "Board 0: 5x2, 1 mine, 3BV 2, 1 opening. Needs a guess.\n"
    found = json.loads(run("check", source, "--json", input=data).stdout)
    assert found["start"] == ([3, 0] if moves else None)
    assert (found["stall"]["position"], found["stall"]["undecided"]) == (None, None)


def test_the_steps_of_a_finished_game_are_shown(run, saved):
    assert "[start] Open (3, 0)" in run("check", saved([(3, 0), (4, 0)]), "--steps").stdout
