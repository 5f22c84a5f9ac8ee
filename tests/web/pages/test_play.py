import re
import signal
from urllib.parse import urlsplit

import pytest

from mstools import Rules
from mstools.model.game import Move
from mstools.play import saves
from mstools.play.match import Match
from mstools.play.scores import Win, add_score
from mstools.play.setup import Setup
from tests.web.pages.gestures import PHONE, UNSEEN, WINDOWS, cell, paste, press

pytestmark = pytest.mark.slow


@pytest.fixture
def page(visit, expect):
    """After the first click, which leaves (0, 0) and a few cells of the last two rows."""
    page = visit()
    cell(page, 1, 11).click()
    expect(cell(page, 1, 1)).to_have_text("1")
    return page


def test_flags_a_chord_and_a_win(page, expect):
    cell(page, 11, 1).click(button="right")
    expect(cell(page, 11, 1)).to_have_accessible_name("Row 11, column 1: flagged")
    expect(cell(page, 1, 11)).to_have_accessible_name("Row 1, column 11: empty")
    expect(page.locator("#mines-left")).to_have_text("3")
    cell(page, 11, 1).click()  # the flag protects it
    cell(page, 10, 0).click()
    expect(cell(page, 11, 0)).to_have_text("1")
    cell(page, 11, 0).click(button="middle")
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    paste(page, "1 2 1\n1.")  # as that button does on Linux
    expect(page.get_by_role("status")).to_contain_text("You won")
    assert not any("uploads" in url for url in sent)
    assert page.evaluate("document.getAnimations().length") == 0


def test_a_loss_shows_the_mines_and_the_verdict(page, expect):
    cell(page, 12, 0).click(button="right")
    cell(page, 11, 1).click()
    expect(page.get_by_role("status")).to_contain_text("A safe move existed")
    expect(page.get_by_text("☠")).to_have_count(4)
    expect(cell(page, 11, 1)).to_have_accessible_name(re.compile("the mine that was hit"))
    expect(cell(page, 12, 0)).to_have_accessible_name(re.compile("wrong flag"))


def test_hints_odds_and_the_solver(page, expect):
    for words in ("There is a safe move", "is safe. Ask again", "The 1 at"):
        page.get_by_role("button", name="Hint").click()
        expect(page.get_by_role("status")).to_contain_text(words)
    page.get_by_role("button", name="Odds").click()
    expect(cell(page, 0, 0)).to_have_accessible_name(re.compile("100% chance of a mine"))
    page.get_by_role("button", name="Solve").click()
    expect(page.get_by_role("status")).to_contain_text("You won")


def test_keys_play_and_a_reload_keeps_the_game(page, expect):
    press(page, "Home", "Shift+J", "Shift+ArrowDown", "Space", "l", "f")
    expect(cell(page, 11, 1)).to_be_focused()
    expect(cell(page, 11, 1)).to_have_text("⚑")
    page.reload()
    expect(cell(page, 11, 0)).to_have_text("1")
    page.keyboard.press("u")
    expect(cell(page, 11, 1)).to_have_accessible_name("Row 11, column 1: hidden")


def test_a_game_that_the_server_has_forgotten_is_restored_unless_it_is_gone(page, expect):
    page.evaluate("sessionStorage.game = 'gone'")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Your game was restored from its last move.")
    expect(cell(page, 1, 1)).to_have_text("1")
    page.evaluate("sessionStorage.game = sessionStorage.stored = 'gone'")
    cell(page, 0, 0).click()
    expect(page.get_by_role("status")).to_contain_text("no longer holds this tab's game")
    expect(cell(page, 0, 0)).to_have_accessible_name("Row 0, column 0: hidden")


def test_levels_and_a_size_of_ones_own(page, expect):
    page.get_by_role("button", name="casual", exact=True).click()
    expect(page.get_by_role("gridcell")).to_have_count(100)
    expect(page.locator("#mines-left")).to_have_text("15")
    page.get_by_role("button", name="Custom").click()
    page.get_by_label("Rows").fill("1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("15 mines do not fit")
    page.get_by_label("Rows").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("gridcell")).to_have_count(30)


