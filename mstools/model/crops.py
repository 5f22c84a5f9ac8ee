"""The edges beyond which a board may go on."""

from collections.abc import Iterable

import numpy as np
import numpy.typing as npt

from mstools.errors import InputError, blaming, unknown_name
from mstools.rules import HIDDEN, Cell, checked_size

EDGES = ("top", "bottom", "left", "right")

GivenEdges = str | Iterable[str]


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
    with blaming("with a line of cells beyond each cropped edge"):
        checked_size(top + cells.shape[0] + bottom, left + cells.shape[1] + right)
    return np.pad(cells, ((top, bottom), (left, right)), constant_values=HIDDEN), (top, left)
