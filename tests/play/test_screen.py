import asyncio
import functools

import pytest

from mstools import Rules
from mstools.errors import MstoolsError
from mstools.play import saves
from mstools.play.match import Face, Match
from mstools.play.screen.app import MinesweeperApp
from mstools.play.setup import Setup

pytestmark = pytest.mark.slow

PATTERN = ".*.*./...../....."


def in_event_loop(test):
    return functools.wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


async def press(pilot, *keys):
    for key in keys:
        await pilot.press(key)
        await pilot.app.game.session.settled()
    await pilot.pause()


async def click(pilot, cell, **how):
    await pilot.pause()
    board = pilot.app.game.board
    await pilot.click(board, board.region_of(cell).offset - board.scroll_offset, **how)
    await press(pilot)


def drawn(app):
    board = app.game.board
    return [board.render_line(y).text for y in range(board.size.height)]


def said(app):
    return str(app.game.message.content)


@in_event_loop
async def test_a_win_by_arrows_and_vi_keys(match_on):
    app = MinesweeperApp(match_on(PATTERN))
    async with app.run_test() as pilot:
        await press(pilot, "down", "j", "j", "space", "K", "l", "f")
        assert "⚑ 1" in str(app.game.status.content)
        assert drawn(app)[3].split() == list("11211")
        await press(pilot, "j", "enter", "L", "up", "space")
        assert said(app).startswith("You won")
        assert "".join(drawn(app)).count("⚑") == 2


@in_event_loop
async def test_a_loss_by_mouse_and_its_undo(match_on):
    app = MinesweeperApp(match_on(PATTERN))
    async with app.run_test() as pilot:
        await click(pilot, (2, 4))
        await click(pilot, (0, 0), button=3)
        await click(pilot, (1, 0), button=2)
        assert "the chord hit the mine at (0,1)" in said(app)
        assert "A safe move existed" in said(app)
        assert drawn(app)[1].split() == ["0", "✗", "☠", "✓", "☠", "✓"]
        await press(pilot, "u")
        assert "☠" not in "".join(drawn(app))


@in_event_loop
async def test_a_hint_moves_the_cursor_and_the_solver_finishes(match_on):
    app = MinesweeperApp(match_on(PATTERN))
    async with app.run_test() as pilot:
        await press(pilot, "J", "space", "o")
        assert drawn(app)[1].split() == list("✓!✓!✓")
        await press(pilot, "?", "?")
        assert "(0,2) is safe" in said(app)
        assert app.game.board.cursor == (0, 2)
        await press(pilot, "A")
        assert said(app).startswith("You won")


@in_event_loop
async def test_expert_fits_80_by_24_and_grows_with_the_window():
    app = MinesweeperApp(Match(Setup(Rules.preset("expert"))))
    async with app.run_test(size=(80, 24)) as pilot:
        await press(pilot)
        board = app.game.board
        assert (board.max_scroll_x, board.max_scroll_y) == (0, 0)
        await click(pilot, (15, 29), button=3)
        assert app.game.session.faces[15, 29] == Face.FLAG
        await pilot.resize_terminal(130, 40)
        await press(pilot)
        assert board.scale == (4, 2)
        await pilot.resize_terminal(10, 4)
        await press(pilot, "H", "space")
        assert app.game.session.match.game.opened


@in_event_loop
async def test_a_large_board_scrolls_with_the_cursor():
    app = MinesweeperApp(Match(Setup(Rules(40, 60, 400))))
    async with app.run_test(size=(40, 14)) as pilot:
        await press(pilot, *"JJJJLLLLL", "f")
        assert "⚑" in "".join(drawn(app))
        await click(pilot, (18, 22), button=3)
        assert app.game.session.match.position.flags == [(18, 22), (20, 25)]


@in_event_loop
async def test_the_level_picker_takes_presets_and_refuses_impossible_sizes():
    app = MinesweeperApp(Match(Setup(Rules.preset("beginner"))))
    async with app.run_test() as pilot:
        await press(pilot, "m", "j", "g", "enter")
        assert app.game.session.match.setup.level == "casual, no guess"
        await press(pilot, "m", "g", "tab", "tab", "1", "enter")
        assert "do not fit" in str(app.screen.query_one("#problem").content)
        await press(pilot, "2", "enter")
        assert app.game.session.match.setup.level == "12x10/15"
        assert app.screen is app.game


@in_event_loop
async def test_save_resume_and_the_pages(match_on):
    app = MinesweeperApp(match_on(PATTERN))
    async with app.run_test() as pilot:
        await press(pilot, "S")
        assert "no saved game" in said(app)
        await press(pilot, "J", "space", "s", "n", "S")
        assert app.game.session.match.game.opened == 10
        for key, words in ("b", "No scores yet"), ("i", "middle click"):
            await press(pilot, key)
            assert words in str(app.screen.query_one("Static").content)
            await press(pilot, "escape")


