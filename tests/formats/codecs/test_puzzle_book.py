import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from matplotlib.image import imread

from mstools import Board, InputError, Position, Rules, analyze, generate, write_boards
from mstools.formats.paper import printed_cells
from tests import oracle

BOARD = Board.from_text("4 5\nS...*\n.....\n...*.\n*....")
OPENED = ["oooo#", "oooo#", "ooo#o", "#####"]  # (2, 4) is not of the opening, but is needed
INCH = 150


def shades(picture, left, top, cell, at):
    """The brightness at one place in each cell of a grid, whose corner and pitch are in inches."""
    rows, cols = ((np.arange(count) + at) * cell for count in BOARD.mined.shape)
    places = np.ix_(((top + rows) * INCH).astype(int), ((left + cols) * INCH).astype(int))
    return picture[..., :3].mean(axis=2)[places]


def test_a_sheet_shows_the_opening_and_below_it_the_mines(tmp_path):
    assert write_boards([BOARD], tmp_path / "a.png") == 1
    picture = imread(tmp_path / "a.png")
    covered = shades(picture, 0.3, 0.55, 0.3, 0.12) < 0.9
    assert ["".join(row) for row in np.where(covered, "#", "o")] == OPENED
    assert ((shades(picture, 0.3, 2.3, 0.18, 0.15) < 0.9) == BOARD.mined).all()


def test_a_book_has_the_solutions_on_pages_of_their_own(run):
    run("gen", "--preset", "beginner", "--n", 7, "--seed", 1, "--out", "a.pdf")
    book = Path("a.pdf").read_bytes()
    assert book.startswith(b"%PDF-")
    assert len(re.findall(rb"/Type /Page\b", book)) == 3  # six puzzles, one, and the solutions
    assert "this is a picture" in run("convert", "a.pdf").stderr


def test_an_svg_has_the_puzzles_first_and_is_the_same_each_time(tmp_path):
    for name in "a.svg", "b.svg":
        write_boards([BOARD] * 2, tmp_path / name)
    text = (tmp_path / "a.svg").read_text()
    assert ElementTree.fromstring(text).tag.endswith("svg")
    captions = re.findall(r"<!-- (.*) -->", text)
    assert captions == ["Puzzle 1: 3 mines", "Puzzle 2: 3 mines", "Solution 1", "Solution 2"]
    assert text == (tmp_path / "b.svg").read_text()


def test_a_position_is_drawn_alone(run):
    svg = run("convert", "-", "--format", "svg", input="2 2 1\n1F\n1.").stdout
    assert re.findall(r"<!-- (.*) -->", svg) == ["1 mine"]


@pytest.mark.parametrize(
    ("boards", "name", "message"),
    [
        ([BOARD] * 25, "a.png", "at most 24 boards: write to a .pdf or a folder"),
        ([BOARD] * 1001, "a.pdf", "at most 1,000 boards"),
        ([Board(np.zeros((100, 100)))] * 5, "a.svg", "at most 40,000 cells"),
        ([Board(np.zeros((1, 101)))], "a.pdf", "at most 100 cells a side"),
        ([], "a.pdf", "no board"),
    ],
)
def test_limits(tmp_path, boards, name, message):
    with pytest.raises(InputError, match=message):
        write_boards(boards, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_missing_library_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "pip install matplotlib" in run("gen", "--out", "a.pdf").stderr


@given(oracle.generators())
def test_only_the_boards_own_mines_fit_its_printed_numbers(random):
    mined = np.array([[random.random() < 0.25 for _ in range(4)] for _ in range(4)])
    board = Board(mined, None if mined[0, 0] or random.random() < 0.3 else (0, 0))
    position = Position(printed_cells(board), board.mines)
    assert [sorted(mines) for mines in oracle.layouts(position)] == [
        [*map(tuple, np.argwhere(mined))]
    ]
    assert board.start not in position.hidden


def test_a_printed_expert_puzzle_can_be_solved_and_covers_more_than_its_mines():
    board = generate(Rules.preset("expert", "zero"), 1, no_guess=True)
    position = Position(printed_cells(board), board.mines)
    assert np.array_equal(analyze(position).probabilities, board.mined)
    assert len(position.hidden) > 1.5 * board.mines
