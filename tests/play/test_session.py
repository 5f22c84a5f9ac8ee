import asyncio
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mstools import Rules, analyze, generate
from mstools.model.game import Move
from mstools.play import coach, saves
from mstools.play.match import Face, Match
from mstools.play.session import Session
from mstools.play.setup import Setup

CORNER = "*../.../..."
FIFTY_FIFTY = "*./../.."  # (2, 0) opens all but the top row
PATTERN = ".*.*./...../....."  # (2, 0) shows 1 1 2 1 1 under the top row


@pytest.mark.parametrize("cell", [(0, 0), (1, 2), (2, 2)])
def test_the_mines_are_laid_around_the_first_click(seat, cell):
    session = seat(Match(Setup(Rules(3, 3, 8))))("open", cell)
    assert session.match.status == "won"


def test_a_seed_gives_the_boards_of_generate_in_order(seat):
    play = seat(Match(Setup(Rules.preset("expert"), seed=5)))
    for game in range(2):
        board = play("open", (4, 7)).match.game.board
        assert board == generate(Rules.preset("expert", start=(4, 7)), 5, game)
        play("new")


def test_flags_set_before_the_deal_stop_a_click_and_the_flood(seat):
    play = seat(Match(Setup(Rules(1, 5, 0))))
    play("move", "flag", (0, 2))
    assert play("open", (0, 2)).match.game is None
    assert play("open", (0, 0)).faces.tolist() == [[0, 0, Face.FLAG, Face.HIDDEN, Face.HIDDEN]]


def test_flags_neither_win_nor_are_needed(seat, match_on):
    play = seat(match_on("..*."))
    play("open", (0, 0))
    for col in (2, 3, 2, 3):
        assert play("move", "flag", (0, col)).match.status == "playing"
    session = play("open", (0, 3))
    assert (session.match.status, session.match.mines_left) == ("won", 0)


@pytest.mark.parametrize(
    ("flags", "status", "opened"),
    [([], "playing", 1), ([(0, 0), (2, 2)], "playing", 1), ([(0, 0)], "won", 8)],
)
def test_a_chord_needs_as_many_flags_as_its_number(seat, match_on, flags, status, opened):
    play = seat(match_on(CORNER))
    play("open", (1, 1))
    for flag in flags:
        play("move", "flag", flag)
    match = play("open", (1, 1)).match
    assert (match.status, match.game.opened) == (status, opened)


def test_a_loss_by_chord_is_blamed_on_it_and_freezes_the_board(seat, match_on):
    play = seat(match_on(CORNER))
    play("open", (1, 1))
    play("move", "flag", (2, 2))
    session = play("move", "chord", (1, 1))
    assert "the chord hit the mine at (0, 0). The flag at (2, 2) was wrong." in session.outcome
    faces = session.faces
    assert (faces[0, 0], faces[2, 2]) == (Face.EXPLODED, Face.WRONG_FLAG)
    play("open", (2, 1))
    play("move", "flag", (2, 1))
    play("solve")
    assert np.array_equal(session.faces, faces)


def test_a_huge_opening_is_one_click(seat, match_on):
    session = seat(match_on("/".join(["." * 200] * 199 + ["." * 199 + "*"])))("open", (0, 0))
    assert session.match.game.opened == 39_999
    assert "3BV 1," in session.outcome


@pytest.mark.parametrize(
    ("board", "mine", "verdict"),
    [
        (PATTERN, (0, 1), "A safe move existed: (0, 2)."),
        (FIFTY_FIFTY, (0, 0), "No safe move existed. That cell's chance of a mine was 50%; none"),
    ],
)
def test_a_loss_says_whether_a_safe_move_existed(seat, match_on, board, mine, verdict):
    play = seat(match_on(board))
    play("open", (2, 0))
    assert play("open", mine).remark.startswith(verdict)


def test_hints_tell_whether_then_where_then_why(seat, match_on):
    play = seat(match_on(PATTERN))
    play("open", (2, 0))
    whether, where, why = (play("hint").note for _ in range(3))
    assert whether == coach.Note("There is a safe move. Ask again to see where.")
    assert where.marks == {(0, 2): "safe"}
    assert "clue" in why.marks.values()
    assert "so (0, 2) is safe" in why.text
    play("open", (0, 2))
    assert play("hint").note == whether


