"""The page in a real Chromium. Where there is none these skip, unless CI requires them."""

import os
import re
import shutil

import pytest

COMPILE_MS = 120_000


def unavailable(reason):
    (pytest.fail if os.environ.get("MSTOOLS_REQUIRE_BROWSER") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def playwright():
    try:
        from playwright import sync_api
    except ImportError:
        unavailable("playwright is not installed")
    return sync_api


@pytest.fixture(scope="module")
def expect(playwright):
    playwright.expect.set_options(timeout=COMPILE_MS)
    return playwright.expect


@pytest.fixture(scope="module")
def browser(playwright):
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        unavailable("no Chromium is on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, address):
    """Opens the page, and fails the test on a script error or a request to anywhere else."""
    faults, pages = [], []

    def open_page(**options):
        page = browser.new_page(**options)
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def page(visit, expect):
    """After the first click, which leaves (0, 0) and a few cells of the last two rows."""
    page = visit(reduced_motion="reduce")
    cell(page, 1, 11).click()
    expect(cell(page, 1, 1)).to_have_text("1")
    return page


def cell(page, row, col):
    return page.locator(f'[aria-label^="Row {row}, column {col}:"]')


def test_flags_a_chord_and_a_win(page, expect):
    cell(page, 11, 1).click(button="right")
    expect(cell(page, 11, 1)).to_have_accessible_name("Row 11, column 1: flagged")
    expect(cell(page, 1, 11)).to_have_accessible_name("Row 1, column 11: empty")
    expect(page.locator("#mines-left")).to_have_text("3")
    cell(page, 11, 1).click()  # the flag protects it
    cell(page, 10, 0).click()
    expect(cell(page, 11, 0)).to_have_text("1")
    cell(page, 11, 0).click(button="middle")
    expect(page.get_by_role("status")).to_contain_text("You won")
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
    for key in ("Home", "Shift+J", "Shift+ArrowDown", "Space", "l", "f"):
        page.keyboard.press(key)
    expect(cell(page, 11, 1)).to_be_focused()
    expect(cell(page, 11, 1)).to_have_text("⚑")
    page.reload()
    expect(cell(page, 11, 0)).to_have_text("1")
    page.keyboard.press("u")
    expect(cell(page, 11, 1)).to_have_accessible_name("Row 11, column 1: hidden")


def test_a_game_that_the_server_has_forgotten_starts_again(page, expect):
    page.evaluate("sessionStorage.game = 'gone'")
    page.reload()
    expect(cell(page, 1, 1)).to_have_accessible_name("Row 1, column 1: hidden")


def test_levels_and_a_size_of_ones_own(page, expect):
    page.get_by_role("button", name="casual").click()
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
    page = visit(viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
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
