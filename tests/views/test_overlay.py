"""The answer on the user's own picture."""

import json

import numpy as np
from PIL import Image, ImageColor

from mstools.colours import BEST_MOVE, MINE_CELL, SAFE_CELL
from tests.vision.drawn import LEFT, TOP, game_in_play, screenshot


def test_the_marks_lie_on_their_cells_and_the_rest_is_untouched(run, tmp_path):
    cells, _ = game_in_play()
    (before := screenshot(cells, pitch=40)).save(tmp_path / "in.png")
    found = json.loads(run("analyze", "in.png", "--plot", "out.png", "--json").stdout)
    after = Image.open(tmp_path / "out.png")

    def marked(*kinds):
        papers = [ImageColor.getrgb(colours.paper) for colours in kinds]
        spots = {(r, c): (LEFT + 40 * c + 7, TOP + 40 * r + 30) for r, c in np.ndindex(cells.shape)}
        return [list(cell) for cell, spot in spots.items() if after.getpixel(spot) in papers]

    assert marked(SAFE_CELL, BEST_MOVE) == found["safe"] != []
    assert marked(BEST_MOVE) == [found["easiest_safe"]]
    assert marked(MINE_CELL) == [cell for cell in found["mines"] if cells[tuple(cell)] == 9] != []
    title = 0, 0, before.width, 50
    assert after.crop(title).tobytes() == before.crop(title).tobytes()


def test_a_file_is_not_replaced_unasked_and_needs_a_known_extension(run, tmp_path):
    screenshot(game_in_play()[0]).save(tmp_path / "in.png")
    assert "--force" in run("analyze", "in.png", "--plot", "in.png").stderr
    assert "png, jpg" in run("analyze", "in.png", "--plot", "out.doc").stderr
    assert run("analyze", "in.png", "--plot", "out.pdf").exit_code == 0


def test_the_labels_of_a_picture_without_margins_cover_no_cell(run, tmp_path):
    cells, _ = game_in_play()
    rows, cols = cells.shape
    whole = screenshot(cells, pitch=40)
    (before := whole.crop((LEFT, TOP, LEFT + 40 * cols, TOP + 40 * rows))).save(tmp_path / "in.png")
    assert run("analyze", "in.png", "--plot", "out.png", "--mines", 18, "--cropped", "none")
    after = Image.open(tmp_path / "out.png").convert("RGB")
    left, top = after.width - before.width, after.height - before.height
    assert (cells[0, :4] == 0).all()
    inside = after.crop((left + 2, top + 2, left + 160, top + 38))
    assert inside.tobytes() == before.convert("RGB").crop((2, 2, 160, 38)).tobytes()
