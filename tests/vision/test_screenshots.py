"""Reading pictures, against the positions that they were drawn from."""

import csv
import json
import struct
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import mstools
from mstools.errors import InputError
from mstools.model.cells import cells_where, neighbour_counts
from mstools.rules import FLAGGED, HIDDEN
from mstools.vision.steps import read_screenshot
from tests.vision.drawn import (
    LEFT,
    TOP,
    blotted,
    encoded,
    game_in_play,
    in_window,
    screenshot,
    skinned_board,
)
from tests.vision.scenes import game

CELLS, MINED = game_in_play()


def rows_of(cells):
    return mstools.Position(cells, None).to_text().splitlines()[1:]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format", "pitch"), [("PNG", 16), ("PNG", 21.37), ("JPEG", 30.5), ("WEBP", 47.2), ("PNG", 180)]
)
def test_any_format_at_any_scale(format, pitch):
    shot = read_screenshot(encoded(screenshot(CELLS, pitch), format))
    assert (rows_of(shot.cells), shot.doubtful, shot.cut) == (rows_of(CELLS), [], ())
    assert shot.lattice.box(0, 0)[:2] == pytest.approx((LEFT, TOP), abs=pitch / 10)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["L", "P", "RGBA", "I;16", "turned"])
def test_pixels_as_programs_save_them(mode):
    picture, exif = screenshot(CELLS), Image.Exif()
    if mode == "turned":
        picture, exif[0x0112] = picture.rotate(90, expand=True), 6
    elif mode == "I;16":
        picture = Image.fromarray(np.asarray(picture.convert("L"), np.uint16) * 257)
    else:
        picture = picture.quantize() if mode == "P" else picture.convert(mode)
    assert rows_of(read_screenshot(encoded(picture, exif=exif)).cells) == rows_of(CELLS)


@pytest.mark.slow
@pytest.mark.usefixtures("no_system_fonts")
def test_made_up_skins_are_mostly_exact_and_never_silently_wrong():
    exact = 0
    for seed in range(100, 120):
        cells, _ = game_in_play(seed=seed)
        picture = in_window(skinned_board(cells, seed), cells.shape, 20 + seed % 17 * 1.3)
        try:
            shot = read_screenshot(encoded(picture))
        except InputError:
            continue
        assert shot.cells.shape == cells.shape, seed
        assert set(cells_where(shot.cells != cells)) <= set(shot.doubtful), seed
        exact += (shot.cells == cells).all()
    assert exact >= 17


@pytest.mark.slow
def test_real_screenshots(shared_data):
    folder = shared_data / "screenshots"
    with (folder / "SOURCES.tsv").open(encoding="utf-8") as file:
        kept = [folder / row["file"] for row in csv.DictReader(file, delimiter="\t")]
    kept = [path for path in kept if path.exists()]
    assert kept
    assert read_screenshot((folder / "antimine-2.png").read_bytes()).cut == ()
    for path in kept:
        truth = path.with_suffix(".txt").read_text().splitlines()[1:]
        assert rows_of(read_screenshot(path.read_bytes()).cells) == truth, path.name


@pytest.mark.slow
def test_misleading_pictures(shared_data):
    for line in (shared_data / "misleading" / "mines.jsonl").read_text().splitlines():
        truth = json.loads(line)
        found = mstools.analyze(mstools.read_position(shared_data / "misleading" / truth["file"]))
        assert {truth["mines"][row][col] for row, col in found.safe} <= {"."}, truth["file"]
        assert {truth["mines"][row][col] for row, col in found.mines} == {"*"}, truth["file"]


def test_cut_cells_are_left_out_and_their_edges_are_cropped(tmp_path):
    picture = screenshot(CELLS)
    picture.crop((LEFT + 36, 0, picture.width, TOP + 7 * 24 + 14)).save(tmp_path / "crop.png")
    position = mstools.read_position(tmp_path / "crop.png")
    assert rows_of(position.cells) == rows_of(CELLS[:7, 2:])
    assert (position.cropped, position.mines) == (("bottom", "left"), None)


def test_a_board_with_nothing_around_it_is_a_crop_unless_the_user_knows_better(run, tmp_path):
    screenshot(CELLS).crop((LEFT, TOP, LEFT + 12 * 24, TOP + 9 * 24)).save(tmp_path / "a.png")
    result = run("analyze", "a.png", "--json")
    assert len(json.loads(result.stdout)["cropped"]) == 4
    assert "--cropped none" in result.stderr
    assert "18 mines in all" in run("analyze", "a.png", "--cropped", "none", "--mines", 18).stdout