@pytest.mark.parametrize("size", [(80, 24), (24, 10)])
@in_event_loop
async def test_without_colour_symbols_tell_the_cells_apart(match_on, monkeypatch, size):
    monkeypatch.setenv("NO_COLOR", "1")
    app = MinesweeperApp(match_on(PATTERN))
    async with app.run_test(size=size) as pilot:
        await press(pilot, "f", "J", "space")
        rows = ["".join(line[2:].split()) for line in drawn(app)[1:] if line.strip()]
        assert rows == ["⚑■■■■", "11211", "·····"]


async def review_shown(pilot):
    await press(pilot, "v")
    await pilot.app.workers.wait_for_complete()
    return str(pilot.app.screen.query_one("Static").content)


@in_event_loop
async def test_one_key_reviews_a_loss_at_once_and_after_a_restart(match_on):
    async with MinesweeperApp(match_on(PATTERN)).run_test() as pilot:
        assert "no game has been kept" in await review_shown(pilot)
        await press(pilot, "escape", "J", "space", "K", "l", "space")
        assert "mine at (0,1). Press v to review the game." in said(pilot.app)
        review = await review_shown(pilot)
        assert "The fatal click at (0, 1) was not forced" in review
        assert max(map(len, review.splitlines())) < 80
    async with MinesweeperApp(match_on(PATTERN)).run_test() as pilot:
        assert "The fatal click at (0, 1) was not forced" in await review_shown(pilot)


@in_event_loop
async def test_no_slip_loses_a_game(match_on):
    app = MinesweeperApp(match_on(PATTERN))
    async with app.run_test() as pilot:
        await press(pilot, "s", "J", "space", "s", "K", "f", "l")
        match = app.game.session.match
        await press(pilot, "i", "enter", "enter", "space", "space", "escape")
        await press(pilot, "n", "U", "m", "enter", "u")
        assert (app.game.session.match, len(match.moves)) == (match, 2)
        assert app.game.session.leave().endswith("--resume")
    assert [saves.load(file).moves for file in saves.unfinished()] == [match.moves]


@in_event_loop
async def test_games_are_listed_resumed_and_deleted():
    app = MinesweeperApp(Match(Setup(Rules(20, 20, 300))))
    async with app.run_test() as pilot:
        await press(pilot, *(["l", "space", "n"] * 4))
        files = saves.unfinished()
        await press(pilot, "g", "y", "d", "n", "y", "d", "j", "y")  # none of these is a yes
        assert app.screen.query_one("OptionList").option_count == 4
        await press(pilot, "d", "y")
        assert saves.unfinished() == [files[0], *files[2:]]
        await press(pilot, "enter")
        assert app.game.session.match.moves == [("click", (0, 2))]
        await press(pilot, "g", "D", "y", "escape")
        assert saves.unfinished() == [app.game.session.match.file]
    async with MinesweeperApp(Match(Setup(Rules(9, 9, 10)))).run_test() as pilot:
        await press(pilot, "l")
        assert said(pilot.app) == "Press g to list your 1 unfinished game."


@in_event_loop
async def test_a_double_click_that_ends_a_pause_opens_no_cell(match_on, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("mstools.play.screen.board.monotonic", lambda: now[0])
    app = MinesweeperApp(match_on(PATTERN))
    async with app.run_test() as pilot:
        await press(pilot, "J", "space", "p")
        await click(pilot, (0, 1), times=2)
        assert (app.game.session.paused, app.game.session.match.status) == (False, "playing")
        now[0] = 1
        await click(pilot, (0, 1))
        assert app.game.session.match.status == "lost"


@in_event_loop
async def test_labels_stay_in_view_on_a_board_that_scrolls():
    app = MinesweeperApp(Match(Setup(Rules(60, 60, 10))))
    async with app.run_test() as pilot:
        await press(pilot, *"JL" * 12)
        labels, *rows, _scrollbar = drawn(app)
        assert (labels.split(), rows[-1].split()[0]) == (["59"], "59")


@in_event_loop
async def test_a_long_message_is_read_by_keyboard():
    app = MinesweeperApp(Match(Setup(Rules(16, 30, 99))))
    async with app.run_test() as pilot:
        await press(pilot, "f")
        words = app.game.message.parent
        app.game.session.apologize(MstoolsError("a long story " * 40))
        await pilot.pause()
        await press(pilot, "pagedown", "pagedown")
        assert words.scroll_y == words.max_scroll_y > 0
        app.game.session.apologize(MstoolsError("another story " * 40))
        await press(pilot, "l")
        assert words.scroll_y == 0
