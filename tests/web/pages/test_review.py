import re
import shutil

import pytest

import mstools
from tests.web.pages.gestures import PHONE, cell, drop, press
from tests.web.pages.test_analyse import BOARDS, STEP, assert_in_sight, in_each_window

pytestmark = pytest.mark.slow

REPLAY = BOARDS / "replays" / "needless-loss.evf"


def test_a_lost_game_is_reviewed_with_one_key(visit, expect):
    page = visit()
    for place in (1, 11), (11, 0), (11, 1):
        cell(page, *place).click()
    expect(page.get_by_role("button", name="Review this game")).to_be_visible()
    press(page, "v")
    expect(page.locator("#words")).to_contain_text("The fatal click at (11, 1) was not forced")
    expect(cell(page, 11, 1)).to_have_accessible_name(re.compile("100% chance of a mine, played"))
    expect(page.locator("#outlook")).to_contain_text("Its cost against the best move: 100.0%")
    press(page, "ArrowLeft")
    expect(page.locator("#words")).to_have_text("The click at (11, 0) was safe.")
    press(page, "End")
    expect(page.locator("#words")).to_have_text("The game was lost at (11, 1).")
    expect(cell(page, 11, 1)).to_have_accessible_name("Row 11, column 1: the mine that was hit")
    expect(page.locator('[data-face="mine"]')).to_have_count(3)
    press(page, "Home")
    expect(cell(page, 1, 1)).to_have_accessible_name("Row 1, column 1: hidden")
    press(page, "n", "e")
    expect(page.locator("#heading")).to_have_text("13x13, 4 mines in all")
    expect(cell(page, 11, 0)).to_have_text("1")


def test_a_dropped_replay_is_gone_through_under_its_graph(visit, expect):
    pytest.importorskip("ms_toollib")
    page = visit("analyse/", **PHONE)
    drop(page, REPLAY.read_bytes(), REPLAY.name)
    expect(page.locator("#guesses button")).to_contain_text(
        ["Move 2: forced, risk 33.3%, cost ", "Move 3: needless and fatal, risk 50.0%, cost "]
    )
    expect(page.locator("#graph")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#graph .guess")).to_have_count(2)
    heights = page.locator("#graph .curve").evaluate("({points}) => [...points].map(p => p.y)")

    page.get_by_role("button", name="Previous guess").tap()
    expect(cell(page, 1, 0)).to_have_accessible_name(re.compile("33% chance of a mine, played"))
    expect(cell(page, 3, 3)).to_have_accessible_name(re.compile("best move"))
    expect(page.locator("#chance")).to_have_text(f"{1 - heights[1]:.1%}")
    assert (len(heights), heights[-1]) == (4, 1)  # the loss brings it down to nothing
    page.get_by_role("slider").fill("0")
    expect(page.locator("#heading")).to_contain_text("Move 1 of 3")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_command_lists_its_files_by_their_names_as_text(visit, expect, serving, tmp_path):
    pytest.importorskip("ms_toollib")
    shutil.copy(REPLAY, tmp_path / "a&amp;.evf")
    (tmp_path / "b.evf").write_bytes(b"damaged")
    with serving("review", tmp_path) as address:
        page = visit(at=address)
        expect(page.locator("#facts")).to_contain_text("sample")
        expect(page.locator("#games button").first).to_have_text("a&amp;.evf")
        page.get_by_role("button", name="b.evf").click()
        expect(page.get_by_role("status")).to_contain_text("b.evf: cannot read it")


@pytest.fixture
def dropped(visit, expect):
    """Drops the replay, in some mode, and gives its page once the graph is whole."""
    pytest.importorskip("ms_toollib")

    def review(mode=0):
        page, data = visit("analyse/"), bytearray(REPLAY.read_bytes())
        data[9] = mode
        drop(page, data, "<b>mine.evf")
        expect(page.locator("#graph")).to_have_attribute("aria-busy", "false")
        return page

    return review


def test_a_dropped_replay_is_named_and_listed_and_a_reload_keeps_its_move(dropped, expect):
    page = dropped()
    press(page, "ArrowLeft")
    expect(page).to_have_url(re.compile("move=2$"))
    page.reload()
    expect(page.locator("#heading")).to_contain_text("Move 2 of 3")
    expect(page.locator("#name")).to_have_text("<b>mine.evf")
    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="<b>mine.evf").click()
    expect(page.locator('#games [aria-current="true"]')).to_have_text("<b>mine.evf")

    gone = {"status": 404, "json": {"error": "it is no longer held"}}  # as after a restart
    page.route("**/api/reviews/*", lambda route: route.fulfill(**gone))
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("no longer held")
    expect(page.get_by_role("button", name="<b>mine.evf")).to_have_count(0)