def test_a_hint_finds_a_wrong_flag_only_where_the_position_proves_it(seat, match_on):
    play = seat(match_on(PATTERN))
    play("open", (2, 0))
    play("move", "flag", (0, 4))
    assert play("hint").remark.startswith("A flag is wrong.")
    assert play("hint").remark.startswith("The flag at (0, 4) is wrong.")

    play = seat(match_on(FIFTY_FIFTY))
    play("open", (2, 0))
    play("move", "flag", (0, 1))
    assert "you have to guess" in play("hint").remark
    assert "its chance of a mine is 50%" in play("hint").remark
    assert list(play("hint").note.marks.values()) == ["guess"]


def test_the_odds_follow_the_position(seat, match_on):
    play = seat(match_on("*.../..../...*"))
    play("toggle_odds")
    odds = play("open", (1, 1)).odds
    assert odds.percents == {(r, c): 12 for r in range(3) for c in range(3) if (r, c) != (1, 1)}
    assert "Each other hidden cell has 33%" in odds.legend
    assert not play("toggle_odds").odds.percents


def test_the_solver_lifts_wrong_flags_and_plays_to_the_end(seat, match_on):
    play = seat(match_on(PATTERN))
    play("open", (2, 0))
    play("move", "flag", (0, 2))
    assert play("step").match.game.opened == 11
    assert play("solve").match.status == "won"


def test_a_no_guess_board_always_has_a_safe_move(seat):
    play = seat(Match(Setup(Rules.preset("expert", "zero"), no_guess=True, seed=3)))
    match = play("open", (9, 20)).match
    while match.status == "playing":
        safe = analyze(match.position).safe
        assert safe
        for cell in safe:
            play("move", "click", cell)
    assert match.status == "won"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setup", "cell", "reason"),
    [
        (Setup(Rules(5, 5, 17, "zero", (0, 0))), (2, 2), "holds at most 16"),
        (Setup(Rules(5, 2, 1, "zero", (0, 0)), no_guess=True), (0, 0), "no board without guesses"),
    ],
)
def test_a_deal_that_fails_says_why_and_gives_no_board(seat, setup, cell, reason):
    session = seat(Match(setup))("open", cell)
    assert session.match.game is None
    assert reason in session.remark


@pytest.mark.parametrize(("rule", "no_guess"), [("xp", False), ("zero", True)])
def test_the_coach_is_told_how_the_mines_were_laid(seat, tmp_path, rule, no_guess):
    play = seat(Match(Setup(Rules.preset("expert", rule), no_guess, seed=1)))
    assert play.session.match.deal == (rule, None, no_guess)
    play("open", (4, 7)).save(tmp_path / "game.json")
    for session in play("retry"), seat(saves.load(tmp_path / "game.json")).session:
        assert session.match.deal == (rule, (4, 7), no_guess)


def test_undo_takes_back_a_loss_and_then_the_deal(seat, match_on):
    play = seat(match_on(PATTERN))
    play("open", (2, 0))
    play("open", (0, 1))
    session = play("undo")
    assert (session.match.status, session.outcome, session.remark) == ("playing", "", "")
    assert play("undo").match.game is None
    assert play("undo").remark == "There is nothing to undo."


def test_a_retry_has_the_same_board_and_opening(seat):
    play = seat(Match(Setup(Rules.preset("expert"))))
    first = play("open", (5, 5)).match
    again = play("retry").match
    assert (again.game.board, again.position) == (first.game.board, first.position)
    assert again.setup.is_known
    assert not play("new").match.setup.is_known


def test_the_clock_runs_from_the_first_click_to_the_last_but_not_in_a_pause(
    seat, match_on, monkeypatch
):
    now = [0.0]
    monkeypatch.setattr("mstools.play.match.monotonic", lambda: now[0])
    play = seat(match_on("..*."))
    now[0] = 100
    play("open", (0, 0))
    now[0] = 101
    assert (play("pause").faces == Face.HIDDEN).all()
    now[0] = 200
    assert play("open", (0, 2)).match.status == "playing"  # it only ends the pause
    play("open", (0, 1))  # wasted
    now[0] = 203
    session = play("open", (0, 3))
    now[0] = 300
    assert session.match.clock.seconds == 4
    assert session.outcome.startswith("You won in 4.00 s: 3BV 2, 0.50 3BV/s, efficiency 67%.")