def test_on_a_phone_a_long_press_flags_and_an_opening_ripples(visit, expect):
    page = visit(**PHONE, reduced_motion="no-preference")
    box = cell(page, 0, 0).bounding_box()
    finger = page.context.new_cdp_session(page)
    point = {"x": box["x"] + 5, "y": box["y"] + 5}
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    expect(cell(page, 0, 0)).to_have_text("⚑")
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    cell(page, 5, 5).tap()
    expect(cell(page, 1, 1)).to_have_text("1")
    expect(cell(page, 0, 0)).to_have_text("⚑")

    delay = "cell => parseFloat(getComputedStyle(cell, '::before').animationDelay)"
    near, far = (cell(page, 5, col).evaluate(delay) for col in (6, 12))
    assert 0 < near < far
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="needs SIGHUP")
def test_tabs_outlast_a_restart_of_the_server(visit, expect, serving, board_file, data_folder):
    own_folder = {"MSTOOLS_DATA_DIR": str(data_folder)}
    with serving("play", board_file, stop=signal.SIGHUP, **own_folder) as address:
        left, flagged, lost, lost_last = (visit(at=address) for _ in range(4))
        for page in left, flagged, lost, lost_last:
            cell(page, 1, 11).click()
            expect(cell(page, 1, 1)).to_have_text("1")
        cell(flagged, 11, 1).click(button="right")
        expect(cell(flagged, 11, 1)).to_have_text("⚑")
        for page, mine in (lost, (11, 1)), (lost_last, (0, 0)):
            cell(page, *mine).click()
            expect(page.get_by_role("status")).to_contain_text("You lost")
    for page in left, flagged:
        expect(page.get_by_role("status")).to_contain_text("the server has stopped")
    stopped_at = left.locator("#time").inner_text()

    with serving("play", "--resume", port=urlsplit(address).port, **own_folder):
        press(lost, "v")
        expect(lost.get_by_text("The fatal click at (11, 1)")).to_be_visible()
        assert left.locator("#time").inner_text() == stopped_at
        for page, mines_left in (left, "3"), (flagged, "2"):
            cell(page, 0, 0).click(button="right")
            expect(page.get_by_role("status")).to_contain_text("Your game was restored")
            expect(page.locator("#mines-left")).to_have_text(mines_left)
        fresh = visit(at=address)
        expect(fresh.get_by_role("listitem")).to_contain_text(["3 moves", "2 moves"])
        press(fresh, "v")
        expect(fresh.get_by_text("The fatal click at (0, 0)")).to_be_visible()


def test_games_are_listed_resumed_and_deleted(visit, expect, serving, data_folder):
    for preset in "casual", "intermediate", "expert", "expert":
        match = Match(Setup(Rules.preset(preset)), [Move("click", (0, 0))])
        match.lay(match.setup.deal(1, (0, 0)))
        saves.store(match)
    add_score("100x100/1000, no guess, xp first click", Win(1234.5, 9, 9))
    with serving("play", MSTOOLS_DATA_DIR=str(data_folder)) as address:
        page = visit(at=address, **PHONE)
        games, dialog = page.get_by_role("listitem"), page.get_by_role("dialog")
        expect(games).to_contain_text(["expert: 1 move", "expert", "intermediate", "casual"])
        for answer in "Keep", "Delete":
            page.get_by_role("button", name=re.compile("Delete .* intermediate")).tap()
            dialog.get_by_role("button", name=answer).tap()
        expect(games).to_contain_text(["expert", "expert", "casual"])
        expect(games).to_have_count(3)
        page.get_by_role("button", name=re.compile("Resume .* casual")).tap()
        expect(page.get_by_role("gridcell")).to_have_count(100)
        expect(games).to_have_count(2)
        page.get_by_role("button", name="Delete all").tap()
        dialog.get_by_role("button", name="Delete").tap()
        expect(games).to_have_count(0)
        page.get_by_role("button", name="New game").tap()
        expect(games).to_contain_text(["casual"])

        page.get_by_role("button", name="Menu").tap()
        expect(dialog.get_by_text("1234.50 s")).to_be_visible()
        for figure in dialog.locator("td").all():
            expect(figure).to_be_in_viewport(ratio=1)
            assert figure.evaluate("cell => cell.scrollWidth <= cell.clientWidth")


@pytest.mark.parametrize("window", WINDOWS, ids=lambda window: str(window["viewport"]["width"]))
def test_the_whole_reason_for_a_guess_is_seen_with_its_cell(visit, expect, guessing, window):
    page = visit(at=guessing, **window)
    expect(cell(page, 0, 0)).to_have_text("2")
    hint = page.get_by_role("button", name="Hint")
    place = hint.bounding_box()
    for words in "you have to guess", "The best guess is", "Best move":
        hint.click()
        expect(page.get_by_role("status")).to_contain_text(words)
    assert hint.bounding_box() == place
    for seen in page.get_by_role("status"), page.get_by_label("best guess"):
        expect(seen).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Pause")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")


@pytest.fixture(scope="module")
def guessing(serving):
    with serving("play", "--preset", "expert", "--seed", 3, "--game", 0) as address:
        yield address


