"""Only a game's own frame proves where its board ends."""

import pytest

from mstools.model.cells import EDGES
from mstools.vision.steps import read_screenshot
from tests.vision.drawn import encoded
from tests.vision.scenes import game

BOARD = game()
INSIDE = BOARD.cropped(1, 8, 2, 11)
DARK = "#1e262e", "#464e56", "#707880"


def read(scene, format="PNG"):
    shot = read_screenshot(encoded(scene.picture, format))
    assert (shot.cells == scene.cells[scene.part_under(shot.lattice)])[~shot.doubts].all()
    return shot


def proved(scene, format="PNG"):
    shot = read(scene, format)
    return {*EDGES} - {*shot.cut, *shot.unproved}


@pytest.mark.parametrize(
    ("scene", "format"),
    [
        (lambda: game(pitch=16).framed(), "GIF"),
        (lambda: game(pitch=21.4).framed(band=2).padded("navy", 30), "JPEG"),
        (lambda: game(pitch=40).framed(band=5, colours=DARK), "PNG"),
    ],
)
def test_a_sunken_frame_proves_every_edge(scene, format):
    assert proved(scene(), format) == {*EDGES}


@pytest.mark.slow
@pytest.mark.parametrize(
    "cuts",
    [
        {"right": 8},
        {"bottom": 6, "right": 7.5},
        {"top": 2, "left": 3},
        {"top": 1, "bottom": 8, "right": 8},
        {"top": 1.4, "left": 2, "right": 10},
    ],
    ids=str,
)
def test_a_crop_keeps_the_sides_of_its_frame(cuts):
    assert proved(BOARD.framed().cropped(**cuts).padded("black", 30)) == {*EDGES} - {*cuts}


@pytest.mark.slow
@pytest.mark.parametrize(
    "scene",
    [
        lambda: INSIDE,
        lambda: INSIDE.padded("silver", 24),
        lambda: INSIDE.padded("white", 4).padded("silver", 30),
        lambda: INSIDE.padded("grey", 4).padded("silver", 8).padded("white", 30),
        lambda: INSIDE.padded("grey", 1, 1, 0, 0).padded("white", 0, 0, 1, 1).padded("silver", 30),
        lambda: INSIDE.shadowed("silver", 40, 0, 4),
        lambda: INSIDE.padded("white", 3).shadowed("silver", 40, 4, 2),
        lambda: BOARD.cropped(0.88, 8.12, 1.88, 11.12).padded("silver", 30),  # slices of bevels
        lambda: game(16, 30, 99).cropped(right=16).padded("black", 30),  # a standard size
    ],
)
def test_margins_borders_and_shadows_prove_nothing(scene):
    assert proved(scene()) == set()


@pytest.mark.parametrize(("edge", "row", "line"), [("top", 2, "grey"), ("bottom", 7, "white")])
def test_a_bar_is_no_frame_even_in_the_frames_colours(edge, row, line):
    assert proved(BOARD.framed().barred(edge, row, "silver", line, 4)) == {*EDGES} - {edge}


def test_a_frameless_board_is_likeliest_whole():
    shot = read(BOARD.in_window("white"))
    assert (shot.cut, shot.unproved) == ((), EDGES)


def test_so_is_one_that_fills_a_phones_width():
    shot = read(game(14, 8, 16).padded("black", 2, 90, 2, 90))
    assert (shot.cut, shot.unproved) == ((), EDGES)


def test_an_edge_is_cut_where_a_number_needs_cells_beyond_it():
    assert read(INSIDE.padded("black", 30)).cut


def test_a_wide_margin_is_no_cover_though_the_numbers_need_one():
    assert read(INSIDE.padded("dimgrey", 100, 0, 0, 100)).cells.shape == (7, 9)


def test_a_margin_as_wide_as_a_cell_is_no_line_of_cells():
    assert read(INSIDE.padded("darkgrey", 24, 0, 24, 0).padded("white", 30)).cells.shape == (7, 9)