def test_a_standard_size_takes_its_total_and_says_so(run):
    picture = encoded(screenshot(game_in_play(9, 9, 10)[0]))
    result = run("analyze", input=picture)
    assert "confirm it with --mines 10" in result.stderr
    assert "9x9, 10 mines in all (assumed)" in result.stdout
    assert "11 mines in all, " in run("analyze", "--mines", 11, input=picture).stdout


def test_convert_gives_the_text(run):
    result = run(
        "convert", "-", "--mines", 18, "--cropped", "none", input=encoded(screenshot(CELLS), "JPEG")
    )
    assert result.stdout == mstools.Position(CELLS, 18).to_text()


def test_convert_keeps_the_cut_edges_unless_it_is_told_others(run):
    picture = screenshot(CELLS)
    crop = encoded(picture.crop((LEFT + 36, 0, *picture.size)))
    assert run("convert", "-", input=crop).stdout.startswith("9 10 cropped left assumed ")
    result = run("convert", "-", "--mines", 18, input=crop)
    assert result.stdout.startswith("9 10 cropped left assumed ")
    assert "add --cropped none" in result.stderr
    result = run("convert", "-", "--mines", 18, "--cropped", "none", input=crop)
    assert result.stdout.startswith("9 10 18\n")


@pytest.mark.parametrize("hides", [1, 2, FLAGGED])
def test_a_covered_cell_is_named_and_nothing_false_is_certain(run, hides):
    row, col = next(cell for cell in cells_where(hides == CELLS) if min(cell) > 0)
    result = run("analyze", "--json", input=encoded(blotted(screenshot(CELLS), row, col)))
    found = json.loads(result.stdout)
    assert found["doubtful"] == [[row, col]]
    assert f"({row}, {col}) read as" in result.stderr
    assert found["safe"]
    assert not any(MINED[tuple(cell)] for cell in found["safe"])
    assert all(MINED[tuple(cell)] for cell in found["mines"])


def test_a_number_that_breaks_the_rules_is_doubtful(tmp_path):
    cells = CELLS.copy()
    cells[wrong := next(cell for cell in cells_where(cells == 1) if min(cell) > 1)] = 8
    screenshot(cells).save(tmp_path / "a.png")
    position = mstools.read_position(tmp_path / "a.png")
    assert wrong in position.doubtful
    assert position.cells[wrong] == HIDDEN


def test_the_counter_gives_only_an_assumed_total_while_a_cell_may_be_a_flag(run):
    left = 18 - (CELLS == FLAGGED).sum()
    clear = run("analyze", "--mines-left", left, input=encoded(screenshot(CELLS)))
    assert "18 mines in all, " in clear.stdout
    covered = encoded(blotted(screenshot(CELLS), *cells_where(CELLS == FLAGGED)[1]))
    result = run("analyze", "--mines-left", left, "--json", input=covered)
    assert "total" in json.loads(result.stdout)["assumed"]


@pytest.mark.slow
def test_a_pointer_never_misleads():
    for row, col in cells_where(CELLS != HIDDEN)[::6]:
        picture, x, y = screenshot(CELLS), LEFT + 24 * col + 7, TOP + 24 * row + 3
        arrow = (x, y), (x, y + 17), (x + 4, y + 13), (x + 8, y + 20), (x + 12, y + 12)
        ImageDraw.Draw(picture).polygon(arrow, "white", "black")
        shot = read_screenshot(encoded(picture))
        assert set(cells_where(shot.cells != CELLS)) <= set(shot.doubtful), (row, col)


@pytest.mark.slow
@pytest.mark.parametrize(("colour", "radius"), [("black", 6), ("black", 9), ("red", 7)])
@pytest.mark.parametrize("hides", [0, 2, HIDDEN])
def test_a_round_blot_does_not_end_the_game(colour, radius, hides):
    picture, (row, col) = screenshot(CELLS), cells_where(hides == CELLS)[1]
    ImageDraw.Draw(picture).circle((LEFT + 24 * col + 12, TOP + 24 * row + 12), radius, colour)
    shot = read_screenshot(encoded(picture))
    assert (row, col) in shot.doubtful
    assert (shot.cells == CELLS)[~shot.doubts].all()


@pytest.mark.slow
def test_flags_far_from_any_number_do_not_end_it_either():
    cells = np.full((12, 16), HIDDEN)
    cells[:9, :6], cells[::3, 9::3] = CELLS[:, :6], FLAGGED
    assert (read_screenshot(encoded(screenshot(cells))).cells[:, 7:] == cells[:, 7:]).all()


def test_a_clear_board_is_preferred_to_a_scribbled_copy():
    clear = game().framed().picture
    copy = game(pitch=36).framed()
    for row, col in cells_where(CELLS == HIDDEN):
        ImageDraw.Draw(copy.picture).text(copy.at(row + 0.2, col + 0.2), "47", "red", font_size=20)
    both = Image.new("RGB", (clear.width + copy.picture.width, copy.picture.height))
    both.paste(clear)
    both.paste(copy.picture, (clear.width, 0))
    shot = read_screenshot(encoded(both))
    assert (rows_of(shot.cells), shot.doubtful) == (rows_of(CELLS), [])


