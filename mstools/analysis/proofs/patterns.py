"""The names that players have for some rows of numbers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from math import dist

from mstools.analysis.proofs.clues import Clue, cells_of
from mstools.rules import Cell

# Along a wall of hidden cells: the mines that each number lacks, and the numbers that face a mine.
_ALONG_A_WALL = {(1, 2, 2, 1): 2, (1, 2, 1): 1}
_PAIRS = ([1, 1], [1, 2])


def pattern_remark(
    used: Collection[Clue], cells: Collection[Cell], clues: Mapping[Cell, Clue]
) -> str:
    """A sentence to follow a proof of `cells` from the numbers `used`, or "" if it has no name."""
    for needs, facing in _ALONG_A_WALL.items():
        for row in _rows_through(used, len(needs), clues):
            is_named = tuple(clue.need for clue in row) == needs and _face_a_wall(row[1:-1])
            if is_named and cells_of(row).issuperset(cells):
                name = f"{_name(row)} from {row[0].cell} to {row[-1].cell}"
                return f" {_opening(row)} part of a {name}, whose {facing}s face the mines."
    pair = sorted(used, key=lambda clue: clue.need)
    if [clue.need for clue in pair] in _PAIRS and dist(pair[0].cell, pair[1].cell) == 1:
        return f" {_opening(pair)} a {_name(pair)}."
    return ""


def _rows_through(
    used: Collection[Clue], length: int, clues: Mapping[Cell, Clue]
) -> Iterator[list[Clue]]:
    """The straight rows of so many numbers that take in one of those used."""
    for row, col in sorted(clue.cell for clue in used):
        for down, right in ((0, 1), (1, 0)):
            for first in range(1 - length, 1):
                cells = [(row + n * down, col + n * right) for n in range(first, first + length)]
                if all(cell in clues for cell in cells):
                    yield [clues[cell] for cell in cells]


def _face_a_wall(clues: Sequence[Clue]) -> bool:
    """Whether each has three cells in doubt, all in one straight line."""
    rows, cols = zip(*cells_of(clues), strict=True)
    return all(len(clue.cells) == 3 for clue in clues) and 1 in (len({*rows}), len({*cols}))


def _name(clues: Sequence[Clue]) -> str:
    return f"{'-'.join(str(clue.need) for clue in clues)} pattern"


def _opening(clues: Sequence[Clue]) -> str:
    is_reduced = any(clue.need != clue.number for clue in clues)
    return "With the known mines taken off, this is" if is_reduced else "This is"
