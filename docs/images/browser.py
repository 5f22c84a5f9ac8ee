"""Take the pictures of the pages: `python -m docs.images.browser`, with Chromium on PATH."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, Response, expect, sync_playwright

from tests.vision.drawn import blotted, encoded, game_in_play, screenshot

HERE = Path(__file__).parent
SAMPLE = HERE.parents[1] / "boards" / "positions" / "screenshot.png"
GAME = "--preset expert --seed 3 --game 0"
WINDOW = {"width": 1280, "height": 760}
STEPS_BEFORE_THE_HINT = 60
REDRAW_MS = 500


@contextmanager
def served() -> Iterator[str]:
    """The address of a server that leaves the user's own games alone."""
    command = [sys.executable, *f"-m mstools play {GAME} --web --no-browser --port 0".split()]
    with TemporaryDirectory() as folder:
        variables = os.environ | {"MSTOOLS_DATA_DIR": folder}
        with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout is not None
            try:
                yield server.stdout.readline().strip()
            finally:
                server.terminate()


def is_done(answer: Response) -> bool:
    state = answer.json()
    return "busy" in state and not state["busy"]


def press(page: Page, key: str) -> None:
    """Press a key of the game, and wait until its work is done."""
    with page.expect_response(is_done):
        page.keyboard.press(key)


def play(page: Page) -> None:
    expect(page.locator("#mines-left")).to_have_text("99")
    page.wait_for_load_state("networkidle")
    for key in "a" * STEPS_BEFORE_THE_HINT + "o???":
        press(page, key)


def review(page: Page) -> None:
    """The player passes over the hint, and opens uncertain cells until one is a mine."""
    while page.get_by_role("button", name="Review this game").is_hidden():
        with page.expect_response(is_done):
            page.locator('[data-odds]:not([data-odds="0"], [data-odds="100"])').first.click()
        page.wait_for_timeout(REDRAW_MS)
    page.keyboard.press("v")
    expect(page.locator("#graph")).to_have_attribute("aria-busy", "false")
    with page.expect_response("**/risks"):
        page.keyboard.press("c")
    page.wait_for_timeout(REDRAW_MS)


def clicks(page: Page) -> None:
    """The solver makes no chords, and so leaves clicks to be saved."""
    page.keyboard.press("t")
    page.locator("#places button").nth(1).click()
    expect(page.locator("#words")).to_contain_text("better line")


def analyse(page: Page) -> None:
    clean = screenshot(game_in_play()[0])
    SAMPLE.write_bytes(encoded(clean))
    picture = encoded(blotted(clean, 3, 3))
    page.set_input_files("#file", {"name": "game.png", "mimeType": "image/png", "buffer": picture})
    expect(page.locator("#verdict")).to_contain_text("Best move")


if __name__ == "__main__":
    expect.set_options(timeout=120_000)  # the solver may have to compile
    with served() as address, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=WINDOW, reduced_motion="reduce")
        page.set_default_timeout(120_000)
        page.goto(address)
        for scene in play, review, clicks, analyse:
            scene(page)
            page.screenshot(path=HERE / f"{scene.__name__}-browser.png")
