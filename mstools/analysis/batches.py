"""The chances of a mine in many positions at once."""

import warnings
from typing import Any, Literal, overload

import numpy as np
import numpy.typing as npt

from mstools.analysis.risks import Findings, fill_risks
from mstools.engine.view import HIDDEN
from mstools.errors import InputError, blaming
from mstools.model.position import checked_codes
from mstools.parallel import jobs_or_all_cores, map_on_threads
from mstools.rules import checked_number, checked_size
from mstools.solver.logic.prove import STALLED
from mstools.words import counted, listed

Chances = npt.NDArray[np.float64]
Statuses = npt.NDArray[np.str_]

_CELLS_A_TASK = 1 << 20  # some 50 ms of work

_MEANINGS = {
    "impossible": "no layout of mines fits, so the chances are NaN",
    "estimated": "the numbers are too tangled to count, so the chances are estimates",
}


@overload
def probabilities(
    cells: npt.ArrayLike,
    mines: npt.ArrayLike,
    *,
    return_status: Literal[False] = False,
    jobs: int | None = None,
) -> Chances: ...
@overload
def probabilities(
    cells: npt.ArrayLike,
    mines: npt.ArrayLike,
    *,
    return_status: Literal[True],
    jobs: int | None = None,
) -> tuple[Chances, Statuses]: ...
def probabilities(
    cells: npt.ArrayLike,
    mines: npt.ArrayLike,
    *,
    return_status: bool = False,
    jobs: int | None = None,
) -> Chances | tuple[Chances, Statuses]:
    """Each cell's chance of a mine in n x rows x cols positions, as `analyze` gives it.

    `mines` is one total, or one for each position. With `return_status` it also returns whether
    each position is "exact", "estimated" or "impossible" (all NaN); without, it warns of those.
    """
    codes = _checked_batch(cells)
    chances, findings = _solved(codes, _checked_totals(mines, codes), jobs)
    chances[impossible := findings["outcome"] != STALLED] = np.nan
    statuses = np.where(impossible, "impossible", np.where(findings["exact"], "exact", "estimated"))
    if return_status:
        return chances, statuses
    for status, meaning in _MEANINGS.items():
        if found := np.flatnonzero(statuses == status).tolist():
            message = f"in {counted(len(found), 'position')} ({listed(found)}) {meaning}"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
    return chances


def _solved(
    cells: npt.NDArray[np.int8], totals: npt.NDArray[np.int64], jobs: int | None
) -> tuple[Chances, Findings]:
    count, rows, cols = cells.shape
    chances, size = np.empty(cells.shape), _CELLS_A_TASK // (rows * cols)

    def solve(first: int) -> Findings:
        part = slice(first, first + size)
        return fill_risks(np.minimum(cells[part], HIDDEN), totals[part], chances[part])

    if count <= size and jobs is None:  # a thread would cost more than it saves
        return chances, solve(0)
    parts = map_on_threads(solve, range(0, max(count, 1), size), jobs_or_all_cores(jobs))
    return chances, np.concatenate(list(parts))


def _checked_batch(cells: npt.ArrayLike) -> npt.NDArray[np.int8]:
    given = _array_of(cells, "cells")
    if given.ndim != 3:
        advice = ": for one position, pass cells[None]" if given.ndim == 2 else ""
        raise InputError(f"cells must have the shape (n, rows, cols), not {given.shape}{advice}")
    checked_size(*given.shape[1:])
    return checked_codes(given)


def _checked_totals(mines: npt.ArrayLike, cells: npt.NDArray[np.int8]) -> npt.NDArray[np.int64]:
    given, (count, rows, cols) = _array_of(mines, "mines"), cells.shape
    if given.shape not in ((), (count,)):
        raise InputError(
            f"mines must be one total, or one for each of {counted(count, 'position')}, "
            f"not an array of the shape {given.shape}"
        )
    if given.ndim == 0:
        return np.full(count, checked_number("mines", given.item(), most=rows * cols), np.int64)
    if given.dtype.kind not in "iu":
        raise InputError(f"mines must be whole numbers, not of the type {given.dtype}")
    for index in np.flatnonzero((given < 0) | (given > rows * cols)):
        with blaming(f"position {index}"):
            checked_number("mines", given[index], most=rows * cols)
    return given.astype(np.int64)


def _array_of(given: npt.ArrayLike, name: str) -> npt.NDArray[Any]:
    try:
        return np.asarray(given)
    except ValueError:
        raise InputError(f"{name} must be an array, but its rows differ in length") from None
