"""Grids of cells: sets of them as masks, and the edges beyond which a board may go on."""

from collections.abc import Iterable, Iterator

import numpy as np
import numpy.typing as npt

from mstools.errors import InputError, error_context, unknown_name
from mstools.rules import HIDDEN, Cell, checked_size

EDGES = ("top", "bottom", "left", "right")

GivenEdges = str | Iterable[str]
Mask = npt.NDArray[np.bool_]


def cells_where(chosen: Mask) -> list[Cell]:
    """The chosen cells, in reading order."""
    rows, cols = chosen.nonzero()
    return list(zip(rows.tolist(), cols.tolist(), strict=True))


def neighbour_counts(chosen: Mask) -> npt.NDArray[np.int8]:
    """For each cell, how many of its neighbours are chosen."""
    padded = np.pad(chosen, 1).astype(np.int8)
    columns = padded[:-2] + padded[1:-1] + padded[2:]
    return np.asarray(columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] - chosen, np.int8)


def checked_edges(given: GivenEdges) -> tuple[str, ...]:
    """Some of `EDGES`, in their order, from their names, or from "top,left", "all" or "none"."""
    if not isinstance(given, Iterable):
        raise InputError(f'cropped must name edges, such as "top,left" or "all", not {given!r}')
    words = given.replace(",", " ").split() or [given] if isinstance(given, str) else given
    names = [str(word).lower() for word in words]
    for name in names:
        if name not in (known := (*EDGES, "all", "none")):
            raise unknown_name("edge", name, known)
    return tuple(edge for edge in EDGES if edge in names or "all" in names)


def with_unseen_border(
    cells: npt.NDArray[np.int8], edges: tuple[str, ...]
) -> tuple[npt.NDArray[np.int8], Cell]:
    """A crop's cells with a line of hidden ones beyond each cut edge, and where (0, 0) went.

    No number sees farther, so one line stands for every way in which the board can go on.
    """
    top, bottom, left, right = (int(edge in edges) for edge in EDGES)
    with error_context("with a line of cells beyond each cropped edge"):
        checked_size(top + cells.shape[0] + bottom, left + cells.shape[1] + right)
    return np.pad(cells, ((top, bottom), (left, right)), constant_values=HIDDEN), (top, left)


def symmetries(cells: npt.NDArray[np.int8]) -> Iterator[npt.NDArray[np.intp]]:
    """The turns and reflections that leave a position as it is, as grids of flat indices."""
    places = np.arange(cells.size).reshape(cells.shape)
    turned = (np.rot90(grid, turns) for grid in (places, places.T) for turns in range(4))
    return (grid for grid in turned if np.array_equal(cells.take(grid), cells))


def mirror_images(cell: Cell, cells: npt.NDArray[np.int8]) -> set[Cell]:
    """The cells to which the position's symmetries map a cell."""
    return {divmod(int(grid[cell]), cells.shape[1]) for grid in symmetries(cells)}
