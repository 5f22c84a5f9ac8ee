import json
import re
from pathlib import Path

import pytest

import mstools
from mstools.views.commentary import outline
from tests.vision.drawn import blotted, encoded, game_in_play, screenshot
from tests.web.pages.gestures import PHONE, UNSEEN, cell, drop, paste, press

pytestmark = pytest.mark.slow

PATTERN = "3 4 2\n....\n1221\n0000\n"
BOARDS = Path(__file__).parents[3] / "boards"
STEP = '#proof p[aria-current="true"]'

in_each_window = pytest.mark.parametrize(
    "window",
    [
        {"width": width, "height": height}
        for width, height in ((390, 720), (1366, 650), (1280, 800))
    ],
    ids=lambda window: "{width}x{height}".format(**window),
)


def assert_in_sight(expect, *locators):
    for locator in locators:
        expect(locator).to_be_in_viewport(ratio=0.97, timeout=10_000)


def holding(visit, draft, **options):
    """The page of a tab that has stored a draft."""
    page = visit("flag.svg", **options)
    plain = {"doubtful": [], "cropped": [], "count": "mines"}
    page.evaluate("drafts => sessionStorage.drafts = drafts", json.dumps([plain | draft]))
    page.goto(page.url.replace("flag.svg", "analyse/"))
    return page


def doubtful_shot():
    """A picture of a game, and the place of a 2 that it blots out."""
    cells, _ = game_in_play()
    row, col = next((r, c) for r in range(1, 9) for c in range(1, 9) if cells[r, c] == 2)
    return encoded(blotted(screenshot(cells), row, col)), (row, col)


@pytest.fixture
def says(expect):
    def check(page, place, words):
        expect(cell(page, *place)).to_have_accessible_name(re.compile(words))

    return check


@pytest.fixture
def page(visit, expect):
    page = visit("analyse/", permissions=["clipboard-read", "clipboard-write"])
    expect(page.locator("#heading")).to_have_text("9x9, 10 mines in all")
    return page