def test_moves_go_on_while_a_hint_is_slow_and_it_never_arrives_late(match_on, monkeypatch):
    asked, release = threading.Event(), threading.Event()

    def slow_hint(position, step, deal):
        asked.set()
        release.wait()
        return coach.Note("late")

    async def play():
        session = Session(match_on(PATTERN))
        session.open((2, 0))
        await session.settled()
        session.hint()
        await asyncio.to_thread(asked.wait)
        session.open((0, 2))
        assert session.match.game.opened == 11
        release.set()
        session.toggle_odds()  # queued behind the hint
        await session.settled()
        assert session.note.text == ""

    monkeypatch.setattr(coach, "hint", slow_hint)
    try:
        asyncio.run(play())
    finally:
        release.set()


def test_the_game_outlives_a_hint_that_runs_out_of_memory(seat, match_on, monkeypatch):
    def greedy_hint(position, step, deal):
        raise MemoryError

    monkeypatch.setattr(coach, "hint", greedy_hint)
    player = seat(match_on(PATTERN))
    player("open", (2, 0))
    assert player("hint").remark == "Sorry: out of memory."
    assert player("open", (0, 2)).match.game.opened == 11


cells = st.tuples(st.integers(0, 4), st.integers(0, 4))


@given(st.lists(st.builds(Move, st.sampled_from(["click", "flag", "chord"]), cells)))
def test_the_moves_kept_rebuild_the_match_and_mines_show_only_after_a_loss(moves):
    board = generate(Rules(5, 5, 4), seed=1)
    match = Match(Setup(Rules(5, 5, 4), board=board))
    match.lay(board)
    for move in moves:
        match.play(move)
    twin = match.twin()
    twin.lay(board)
    assert np.array_equal(twin.faces, match.faces)
    shown = np.isin(match.faces, [Face.MINE, Face.FLAGGED_MINE, Face.EXPLODED])
    assert np.array_equal(shown, board.mined & (match.status == "lost"))


@pytest.mark.parametrize("mines", [10, 0])
@pytest.mark.parametrize("key", ["hint", "toggle_odds", "pause", "step"])
def test_a_key_pressed_while_the_mines_are_laid_keeps_the_first_click(key, mines):
    async def hurry():
        session = Session(Match(Setup(Rules(9, 9, mines), seed=1)))
        session.start()
        session.move("click", (4, 5))
        getattr(session, key)()
        await session.settled()
        return session.match

    match = asyncio.run(hurry())
    assert match.moves[0].cell == (4, 5)


@pytest.mark.parametrize("slips", [["new"], ["retry"], ["resume"], ["resume", "new", "retry"]])
def test_undo_brings_back_a_game_that_was_left(seat, match_on, slips):
    seat(match_on(FIFTY_FIFTY))("open", (2, 0))
    match = match_on(PATTERN)
    play = seat(match)
    play("open", (2, 0))
    play("move", "flag", (0, 1))
    for slip in slips:
        assert play(slip).remark == "Undo brings back the game that you left."
    assert not match.clock.running
    assert play("undo").match is match
    assert (match.position.flags, match.clock.running, match.assisted) == ([(0, 1)], True, True)
    assert play("undo").match.position.flags == []


def test_quitting_just_after_a_slip_names_the_game_that_was_left(seat, match_on):
    play = seat(match_on(PATTERN))
    play("open", (2, 0))
    assert play("new").leave().endswith("mstools play --resume")
    assert saves.load(saves.find()).moves == [("click", (2, 0))]


def test_a_resumed_game_shows_no_click_as_a_flag_and_its_clock_runs(seat, match_on):
    moves = [Move("click", (2, 0)), Move("flag", (0, 1))]
    match = Match(match_on(PATTERN).setup, moves)
    assert match.position.flags == [(0, 1)]
    play = seat(match)
    assert play("pause").paused
    assert play("save").remark.startswith("Paused. Saved.")
