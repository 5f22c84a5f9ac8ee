"""The true chances under the rule xp, which moves a mine from under the first click.

That mine goes to the first free cell in reading order. So a layout is dealt either as it is, or
with any one mine of its leading run still under the click: its weight is one plus the length of
that run, the click's own cell skipped. Summing the layouts whose first 0, 1, 2... cells are all
mines counts each that often, and each such sum is an ordinary count with a few trusted flags.
"""

import math
from typing import Any

import numpy as np
import numpy.typing as npt

from mstools.analysis.risks import Risks, believed_cells, fill_risks
from mstools.model.cells import Mask
from mstools.model.position import Position, known_total
from mstools.rules import FLAGGED, Cell

Floats = npt.NDArray[np.floating[Any]]

NOT_STARTED = -1
_NEGLIGIBLE = 1e-16  # a share of the layouts that is lost in rounding
_MOST_CELLS_COUNTED = 50_000_000  # for one position: a few seconds


def xp_risks(position: Position, start: Cell, trust_flags: bool, uniform: Risks) -> Risks:
    """The risks after a first click at `start`, from those of equally likely layouts."""
    cells, grids = believed_cells(position, trust_flags)[None], uniform.grid[None].copy()
    [exact] = weigh_for_xp(grids, cells, known_total(position), start[0] * position.cols + start[1])
    return uniform._replace(grid=grids[0], exact=uniform.exact and bool(exact))


def weighs_alike(uniform: Floats, start: Cell) -> bool:
    """Whether all layouts that fit have the same leading run, and so are equally likely."""
    risks = np.delete(uniform, np.ravel_multi_index(start, uniform.shape))
    return not risks[risks < 1][:1].any()


def weigh_for_xp(
    chances: Floats, cells: npt.NDArray[np.int8], mines: int, starts: npt.ArrayLike
) -> Mask:
    """Turn the uniform `chances` of n x rows x cols possible positions into those of the rule.

    A start is row * cols + col, or `NOT_STARTED`. Returns for each position whether all the counts
    that this took were exact.
    """
    count, size = len(cells), math.prod(cells.shape[1:])
    flat, latest = cells.reshape(count, size).copy(), chances.reshape(count, size).astype(float)
    starts, exact = np.broadcast_to(starts, count), np.ones(count, np.bool_)
    sums, weights = latest.copy(), np.ones(count)
    shares = np.where(starts == NOT_STARTED, 0.0, 1.0)  # of layouts: those mined all the way so far
    longest_run = min(size, _MOST_CELLS_COUNTED // size)
    for cell in range(longest_run):
        shares = np.where(starts == cell, shares, shares * latest[:, cell])
        shares[shares < _NEGLIGIBLE] = 0
        if not shares.any():
            break
        in_run = (starts != cell) & (shares > 0)
        if (recount := in_run & (latest[:, cell] < 1)).any():
            flat[recount, cell] = FLAGGED
            flagged = flat[recount].reshape(-1, *cells.shape[1:])
            counted = np.empty(flagged.shape)
            findings = fill_risks(flagged, np.full(len(flagged), mines), counted)
            latest[recount] = counted.reshape(-1, size)
            exact[recount] &= findings["exact"].astype(np.bool_)
        sums[in_run] += shares[in_run, None] * latest[in_run]
        weights[in_run] += shares[in_run]
    _store_doubts(chances, (sums / weights[:, None]).reshape(cells.shape))
    exact &= (shares == 0) | (longest_run == size)
    return exact


def _store_doubts(chances: Floats, weighed: Floats) -> None:
    """Rounding must neither spoil a proof, nor make a doubt look like one."""
    precision, in_doubt = np.finfo(chances.dtype), (chances > 0) & (chances < 1)
    chances[in_doubt] = weighed[in_doubt].clip(precision.tiny, 1 - precision.epsneg)
