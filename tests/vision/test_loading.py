"""Files of pictures, as programs really write them."""

import struct

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps, PngImagePlugin

import mstools
from mstools.errors import InputError
from mstools.vision.loading import opened
from tests.vision.drawn import encoded, game_in_play, screenshot

CELLS, _ = game_in_play()
PICTURE = screenshot(CELLS)


@pytest.mark.slow
@pytest.mark.parametrize(("format", "mode"), [("GIF", "P"), ("BMP", "RGB"), ("BMP", "P")])
def test_gif_and_bmp_are_detected(run, format, mode):
    data = encoded(PICTURE.quantize().convert(mode), format)
    assert (
        run("convert", "-", input=data).stdout == run("convert", "-", input=encoded(PICTURE)).stdout
    )
    assert opened(data).size == PICTURE.size


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP"])
def test_no_frame_of_an_animation_is_chosen(run, format):
    later = screenshot(game_in_play(seed=1)[0])
    result = run("analyze", input=encoded(PICTURE, format, save_all=True, append_images=[later]))
    assert (result.exit_code, "is an animation" in result.stderr) == (2, True)


def test_a_jpeg_with_a_preview_is_no_animation():
    data = encoded(PICTURE, "MPO", save_all=True, append_images=[PICTURE.reduce(4)])
    assert opened(data).size == PICTURE.size


def test_an_mbf_board_that_begins_like_a_bmp(tmp_path):
    places = (1, 0), (2, 0), (0, 0), (3, 0), (4, 0), (40, 0), (5, 0)
    (tmp_path / "a").write_bytes(b"BM\0\7" + bytes(n for place in places for n in place))
    board = next(mstools.read_boards(tmp_path / "a"))
    assert (board.rows, board.cols, board.mines) == (77, 66, 7)


def test_a_text_that_begins_like_a_bmp(run):
    assert run("analyze", input="BM's puzzle of the day\n1 3 1\n.1.\n").exit_code == 0


def exif(orientation):
    """With the horizontal resolution as text, where a fraction belongs."""
    turn = struct.pack("<HHII", ExifTags.Base.Orientation, 3, 1, orientation)
    resolution = struct.pack("<HHI4s", ExifTags.Base.XResolution, 2, 3, b"72")
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + turn + resolution + bytes(4)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_rotation_beside_an_odd_tag(orientation):
    expected = opened(encoded(PICTURE, "JPEG"))
    expected.getexif()[ExifTags.Base.Orientation] = orientation
    found = opened(encoded(PICTURE, "JPEG", exif=exif(orientation)))
    assert np.array_equal(found, ImageOps.exif_transpose(expected))


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_exif_that_makes_no_sense_is_ignored(format):
    assert opened(encoded(PICTURE, format, exif=b"Exif\0\0nonsense")).size == PICTURE.size


def test_a_png_with_megabytes_of_metadata():
    texts = PngImagePlugin.PngInfo()
    texts.add_text("Comment", "a" * 2**21, zip=True)
    texts.add_itxt("XML:com.adobe.xmp", "a" * 2**21, zip=True)
    data = encoded(PICTURE, icc_profile=bytes(2**21), pnginfo=texts)
    assert np.array_equal(opened(data), PICTURE)


def test_an_alpha_channel_that_was_never_filled_in():
    clear = PICTURE.copy()
    clear.putalpha(0)
    assert np.array_equal(opened(encoded(clear)), PICTURE)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "GIF", "BMP"])
def test_a_file_that_is_cut_off_is_called_damaged(format):
    data = encoded(Image.effect_noise((40, 40), 50), format)
    for length in 8, 20, 60, len(data) // 2:
        with pytest.raises(InputError, match="damaged"):
            opened(data[:length])
