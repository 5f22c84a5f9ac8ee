"""Positions from play, printed with random signs, labels, rules and separators."""

import random
from collections import Counter

import numpy as np
import pytest

from mstools import Board, InputError, Position
from mstools.model.cells import cells_where, neighbour_counts
from mstools.model.game import Game

pytestmark = pytest.mark.slow

# A sign that the manual gives another meaning is left out, but for `*` and `X`.
HIDDEN = [*".-_?#*XxHUo~=@+%■□▓·", "-1", "9", " "]
ZEROS = [*"000000..-_/B~=□·", " "]
FLAGS = [*"FFFf*!PMX>@+^$⚑🚩"]
SEPARATORS = ["", "", " ", " ", "  ", ",", ", ", ";", "\t", "|", " | ", "│"]


def played(chance):
    """An unfinished game, with flags on some of the mines that touch a number."""
    while True:
        rows, cols = chance.randint(5, 16), chance.randint(5, 20)
        density = chance.uniform(0.1, 0.22)
        mined = np.random.default_rng(chance.getrandbits(32)).random((rows, cols)) < density
        game, safe = Game(Board(mined)), cells_where(~mined)
        for cell in chance.sample(safe, chance.choice([1, 2, 4, 8, len(safe) // 3])):
            game.click(*cell)
        if game.status == "playing":
            break
    cells, share = game.position.cells.copy(), chance.choice([0, 0.2, 1])
    for cell in cells_where(mined & (neighbour_counts(cells < Position.HIDDEN) > 0)):
        if chance.random() < share:
            cells[cell] = Position.FLAGGED
    return Position(cells, game.position.mines)


def names(chance, count):
    first = chance.choice([0, 1, "A"])
    return [chr(ord("A") + at) if first == "A" else str(first + at) for at in range(count)]


def printed(position, chance):
    separator = chance.choice(SEPARATORS)
    has_top, has_side = chance.random() < 0.6, chance.random() < 0.6
    is_table = separator.strip(" ") in (",", ";", "\t")
    while True:
        zero, hidden, flag = signs = [chance.choice(kind) for kind in (ZEROS, HIDDEN, FLAGS)]
        # Without labels above them, spaces along a side are a margin.
        shows_spaces = has_top and not is_table
        is_distinct = len({sign.upper() for sign in signs}) == 3
        if is_distinct and (shows_spaces or " " not in signs) and (separator or not hidden[1:]):
            break
    rows = [[[zero, *"12345678", hidden, flag][code] for code in row] for row in position.cells]
    top, side = names(chance, position.cols), names(chance, position.rows)
    width = 1 if is_table or not separator else 2
    top = [name[-width:] if not is_table else name for name in top]
    gap = separator if is_table else chance.choice([" ", " | ", "|", ": ", "│"])
    edge = "|" if "|" in gap and chance.random() < 0.5 else ""

    def line(label, cells):
        start = f"{label:>{1 if is_table else 2}}{gap}" if has_side else edge
        return start + separator.join(cell.rjust(width) for cell in cells) + edge

    lines = [line(label, row) for label, row in zip(side, rows, strict=True)]
    length = len(lines[0])
    strokes = [mark for mark in "-=─—_" if mark not in signs or has_side or separator]
    stroke = chance.choice(strokes)
    rule = chance.choice(
        [stroke * length, f"+{stroke * (length - 2)}+", (f"{stroke * 2} " * length)[:length]]
    )
    match "" if is_table else chance.choice(["", "", "above", "around", "between"]):
        case "above":
            lines = [rule, *lines]
        case "around":
            lines = [rule, *lines, rule]
        case "between":
            lines = [rule, *(part for row in lines for part in (row, rule))]
    if has_top:
        corner = chance.choice(["", "", "0", "\\", "#"]) if separator else ""
        labels = line(corner, top).replace(":", " ")
        lines = [labels, *lines, *[labels] * (chance.random() < 0.1)]
    return chance.choice(["", "", "Your move:\n"]) + "\n".join(lines) + "\n"


def outcomes(seed, count):
    chance = random.Random(seed)
    for _ in range(count):
        position = played(chance)
        text = printed(position, chance)
        try:
            outcome = "read" if Position.from_text(text, position.mines) == position else "misread"
        except InputError:
            outcome = "refused"
        yield outcome, position, text


def test_no_position_is_misread_and_few_are_refused():
    tally = Counter()
    for outcome, position, text in outcomes(seed=1, count=2000):
        assert outcome != "misread", f"{position}\n{text}"
        tally[outcome] += (position.cells < Position.HIDDEN).sum() >= 10
    assert tally["read"] >= 0.95 * tally.total()


@pytest.mark.parametrize("signs", ["0.F", ".?F", "-#*", "0.*", ".XF"])
def test_one_mistyped_number_changes_the_meaning_of_no_sign(signs):
    chance = random.Random(2)
    for _ in range(100):
        position = played(chance)
        cells = position.cells.copy()
        cell = chance.choice(cells_where((cells > 0) & (cells < Position.HIDDEN)))
        cells[cell] = chance.choice([number for number in range(1, 9) if number != cells[cell]])
        symbols = f"{signs[0]}12345678{signs[1:]}"
        text = "\n".join("".join(symbols[code] for code in row) for row in cells)
        assert Position.from_text(text, position.mines) == Position(cells, position.mines), text
