"""Each cell's chance of a mine, from the compiled solver: in one position, or in a batch."""

import warnings
from typing import Any, Literal, NamedTuple, overload

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import AsArray, Record, as_array, layout, scratch
from mstools.engine.grid import cell_at, index_of
from mstools.engine.view import FLAGGED, HIDDEN, View
from mstools.errors import ImpossiblePositionError, InputError, error_context
from mstools.model.cells import cells_where, with_unseen_border
from mstools.model.position import Position, checked_codes
from mstools.parallel import jobs_or_all_cores, map_on_threads
from mstools.rules import Cell, Rules, checked_number, checked_size
from mstools.solver.building import build_logic
from mstools.solver.logic.facts import UNKNOWN
from mstools.solver.logic.prove import (
    MINE_TOTAL,
    NUMBERS_CLASH,
    STALLED,
    TOTAL_CLASHES,
    UNREAD,
    Logic,
    prove_all,
    prove_all_at_density,
    risk,
)
from mstools.words import counted, listed

_EXPERT = Rules.preset("expert")
EXPERT_DENSITY = _EXPERT.mines / (_EXPERT.rows * _EXPERT.cols)

RiskArray = npt.NDArray[np.float64]
Statuses = npt.NDArray[np.str_]

_CELLS_A_TASK = 1 << 20  # some 50 ms of work

_MEANINGS = {
    "impossible": "no layout of mines fits, so the chances are NaN",
    "estimated": "the numbers are too tangled to count, so the chances are estimates",
}


class Risks(NamedTuple):
    grid: npt.NDArray[np.float64]  # exactly 0 or 1 only where that is proved
    exact: bool
    beyond: dict[Cell, bool]  # whether each certain cell of `unseen_cells` is a mine


class Finding(Record):
    """What became of one position."""

    outcome: int  # as `prove_all` returns it
    exact: bool
    clash_row: int  # where the numbers clash, if they do
    clash_col: int


Findings = npt.NDArray[np.void]


def risks_of(position: Position, trust_flags: bool = False) -> Risks:
    """Each cell's chance of a mine. Raises `ImpossiblePositionError` if no layout fits.

    It takes the position's assumptions as true, and all layouts as equally likely. A density stands
    in for a total that is not known, and has no say in what is certain.
    """
    cells, (top, left) = believed_cells(position, trust_flags), (0, 0)
    for cell in position.unread:
        cells[cell] = UNREAD
    if position.cropped:
        cells, (top, left) = with_unseen_border(cells, position.cropped)
    grids = np.empty((1, *cells.shape))
    if position.mines is None:
        findings = _fill_risks_at(position.density or EXPERT_DENSITY, cells, grids[0])
    else:
        findings = fill_risks(cells[None], np.array([position.mines]), grids)
    outcome, exact, row, col = findings.item()
    if outcome == NUMBERS_CLASH:
        number = f"the {cells[row, col]} at {row - top, col - left}"
        raise ImpossiblePositionError(f"no layout fits: {number} clashes with the cells around it")
    if outcome == TOTAL_CLASHES:
        raise ImpossiblePositionError(f"no layout fits a total of {position.mines:,} mines")
    grid = grids[0, top : top + position.rows, left : left + position.cols]
    unseen = {(r, c): grids[0, r + top, c + left] for r, c in unseen_cells(position)}
    return Risks(grid, bool(exact), {c: bool(p) for c, p in unseen.items() if p in (0, 1)})


def unseen_cells(position: Position) -> list[Cell]:
    """The cells just beyond a crop's edges, in its own terms: above it is row -1."""
    if not position.cropped:
        return []
    cells, (top, left) = with_unseen_border(np.zeros_like(position.cells), position.cropped)
    return [(row - top, col - left) for row, col in cells_where(cells == HIDDEN)]


def believed_cells(position: Position, trust_flags: bool) -> npt.NDArray[np.int8]:
    """The cells for `prove_all`, which takes any flag that is left for a mine."""
    return np.minimum(position.cells, FLAGGED if trust_flags else HIDDEN)


def fill_risks(
    cells: npt.NDArray[np.int8], totals: npt.NDArray[np.int64], out: npt.NDArray[np.float64]
) -> Findings:
    """Fill `out` for n x rows x cols believed cells. An impossible position gets nonsense."""
    build_logic()
    findings = np.empty(len(cells), layout(Finding))
    _fill_risks(as_array(scratch(Logic)), as_array(scratch(View)), cells, totals, out, findings)
    return findings


def _fill_risks_at(
    density: float, cells: npt.NDArray[np.int8], out: npt.NDArray[np.float64]
) -> Findings:
    build_logic()
    findings = np.empty(1, layout(Finding))
    records = as_array(scratch(Logic)), as_array(scratch(View))
    _fill_without_total(*records, cells, density, out, findings)
    return findings


@kernel
def _fill_without_total(
    logic_array: AsArray,
    view_array: AsArray,
    cells: npt.NDArray[np.int8],
    density: float,
    out: npt.NDArray[np.float64],
    findings: Findings,
) -> None:
    logic, view = logic_array[0], view_array[0]
    _report(logic, view, prove_all_at_density(logic, view, cells, density), findings[0], out)


@kernel
def _fill_risks(
    logic_array: AsArray,
    view_array: AsArray,
    cells: npt.NDArray[np.int8],
    totals: npt.NDArray[np.int64],
    out: npt.NDArray[np.float64],
    findings: Findings,
) -> None:
    logic, view = logic_array[0], view_array[0]
    for index in range(len(cells)):
        outcome = prove_all(logic, view, cells[index], totals[index], MINE_TOTAL)
        _report(logic, view, outcome, findings[index], out[index])


@helper
def _report(
    logic: Logic, view: View, outcome: int, finding: Finding, out: npt.NDArray[np.float64]
) -> None:
    finding.outcome, finding.exact = outcome, logic.exact
    finding.clash_row, finding.clash_col = cell_at(view.grid, logic.facts.broken)
    store_risks(logic, view, out)


@helper
def store_risks(logic: Logic, view: View, out: npt.NDArray[np.floating]) -> None:
    """Write the risks of a stalled position. Rounding must not make a doubt look like a proof."""
    precision = np.finfo(out.dtype)
    least, most = float(precision.tiny), 1 - float(precision.epsneg)
    for row in range(view.grid.rows):
        for col in range(view.grid.cols):
            cell = index_of(view.grid, row, col)
            chance = risk(logic, cell)
            in_doubt = logic.facts.state[cell] == UNKNOWN
            out[row, col] = min(max(chance, least), most) if in_doubt else chance


@overload
def probabilities(
    cells: npt.ArrayLike,
    mines: npt.ArrayLike,
    *,
    return_status: Literal[False] = False,
    jobs: int | None = None,
) -> RiskArray: ...
@overload
def probabilities(
    cells: npt.ArrayLike,
    mines: npt.ArrayLike,
    *,
    return_status: Literal[True],
    jobs: int | None = None,
) -> tuple[RiskArray, Statuses]: ...
def probabilities(
    cells: npt.ArrayLike,
    mines: npt.ArrayLike,
    *,
    return_status: bool = False,
    jobs: int | None = None,
) -> RiskArray | tuple[RiskArray, Statuses]:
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
) -> tuple[RiskArray, Findings]:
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
        with error_context(f"position {index}"):
            checked_number("mines", given[index], most=rows * cols)
    return given.astype(np.int64)


def _array_of(given: npt.ArrayLike, name: str) -> npt.NDArray[Any]:
    try:
        return np.asarray(given)
    except ValueError:
        raise InputError(f"{name} must be an array, but its rows differ in length") from None
