"""The mines left are read from the counter, and from nothing else."""

import pytest
from PIL import Image

import mstools
from mstools.rules import FLAGGED
from mstools.vision.steps import read_screenshot
from tests.vision.drawn import encoded, game_in_play, plain_board
from tests.vision.scenes import Scene, game

BOARD = game()
LEFT = BOARD.mines_left


def counter_of(scene, format="PNG"):
    return read_screenshot(encoded(scene.picture, format)).counter


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shown", "pitch", "format"),
    [
        ("123", 16, "PNG"),
        ("456", 19.3, "JPEG"),
        ("789", 33, "GIF"),
        ("000", 24, "WEBP"),
        ("111", 24, "PNG"),
        ("-07", 16, "PNG"),
        ("1024", 24, "PNG"),
    ],
)
def test_every_figure(shown, pitch, format):
    crop = game(pitch=pitch).framed(shown, 58).cropped(bottom=6.5)  # so any number may be true
    assert counter_of(crop, format) == int(shown)


def test_the_counter_and_the_flags_give_a_custom_total(tmp_path):
    game(9, 9, 11).framed(game(9, 9, 11).mines_left, 3).picture.save(tmp_path / "a.png")
    position = mstools.read_position(tmp_path / "a.png")
    assert (position.mines, position.assumed) == (11, ())


def test_too_many_flags_make_it_negative():
    cells, mined = game_in_play()
    cells[:, -2:] = FLAGGED
    scene = Scene(plain_board(cells), cells, mined, 40)
    assert counter_of(scene.framed(scene.mines_left, 3)) == scene.mines_left < 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "scene",
    [
        lambda: BOARD.framed(None, LEFT),
        lambda: BOARD.framed(LEFT, LEFT + 1).cropped(left=8).padded("silver", 30),
        lambda: BOARD.framed(LEFT, 3).cropped(left=0.8).padded("black", 30),
        lambda: BOARD.framed(LEFT, 3).cropped(top=-2.1).padded("black", 30),
        lambda: BOARD.framed(88, 3).cropped(bottom=6.5).pointed_at(-2.2, 2.1),
        lambda: BOARD.framed(999, 3).cropped(bottom=6.5),
        lambda: BOARD.framed(-99, 3).cropped(bottom=6.5),
        lambda: BOARD.framed(500, 3),  # more than the cells
        lambda: game(9, 9, 10).framed(12, game(9, 9, 10).mines_left),  # the timer comes first
    ],
)
def test_it_is_unread_where_it_may_be_wrong(scene):
    assert counter_of(scene()) is None


def test_the_timer_of_the_next_board_is_not_taken():
    first, second = game(4, 9, 4, pitch=16).framed(1, LEFT).picture, BOARD.framed(None, 3).picture
    both = Image.new("RGB", (first.width + second.width, second.height))
    both.paste(first, (0, 20))
    both.paste(second, (first.width, 0))
    shot = read_screenshot(encoded(both))
    assert (shot.cells.shape, shot.counter) == (BOARD.cells.shape, None)