def test_flags_that_are_only_a_colour():
    picture = screenshot(np.minimum(CELLS, HIDDEN))
    for row, col in cells_where(CELLS == FLAGGED):
        x, y = LEFT + 24 * col, TOP + 24 * row
        ImageDraw.Draw(picture).rectangle((x, y, x + 23, y + 23), "gold")
    assert rows_of(read_screenshot(encoded(picture)).cells) == rows_of(CELLS)


def test_tiny_digits():
    shot = read_screenshot(encoded(screenshot(CELLS, 48, font_size=11)))
    assert (rows_of(shot.cells), shot.doubtful) == (rows_of(CELLS), [])


def test_a_column_that_lacks_only_its_border_is_read():
    picture = screenshot(CELLS, 48)
    shot = read_screenshot(encoded(picture.crop((LEFT + 3, 0, *picture.size))))
    assert rows_of(shot.cells) == rows_of(CELLS)


def test_a_cut_edge_without_lines_is_not_taken_for_a_frame():
    cells = np.zeros((7, 9), int)
    cells[:, :2], cells[:, 2], cells[[0, -1], 2] = HIDDEN, 3, 2
    picture = screenshot(cells)
    zeros = LEFT + 4 * 24 + 2, TOP + 2, LEFT + 9 * 24, TOP + 7 * 24 - 3
    ImageDraw.Draw(picture).rectangle(zeros, "silver")
    shot = read_screenshot(encoded(picture.crop((0, 0, LEFT + 4 * 24 + 15, picture.height))))
    assert (rows_of(shot.cells), shot.cut) == (rows_of(cells[:, :4]), ("right",))


def huge_png(side):
    """Only the header: the pixels must never be asked for."""
    data = encoded(Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8))
FATAL = cells_where(MINED & (CELLS == HIDDEN))[0]
SUDOKU = np.where(MINED, 0, np.arange(MINED.size).reshape(MINED.shape) * 5 % 9)
CHEQUERS = Image.fromarray(np.indices((6, 7)).sum(axis=0) % 2 == 0).resize((210, 180))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: encoded(NOISE), "found no Minesweeper board"),
        (lambda: encoded(Image.new("RGB", (1, 1))), "found no Minesweeper board"),
        (lambda: encoded(Image.new("RGB", (3000, 30))), "found no Minesweeper board"),
        (lambda: encoded(ImageOps.expand(CHEQUERS, 20)), "found no Minesweeper board"),
        (lambda: encoded(screenshot(CELLS, mines_shown=cells_where(MINED))), "shows the mines"),
        (lambda: encoded(screenshot(CELLS, mines_shown=[FATAL])), "shows the mines"),
        (lambda: encoded(screenshot(np.minimum(won(), HIDDEN))), "every cell is open or a mine"),
        (lambda: encoded(screenshot(SUDOKU)), "found no Minesweeper board"),
        (lambda: encoded(screenshot(won())), "every cell is open or a mine"),
        (lambda: huge_png(7000), "over the limit of 40,000,000 pixels"),
        (lambda: huge_png(100_000), "over the limit of 40,000,000 pixels"),
        (lambda: encoded(NOISE)[:5000], "the picture is damaged"),
        (lambda: b"\x89PNG", "the picture is damaged"),
    ],
)
def test_refusals(run, data, message):
    result = run("analyze", input=data())
    assert result.exit_code != 0
    assert message in result.stderr


def won():
    return np.where(MINED, FLAGGED, neighbour_counts(MINED))


def test_a_screenshot_is_no_board(run):
    assert "is a position" in run("check", "-", input=encoded(screenshot(CELLS))).stderr


def test_the_missing_extra_is_named(run, monkeypatch):
    picture = encoded(NOISE)
    monkeypatch.delitem(sys.modules, "mstools.vision.steps")
    monkeypatch.setitem(sys.modules, "PIL", None)
    assert '".[image]"' in run("analyze", input=picture).stderr


def test_a_new_game_of_a_standard_size_is_all_hidden():
    shot = read_screenshot(encoded(screenshot(np.full((9, 9), HIDDEN))))
    assert (rows_of(shot.cells), shot.doubtful) == (["." * 9] * 9, [])


@pytest.mark.slow
def test_a_wide_board_on_a_noisy_desktop():
    cells, _ = game_in_play(16, 60, 150)
    desktop = NOISE.resize((1600, 900))
    desktop.paste(screenshot(cells, 18), (200, 300))
    assert rows_of(read_screenshot(encoded(desktop, "JPEG", quality=95)).cells) == rows_of(cells)
