"""A whole job on each page in Firefox, by what a user sees: roles, labels and text.

Playwright drives only its own build of Firefox, so these tests use Mozilla's Marionette.
"""

import re
import shutil
import time

import pytest

from tests.web.pages.conftest import COMPILE_MS, unavailable

pytestmark = pytest.mark.slow

_IS_IN_SIGHT = """
const box = arguments[0].getBoundingClientRect();
const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
return box.top >= 0 && box.bottom <= innerHeight && arguments[0].contains(top);"""
_SAYING = r"""
const says = (element) => element.innerText?.replace(/\s+/g, " ").includes(arguments[0]);
return [...document.querySelectorAll("main *")].findLast(says);"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def until(self, find, wanted):
        from marionette_driver.errors import JavascriptException, StaleElementException

        deadline = time.monotonic() + COMPILE_MS / 1000
        while time.monotonic() < deadline:
            try:
                if found := find():
                    return found
            except (JavascriptException, StaleElementException):  # the page is being replaced
                pass
            time.sleep(0.05)
        return pytest.fail(f"no {wanted!r} in: {self.driver.find_element('tag name', 'body').text}")

    def cell(self, row, col, label=""):
        selector = f'[role="gridcell"][aria-label^="Row {row}, column {col}:"]'

        def find():
            cells = self.driver.find_elements("css selector", selector)
            return next((each for each in cells if re.search(label, each.computed_label)), None)

        return self.until(find, (row, col, label))

    def control(self, role, name):
        def find():
            controls = self.driver.find_elements("css selector", "a, button, textarea")
            named = (each for each in controls if re.match(name, each.computed_label))
            return next((e for e in named if e.computed_role == role and e.is_displayed()), None)

        return self.until(find, name)

    def shows(self, words):
        """Wait until the words are in the window, and nothing covers them."""

        def find():
            element = self.driver.execute_script(_SAYING, [words])
            return element and self.driver.execute_script(_IS_IN_SIGHT, [element])

        self.until(find, words)

    def click(self, element, button=0, count=1):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=element)
        for _ in range(count):
            mouse.pointer_down(button).pointer_up(button).pause(100)
        mouse.perform()

    def press(self, keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    try:
        from marionette_driver.marionette import Marionette
    except ImportError:
        unavailable("marionette-driver is not installed")
    if (path := shutil.which("firefox-esr") or shutil.which("firefox")) is None:
        unavailable("no Firefox is on PATH")
    folder = str(tmp_path_factory.mktemp("firefox"))
    options = {"app": "fxdesktop", "headless": True, "gecko_log": folder, "workspace": folder}
    driver = Marionette(bin=path, port=0, **options)
    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=735)  # 650 of them for the page
        yield driver
    finally:
        driver.cleanup()


@pytest.fixture
def page(firefox, address):
    """The game's page in a tab of its own."""
    firefox.switch_to_window(firefox.open(type="tab", focus=True)["handle"])
    firefox.navigate(address)
    return Page(firefox)


def test_a_game_is_paused_left_resumed_and_won(page):
    page.cell(1, 11).click()
    page.cell(1, 1, ": 1$")
    page.click(page.cell(11, 1), button=2)
    page.cell(11, 1, "flagged")
    page.control("button", "Pause$").click()
    page.click(page.control("button", "Paused: go on"), count=2)
    page.cell(1, 1, ": 1$")

    page.control("button", "(?i)casual").click()
    page.shows("Undo brings back")
    page.driver.refresh()
    page.control("button", "Resume .* 13x13/4: 2 moves").click()
    page.cell(11, 1, "flagged")
    page.press("?")
    page.shows("There is a safe move")
    page.cell(10, 0).click()
    page.click(page.cell(11, 0, ": 1$"), button=1)
    page.shows("You won")


def test_a_position_is_read_explained_and_changed(page):
    page.control("link", "Analyse").click()
    page.cell(8, 8)
    page.control("button", "Paste or open").click()
    page.control("textbox", "A position").send_keys("3 4 2\n....\n1221\n0000")
    page.control("button", "Read it").click()
    page.cell(0, 0, "hidden, 0%")
    page.cell(0, 1, "hidden, 100%").click()
    page.shows("(0, 1) is a mine")
    page.cell(1, 1, "clue")
    page.press("f")
    page.cell(0, 1, "flagged")


def test_a_loss_is_reviewed_move_by_move(page):
    for place in (1, 11), (11, 0), (11, 1):
        page.cell(*place, "hidden").click()
    page.shows("You lost")
    page.control("button", "Review this game").click()
    page.shows("The fatal click at (11, 1) was not forced")
    page.cell(11, 1, "100% chance of a mine, played")
    page.control("button", "Previous move").click()
    page.shows("The click at (11, 0) was safe.")
