"""Sets of cells, as grids of booleans."""

import numpy as np
import numpy.typing as npt

from mstools.rules import Cell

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
