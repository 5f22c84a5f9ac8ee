"""With no options, whatever is called certain about a picture is true.

`MSTOOLS_PICTURES=1000` tries that many drawn pictures, and `2000:3000` those seeds.
"""

import os

import pytest

import mstools
from mstools.errors import InputError
from mstools.formats.reading import find_position
from mstools.model.assumptions import Given
from mstools.model.cells import EDGES
from mstools.rules import HIDDEN
from tests.vision.scenes import random_scene

pytestmark = pytest.mark.slow

SEEDS = range(*map(int, os.environ.get("MSTOOLS_PICTURES", "24").split(":")))
SHADOWS_LIKE_FRAMES, MISREAD_SIGNS, MARGINS_LIKE_CELLS = (
    (2038, 2439, 3946),
    (2252, 3575, 3922),
    (2985,),
)
HARD_SEEDS = SHADOWS_LIKE_FRAMES + MISREAD_SIGNS + MARGINS_LIKE_CELLS


@pytest.mark.parametrize("seed", dict.fromkeys([*SEEDS, *HARD_SEEDS]))
@pytest.mark.usefixtures("no_system_fonts")
def test_nothing_false_is_certain(tmp_path, seed):
    scene, data = random_scene(seed)
    (path := tmp_path / "picture").write_bytes(data)
    try:
        found = find_position(path, Given(), {})  # as `read_position`, and with the lattice
    except InputError as refusal:
        pytest.skip(f"refused: {refusal}")
    position, lattice = found.content, found.screenshot.lattice
    part = scene.part_under(lattice)
    cells, mined = scene.cells[part], scene.mined[part]
    assert cells.shape == position.cells.shape
    assert {*EDGES} - {*position.cropped, *position.assumed} <= scene.walls_of(lattice)
    assert position.counter in (None, scene.mines_left)
    assert position.mines in (None, scene.mined.sum()) or "total" in position.assumed

    analysis = mstools.analyze(position)
    assert not any(mined[cell] for cell in analysis.safe)
    assert all(mined[cell] for cell in analysis.mines)
    assert analysis.best_move is None or cells[analysis.best_move] >= HIDDEN
    timid = mstools.analyze(found.screenshot.position(Given(cropped="all")))
    assert {*timid.safe} <= {*analysis.safe}
    assert {*timid.mines} <= {*analysis.mines}
