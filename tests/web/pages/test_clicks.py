import re

import numpy as np
import pytest

import mstools
from mstools.formats.codecs.saved_game import SavedGame
from tests.web.pages.gestures import press
from tests.web.pages.test_analyse import BOARDS, assert_in_sight, in_each_window

pytestmark = pytest.mark.slow

BOARD = next(mstools.read_boards(BOARDS / "no-guess-expert.txt"))


@pytest.fixture(scope="module")
def without_chords(serving, tmp_path_factory):
    """The address of the clicks of an expert game that was won by left clicks alone."""
    game = mstools.Game(BOARD)
    for place in np.argwhere(~BOARD.mined).tolist():
        game.click(*place)
    file, times = tmp_path_factory.mktemp("clicks") / "won.json", [0.0] * len(game.moves)
    times[5:] = [3.0] * (len(times) - 5)
    rules = mstools.Rules.preset("expert")
    SavedGame(rules, False, BOARD, None, game.moves, times, len(times), 3, None, True).write(file)
    with serving("review", file) as address:
        yield address.replace("?", "clicks.html?"), len(times)


def test_the_shortest_game_is_stepped_through_beside_the_player_s(visit, expect, without_chords):
    (address, clicks), fewest = without_chords, mstools.fewest_clicks(BOARD).clicks
    page = visit(at=address)
    expect(page.locator("#balance")).to_contain_text(f"{clicks} clicks, where {fewest} would do")
    expect(page.locator("#key")).to_contain_text("hindsight")
    press(page, "]", "]", "]", "[")
    expect(page.locator("#best-caption")).to_have_text("The fewest, after 2")
    press(page, "End")
    expect(page.locator("#best-caption")).to_have_text(f"The fewest, after {fewest}")
    expect(page.locator("#lost")).to_have_text(str(clicks - fewest))
    for side in "#yours", "#best":
        expect(page.locator(f'{side} [data-face="open"]')).to_have_count(16 * 30 - 99)


def test_a_pause_is_listed_and_leads_on_to_practice(visit, expect, without_chords):
    page = visit(at=without_chords[0].replace("clicks.html", ""))
    page.get_by_role("button", name="3.0 s before move 6").click()
    expect(page.locator("#words")).to_contain_text("You paused for 3.0 s")
    opened = page.locator('[data-face="open"]').count()
    press(page, "t")
    expect(page.locator("#heading")).to_contain_text("Click 6 of")
    press(page, "g")
    expect(page.locator("#no-record")).to_contain_text("sets no record")
    expect(page.locator('[data-face="open"]')).to_have_count(opened)


@in_each_window
def test_a_costly_place_has_both_lines_in_sight_of_the_words(visit, expect, without_chords, window):
    page = visit(at=without_chords[0], viewport=window)
    page.get_by_role("button", name="Next of the costliest places").click()
    expect(page.locator("#words")).to_contain_text("The better line opens as much")
    for side in "yours", "best":
        count = re.search(r"\d+", page.locator(f"figure:has(#{side}) figcaption").inner_text())[0]
        last = page.locator(f"#{side}").get_by_label(re.compile(rf"move (\d+,)*{count}$"))
        assert_in_sight(expect, last)
    assert_in_sight(expect, page.locator("#words"), page.locator("#stepping"))
    assert page.evaluate("document.documentElement.scrollWidth") == window["width"]