@pytest.mark.parametrize("target", ["button", "board"])
def test_a_double_click_that_ends_a_pause_opens_no_cell(visit, expect, target):
    page = visit()
    cell(page, 11, 0).click()  # a number, so that every other cell is still hidden
    page.get_by_role("button", name="Pause").click()
    go_on = page.get_by_role("button", name="Paused: go on")
    expect(go_on).to_be_visible()
    box = (go_on if target == "button" else cell(page, 0, 0)).bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 9)
    for count in 1, 2:
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(go_on).to_be_hidden()
    cell(page, 11, 1).click(button="right")
    expect(cell(page, 11, 1)).to_have_text("⚑")
    expect(page.locator('[data-face="open"]')).to_have_count(1)


def test_flag_mode_ends_with_its_game_and_odds_warn_of_their_price(visit, expect):
    page = visit(**PHONE)
    page.get_by_role("button", name="Flag", exact=True).tap()
    cell(page, 0, 0).tap()
    expect(cell(page, 0, 0)).to_have_text("⚑")
    page.get_by_role("button", name="expert", exact=True).tap()
    expect(page.get_by_role("gridcell")).to_have_count(480)
    page.get_by_role("button", name="Odds").tap()
    expect(page.get_by_role("status")).to_contain_text("or this game will set no record")
    cell(page, 0, 0).tap()
    expect(cell(page, 0, 0)).to_have_attribute("data-face", "open")
    expect(page.get_by_text("An assisted game sets no record.")).to_be_in_viewport()


def test_no_slip_discards_a_game(page, expect):
    press(page, "i", "Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()
    press(page, "S")  # without shift, as under Caps Lock
    expect(page.get_by_role("status")).to_contain_text("Saved")

    page.get_by_role("button", name="casual", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Undo brings back")
    press(page, "u")
    expect(cell(page, 11, 11)).to_have_text("2")

    page.get_by_role("button", name="casual", exact=True).click()
    expect(page.get_by_role("gridcell")).to_have_count(100)
    press(page, "f")
    page.get_by_role("button", name="casual", exact=True).click()
    press(page, "l", "f")
    expect(cell(page, 0, 1)).to_have_text("⚑")
    expect(cell(page, 0, 0)).to_have_text("⚑")


@pytest.mark.parametrize("first", ["Enter", "click"])
def test_enter_on_hint_stays_on_hint(page, expect, first):
    hint = page.get_by_role("button", name="Hint")
    hint.click() if first == "click" else hint.press("Enter")
    for words in ("There is a safe move", "is safe. Ask again"):
        expect(page.get_by_role("status")).to_contain_text(words)
        press(page, "Enter")
    expect(page.get_by_role("status")).to_contain_text("The 1 at")
    expect(hint).to_be_focused()


def test_on_a_phone_words_and_row_numbers_stay_in_sight(visit, expect):
    page = visit(**PHONE)
    page.get_by_role("button", name="expert", exact=True).click()
    expect(page.get_by_role("gridcell")).to_have_count(480)
    assert cell(page, 0, 0).bounding_box()["width"] >= 26
    page.get_by_role("button", name="Custom").click()
    page.get_by_label("Rows").fill("40")
    press(page, "Enter")
    expect(cell(page, 39, 29)).to_be_attached()
    press(page, "End", "PageDown", "?")
    expect(page.get_by_role("status")).to_contain_text("Open any cell")
    label = page.get_by_role("row").last.get_by_text("39")
    for seen in cell(page, 39, 29), label, page.get_by_role("status"):
        expect(seen).to_be_in_viewport(ratio=0.9)
    expect(label).not_to_have_css("color", UNSEEN)
    page.set_viewport_size({"width": 700, "height": 360})
    expect(page.get_by_role("status")).to_be_in_viewport(ratio=0.9)


def test_a_refused_switch_goes_back_and_space_is_for_the_board(visit, expect):
    page = visit()
    page.get_by_role("button", name="Custom").click()
    page.get_by_label("Mines").fill("168")
    press(page, "Enter")
    expect(page.locator("#mines-left")).to_have_text("168")
    page.get_by_text("No guessing").click()
    expect(page.get_by_role("status")).to_contain_text("Sorry")
    expect(page.get_by_role("switch")).not_to_be_checked()
    press(page, "Space")
    expect(page.get_by_role("status")).to_contain_text("You won")


def test_a_pause_explains_its_blank_board_and_the_menu_the_records(page, expect):
    press(page, "p", "s")
    expect(page.get_by_role("status")).to_contain_text("Paused. Saved.")
    page.get_by_role("button", name="Paused: go on").click()
    expect(cell(page, 1, 1)).to_have_text("1")
    press(page, "i")
    expect(page.get_by_role("dialog")).to_contain_text("A loss counts at once, even if you undo it")
