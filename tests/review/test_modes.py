"""Modes that bend the risks are named, and get no luck or cost."""

import csv
import json
from pathlib import Path

import pytest

from mstools.review.judging import review_replay
from mstools.views.review import facts, outlook_before
from tests.review.test_mouse import rawvf
from tests.review.test_review import NEEDLESS_LOSS, record


def in_mode(mode):
    file = record(Path("games", f"{mode}.evf"), NEEDLESS_LOSS)
    data = bytearray(file.read_bytes())
    data[8:10] = mode.to_bytes(2)
    file.write_bytes(data)
    return file


@pytest.mark.slow
def test_every_mode_of_the_standard(run):
    bent = {5, 6, 7, 8, 9, 10, 14, 15, 16, 65535}
    modes = [*range(17), 65535]
    lines = run("review", *map(in_mode, modes), "--json").stdout.splitlines()
    games = dict(zip(modes, map(json.loads, lines), strict=True))
    assert {mode for mode in modes if games[mode]["no_guess"]} == {5, 6, 9, 14, 15, 16}
    for mode, game in games.items():
        said = [game["mode_note"] is not None, game["luck"] is None]
        said += [guess["cost"] is None for guess in game["guesses"]]
        said += [not guess["exact"] for guess in game["guesses"]]
        assert said == [mode in bent] * 6, mode
    assert [games[mode]["level"] for mode in (0, 1, 4, 5, 6, 10)] == [
        f"4x4/3{kind}"
        for kind in ("", ", practice", ", zero start", ", no guess", ", strict no guess", ", lucky")
    ]


def test_every_form_of_a_review_says_so(run):
    lucky, note = in_mode(10), "The game moves the mine away from any guess."
    in_mode(0)
    text = run("review", lucky).stdout
    assert note in text
    assert "Luck        -\n" in text
    assert "~33.3%" in text
    assert "its risk\n" in text  # and no cost after it
    assert "chance of winning" not in text
    summary = run("review", "games", "--summary", "--out", "t.csv").stdout
    assert f"No luck is given for 4x4/3, lucky. {note}" in summary
    levels = map(json.loads, run("review", "games", "--summary", "--json").stdout.splitlines())
    assert [(each["luck"], each["mode_note"]) for each in levels] == [
        (pytest.approx(-1 / 6), None),
        (None, note),
    ]
    with Path("t.csv").open(newline="") as file:
        rows = {row["mode"]: row for row in csv.DictReader(file)}
    assert (rows["lucky"]["luck"], rows["lucky"]["mode_note"]) == ("", note)
    assert dict(facts(review_replay(lucky)))["Risks"].startswith(note)


@pytest.mark.parametrize(("mode", "chance"), [(10, 1), (5, None), (65535, None)])
def test_logic_wins_if_guesses_are_spared_but_not_on_a_board_that_needs_one(run, mode, chance):
    turn = review_replay(in_mode(mode)).turns[1]
    assert (turn.chance and turn.chance.chance) == chance
    assert ("logic wins" in outlook_before(turn)) == bool(chance)


def test_logic_wins_a_no_guess_game_of_our_own(run):
    run("play", "--preset", "beginner", "--no-guess", "--seed", 1, input="c 2 2\nsave g.json\n")
    review = review_replay("g.json")
    assert (review.luck, review.turns[0].exact) == (None, False)
    assert review.turns[0].chance == (1, 1, 1, 0)


@pytest.mark.parametrize(
    ("name", "mode"), [("Classic", "standard"), ("UPK", "upk"), ("Lucky", "lucky")]
)
def test_the_modes_of_a_text_replay(run, name, mode):
    text = rawvf(NEEDLESS_LOSS, header=f"Mode: {name}\n")
    assert json.loads(run("review", "-", "--json", input=text).stdout)["mode"] == mode