def test_a_step_that_fails_leaves_one_move_s_words_and_its_error_clears(dropped, expect):
    page = dropped()
    words = page.locator("#move, #outlook, #chance").all_inner_texts()
    page.route("**/1/risks", lambda route: route.abort(), times=1)
    press(page, "ArrowLeft")
    expect(page.get_by_role("status")).to_contain_text("move 2 cannot be shown")
    assert page.locator("#move, #outlook, #chance").all_inner_texts() == words
    expect(page.get_by_role("slider")).to_have_value("2")
    press(page, "ArrowLeft")
    expect(page.locator("#heading")).to_contain_text("Move 2 of 3")
    expect(page.locator("#notice")).to_be_empty()


def test_the_costliest_guess_is_singled_out(dropped, expect):
    page = dropped()
    texts = page.locator("#guesses button").all_inner_texts()
    first, second = (float(re.search("cost (.*?)%", text)[1]) for text in texts)
    assert (second > first, ["costliest" in text for text in texts]) == (True, [False, True])
    expect(page.locator("#graph .costliest")).to_have_count(1)
    press(page, "Home")
    expect(page.locator("#heading")).to_contain_text("Move 1 of 3")
    page.get_by_role("button", name="Costliest guess", exact=True).click()
    expect(page.locator("#outlook")).to_contain_text(f"{second}%, the costliest guess.")


@pytest.mark.parametrize(
    ("mode", "name", "chance", "outlook"),
    [
        (10, "lucky", "100%", "In this mode, logic wins every game."),
        (5, "no guess", "not given", "No chance of winning is given: this mode bends the risks."),
    ],
)
def test_a_mode_that_bends_the_risks_is_told_and_has_no_cost(
    dropped, expect, mode, name, chance, outlook
):
    page = dropped(mode)
    expect(page.locator("#mode")).to_contain_text(f"“{name}” bends the risks, so no luck or cost")
    assert_in_sight(expect, page.locator("#mode"))
    expect(page.locator("#chance")).to_have_text(chance)
    expect(page.locator("#outlook")).to_have_text(outlook)
    expect(page.locator("#guesses button").last).to_have_text(re.compile("risk ~50.0%$"))
    expect(page.get_by_role("button", name="Costliest guess")).to_be_hidden()


@pytest.fixture(scope="module")
def expert_loss(serving, browser, expect):
    """The address of its review, and the far mine that was clicked after the start."""
    file = BOARDS / "no-guess-expert.txt"
    board = next(mstools.read_boards(file))
    mine = max((row, col) for row in range(16) for col in range(30) if board.mined[row, col])
    with serving("play", file) as address, browser.new_page() as page:
        page.goto(address)
        for place in board.start, mine:
            cell(page, *place).click()
        page.get_by_role("button", name="Review this game").click()
        expect(page).to_have_url(re.compile("review"))
        yield page.url, mine


@in_each_window
def test_a_move_and_a_step_of_its_proof_are_in_sight_of_the_words(
    visit, expect, expert_loss, window
):
    address, mine = expert_loss
    page = visit(at=address, viewport=window)
    expect(page.locator("#outlook")).to_contain_text("Its cost")
    assert_in_sight(expect, cell(page, *mine), page.locator("#words"), page.locator("#outlook"))
    page.get_by_role("button", name="Show the proof").click()
    clue = page.get_by_label(re.compile("clue$")).last
    assert_in_sight(expect, clue, page.locator("#words"), page.locator(STEP))
    press(page, "Escape")
    assert_in_sight(expect, cell(page, *mine), page.locator("#outlook"))