def test_a_position_is_typed_proved_and_copied_by_keys_alone(page, expect, says):
    page.get_by_label("Rows").focus()
    press(page, "ControlOrMeta+a", "3", "Tab", "4", "Tab", "Tab", "2", "Tab")
    page.keyboard.type("....12210000")
    says(page, (0, 0), ": hidden, 0%")
    says(page, (0, 1), ": hidden, 100%")
    expect(page.get_by_label("best move")).to_have_attribute("data-odds", "0")
    expect(page.locator("#words")).to_contain_text("Perfect play wins 100% from here")

    press(page, "l", "Enter")
    expect(page.locator("#verdict")).to_have_text("(0, 1) is a mine.")
    says(page, (1, 1), ": 2, clue")
    press(page, "Enter", "Enter")  # to the proof's third step
    says(page, (1, 2), ": 2, clue")
    says(page, (1, 1), ": 2$")
    press(page, "f")
    says(page, (0, 1), ": flagged$")
    press(page, "u", "c")
    expect(page.get_by_role("status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == PATTERN


def test_a_clash_is_shown_where_it_is_and_a_crop_mends_it(page, expect, says):
    cell(page, 0, 4).click()
    page.get_by_role("button", name="6").click()
    expect(page.get_by_role("alert")).to_contain_text("touches only 5 hidden cells")
    expect(page.get_by_role("alert")).not_to_contain_text("--cropped")
    says(page, (0, 4), ": 6, clashes")
    page.get_by_role("checkbox", name="top").check()
    says(page, (1, 4), "75% chance")  # six mines among eight cells
    page.reload()
    expect(page.locator("#heading")).to_contain_text("cropped at the top")
    expect(page.locator("#frame")).not_to_have_css("border-top-color", UNSEEN)
    expect(page.locator("#frame")).to_have_css("border-left-color", UNSEEN)


def test_text_and_links_are_pasted(page, expect, says):
    paste(page, "F...\n1221\n0000")
    says(page, (0, 0), ": flagged, wrong")
    page.get_by_label("What the number counts").select_option("Mines left")
    page.get_by_label("Number of mines").fill("1")
    press(page, "Tab")
    expect(page.locator("#heading")).to_contain_text("2 mines in all")

    drop(page, b"not a grid", "<img src=x>.txt")
    expect(page.get_by_role("status")).to_contain_text("Sorry: <img src=x>.txt: ")
    press(page, "o")
    page.keyboard.type("?b=43&m=c00")
    press(page, "Tab", "Enter")
    says(page, (0, 0), ": hidden, 0%")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Play this board").click()
    cell(opened.value, 0, 3).click()
    expect(cell(opened.value, 0, 3)).to_have_text("1")


def test_a_screenshot_is_shown_and_a_tap_mends_its_doubtful_cell(visit, expect, says):
    shot, (row, col) = doubtful_shot()
    page = visit(**PHONE)
    drop(page, shot, "shot.png")
    says(page, (row, col), "doubtful")
    picture = page.get_by_alt_text("The picture that was read")
    expect(picture).to_have_js_property("naturalWidth", 12 * 40)
    page.get_by_role("button", name="2", exact=True).tap()
    says(page, (row, col), ": 2$")
    picture.tap(position={"x": 3, "y": picture.bounding_box()["height"] * 2.5 / 9})
    expect(cell(page, 2, 0)).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.route("**/picture", lambda route: route.fulfill(status=404))  # as after a restart
    page.reload()
    says(page, (row, col), ": 2$")
    expect(picture).to_be_hidden()


def test_the_command_hands_over_its_position_and_options(visit, expect, serving, tmp_path):
    (file := tmp_path / "position.txt").write_text("1 4\n1F..")
    with serving("analyze", file, "--mines-left", 1, "--trust-flags") as address:
        page = visit(at=address)
        expect(page.locator("#heading")).to_have_text("1x4, 2 mines in all, 1 flag (trusted)")
        expect(page.locator("#legend")).to_contain_text("Each other hidden cell has 50%")


def test_a_game_goes_to_the_board_with_one_key_and_waits(visit, expect, says):
    page = visit()
    cell(page, 1, 11).click()
    press(page, "e")
    says(page, (0, 0), "100% chance")
    page.get_by_role("link", name="Play").click()
    expect(page.locator("#mines-left")).to_have_text("4")
    expect(cell(page, 1, 1)).to_have_text("1")


@pytest.fixture(scope="module")
def long_proof():
    """An expert position, and the cell of the first proof in its game that has six steps."""
    board = next(mstools.read_boards(BOARDS / "no-guess-expert.txt"))
    game = mstools.Game(board)
    game.click(*board.start)
    while True:
        analysis = mstools.analyze(game.position)
        for place in analysis.safe:
            if len(steps := outline(analysis, place).steps) >= 6:
                return game.position, place, steps
        game.click(*analysis.best_move)


@in_each_window
def test_each_step_of_a_proof_is_read_while_it_is_ringed(visit, expect, says, long_proof, window):
    position, place, steps = long_proof
    draft = {"faces": position.cells.tolist(), "number": position.mines}
    page = holding(visit, draft, viewport=window)
    expect(page.locator("#verdict")).to_contain_text("Best move")
    assert_in_sight(expect, page.locator("#verdict"), page.get_by_label("best move"))
    cell(page, *place).click()
    for step in steps:
        expect(page.locator(STEP)).to_contain_text(step.text)
        says(page, step.numbers[-1], "clue")
        ringed = cell(page, *step.numbers[-1]), cell(page, *step.cells[-1])
        assert_in_sight(expect, page.locator("#verdict"), page.locator(STEP), *ringed)
        page.get_by_role("button", name="Next step").click()
    page.get_by_role("button", name="Close the proof").click()
    expect(page.get_by_label("best move")).to_have_count(1)


@in_each_window
def test_a_screenshot_leaves_the_words_in_sight_and_is_folded_away(visit, expect, window):
    shot, doubtful = doubtful_shot()
    page = visit("analyse/", viewport=window)
    drop(page, shot, "shot.png")
    expect(page.locator("#doubts")).to_contain_text("1 doubtful")
    expect(page.locator("#verdict")).to_contain_text("Best move")
    accept = page.get_by_role("button", name="Accept them as read")
    assert_in_sight(expect, page.locator("#verdict"), cell(page, *doubtful), accept)

    drop(page, shot[:200], "second.png")
    expect(page.get_by_role("status")).to_contain_text(re.compile("second.png: .* has changed"))
    assert_in_sight(expect, page.get_by_role("status"))
    page.get_by_role("button", name="Picture").click()
    expect(page.get_by_alt_text("The picture that was read")).to_be_hidden()
    press(page, "p")
    expect(page.get_by_alt_text("The picture that was read")).to_be_visible()


def test_a_flag_is_typed_like_any_sign_and_no_click_changes_a_number(page, expect, says):
    page.keyboard.type("1f1.F")
    for col, sign in enumerate(["1", "flagged", "1", "hidden", "flagged"]):
        says(page, (0, col), f": {sign}")
    for col in 0, 1, 3:
        cell(page, 0, col).click(button="right")
    for col, sign in (3, "flagged"), (1, "hidden"), (0, "1"):
        says(page, (0, col), f": {sign}")


def test_the_total_survives_a_change_of_its_kind(page, expect):
    kind, number = page.get_by_label("What the number counts"), page.get_by_label("Number of mines")
    press(page, "f")
    for count, shown in ("minesLeft", "9"), ("density", ""), ("minesLeft", "9"), ("mines", "10"):
        kind.select_option(count)
        expect(number).to_have_value(shown)
    expect(page.locator("#heading")).to_contain_text("10 mines in all")


ASSUMING = {"faces": [[1, 9, 9, 9]], "number": 1, "assumed": ["total", "top", "bottom", "right"]}


@in_each_window
def test_what_is_assumed_is_shown_as_that_until_a_click_confirms_it(visit, expect, says, window):
    def sign(col):
        return cell(page, 0, col).evaluate("cell => getComputedStyle(cell, '::before').content")

    def confirm(words):
        (button := page.get_by_role("button", name=f"Confirm {words}")).click()
        expect(button).to_be_hidden()

    page = holding(visit, ASSUMING, viewport=window)
    condition = "the board ends at the top, at the bottom and on the right, and has 1 mine"
    says(page, (0, 1), f": hidden, a mine only if {condition}$")
    says(page, (0, 3), f": hidden, safe only if {condition}$")
    assert (sign(1), sign(3)) == ('"!?"', '"✓?"')
    expect(page.locator("#verdict")).to_contain_text("only if")
    expect(page.locator("#condition")).to_contain_text(condition)
    assert_in_sight(expect, page.locator("#condition"), page.locator("#confirm"), cell(page, 0, 3))
    expect(page.locator("#frame")).to_have_css("border-right-style", "dotted")
    expect(page.locator("#frame")).to_have_css("border-left-color", UNSEEN)

    cell(page, 0, 3).click()
    assert_in_sight(expect, page.locator(STEP), page.locator("#condition"))
    assert sign(3) == '"✓?"'
    press(page, "Escape")
    page.get_by_role("button", name="ends at the top").dblclick(delay=100)  # confirms only one
    confirm("that the board ends at the bottom")
    says(page, (0, 1), ": hidden, 100% chance of a mine$")
    confirm("all")
    says(page, (0, 3), ": hidden, 0% chance of a mine$")
    assert sign(3) == '"✓"'
    expect(page.locator("#condition")).to_be_hidden()


def test_a_setting_settles_only_its_own_assumption(visit, expect):
    page = holding(visit, ASSUMING)
    condition, right = page.locator("#condition"), page.get_by_role("checkbox", name="right")
    expect(right).to_have_js_property("indeterminate", True)
    page.get_by_label("What the number counts").select_option("minesLeft")
    right.click()
    expect(page.locator("#heading")).to_contain_text("cropped at the right")
    right.click()
    expect(condition).to_contain_text("ends at the top and at the bottom, and has 1 mine.")
    page.get_by_label("Number of mines").fill("2")
    press(page, "Tab")
    expect(condition).to_contain_text("ends at the top and at the bottom.")


def test_an_assumption_that_the_numbers_rule_out_is_not_offered(visit, expect):
    page = holding(visit, {"faces": [[1, 9]], "number": 0, "assumed": ["total"]})
    expect(page.locator("#condition")).to_have_text(
        "The numbers rule out that the board has 0 mines."
    )
    expect(page.locator("#confirm")).to_be_hidden()


def test_the_counter_is_told_and_its_total_follows_a_mended_flag(visit, expect, says):
    def with_counter(route):
        draft = route.fetch().json()
        flags = sum(row.count(10) for row in draft["faces"])
        route.fulfill(json=draft | {"counter": 18 - flags, "number": 18, "assumed": ["total"]})

    shot, doubtful = doubtful_shot()
    page = visit("analyse/")
    page.route(re.compile("/api/drafts/[^/]+$"), with_counter)
    drop(page, shot, "shot.png")
    expect(page.locator("#counter")).to_contain_text(re.compile(r"counter was read as \d"))
    expect(page.locator("#words")).to_contain_text("that takes a sure reading of every cell")
    expect(page.locator("#words")).not_to_contain_text("The chances assume")
    says(page, doubtful, "^[^%]*doubtful$")
    press(page, "f")
    expect(page.get_by_label("Number of mines")).to_have_value("19")


def test_a_doubtful_cell_is_never_offered(visit, expect, says):
    page = holding(visit, {"faces": [[0, 9], [9, 9]], "number": 0, "doubtful": [[0, 1]]})
    says(page, (1, 0), "best move")
    says(page, (0, 1), ": hidden, doubtful$")


def test_a_move_is_not_called_the_best_unless_the_words_do(page, expect, says):
    expect(page.locator("#verdict")).to_contain_text("Usual start: (0, 0)")
    says(page, (0, 0), "usual start$")
    expect(page.locator("#legend")).not_to_contain_text("best")
    paste(page, "2 2 1\n1.\n..")
    expect(page.get_by_label("best move")).to_have_count(1)
    expect(page.locator("#legend")).to_contain_text("★ is the best move")


def test_an_edit_drops_what_no_longer_holds_of_the_deal(visit, expect):
    def sent_after(*keys):
        with page.expect_request("**/analysis/chances") as sent:
            press(page, *keys)
        return sent.value.post_data_json["noGuess"], sent.value.post_data_json["xpStart"]

    deal = {"noGuess": True, "xpStart": [0, 0]}
    page = holding(visit, {"faces": [[1, 9], [9, 9]], "number": 1, **deal})
    expect(page.locator("#words")).to_contain_text("dealt to need no guess")
    assert sent_after("l", "1") == (False, [0, 0])
    assert sent_after("k", "Delete") == (False, None)


def test_an_older_tab_s_screenshot_is_not_taken_for_a_whole_board(visit, expect, says):
    older = {"faces": [[1, 9, 9]], "number": 1}
    says(holding(visit, older), (0, 2), "0% chance")
    says(holding(visit, older | {"picture": "/flag.svg"}), (0, 2), "safe only if")
