import re
from pathlib import Path

import pytest

from mstools import analyze, read_position

BOARDS = Path(__file__).resolve().parents[2] / "boards"
README = (BOARDS / "README.md").read_text()
RECIPES = dict(re.findall(r"^\| `(\S+)` \|.*\|(?: `(--.*)`)? \|$", README, re.MULTILINE))


def test_every_sample_has_its_line():
    samples = *BOARDS.rglob("*.txt"), *BOARDS.rglob("*.png")
    files = {file.relative_to(BOARDS).as_posix() for file in samples}
    assert files == set(re.findall(r"^\| `(\S+)`", README, re.MULTILINE))


@pytest.mark.parametrize("name", [name for name, options in RECIPES.items() if options])
def test_a_seed_still_gives_the_same_boards(run, name):
    assert run("gen", "--seed", 1, *RECIPES[name].split()).stdout == (BOARDS / name).read_text()


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("one-two-two-one", [(0, 0), (0, 3)]),
        ("wrong-flag", [(0, 0), (0, 3)]),
        ("chain", [(2, 2)]),
        ("mine-total", [(0, 5), (4, 4), (4, 5)]),
        ("fifty-fifty", []),
        ("safest-is-not-best", []),
    ],
)
def test_positions(name, safe):
    assert analyze(read_position(BOARDS / "positions" / f"{name}.txt")).safe == safe
