"""Each cell's chance of a mine, from the compiled solver."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Record, layout, scratch
from mstools.engine.grid import cell_at, index_of
from mstools.engine.held import Held, held
from mstools.engine.view import FLAGGED, HIDDEN, View
from mstools.errors import ImpossiblePositionError
from mstools.model.position import Position
from mstools.solver.building import build_logic
from mstools.solver.logic.facts import UNKNOWN
from mstools.solver.logic.prove import (
    NUMBERS_CLASH,
    TOTAL_CLASHES,
    Logic,
    prove_all,
    risk,
)


class Risks(NamedTuple):
    grid: npt.NDArray[np.float64]  # exactly 0 or 1 only where that is proved
    exact: bool


class Finding(Record):
    """What became of one position."""

    outcome: int  # as `prove_all` returns it
    exact: bool
    clash_row: int  # where the numbers clash, if they do
    clash_col: int


Findings = npt.NDArray[np.void]


def risks_of(position: Position, trust_flags: bool = False) -> Risks:
    """Each cell's chance of a mine. Raises `ImpossiblePositionError` if no layout fits."""
    cells = believed_cells(position, trust_flags)
    grids = np.empty((1, *cells.shape))
    outcome, exact, row, col = fill_risks(cells[None], np.array([position.mines]), grids).item()
    if outcome == NUMBERS_CLASH:
        raise ImpossiblePositionError(
            f"no layout fits: the {cells[row, col]} at {row, col} clashes with the cells around it"
        )
    if outcome == TOTAL_CLASHES:
        raise ImpossiblePositionError(f"no layout fits a total of {position.mines:,} mines")
    return Risks(grids[0], bool(exact))


def believed_cells(position: Position, trust_flags: bool) -> npt.NDArray[np.int8]:
    """The cells for `prove_all`, which takes any flag that is left for a mine."""
    return np.minimum(position.cells, FLAGGED if trust_flags else HIDDEN)


def fill_risks(
    cells: npt.NDArray[np.int8], totals: npt.NDArray[np.int64], out: npt.NDArray[np.float64]
) -> Findings:
    """Fill `out` for n x rows x cols believed cells. An impossible position gets nonsense."""
    build_logic()
    findings = np.empty(len(cells), layout(Finding))
    _fill_risks(
        held(Logic, scratch(Logic)), held(View, scratch(View)), cells, totals, out, findings
    )
    return findings


@kernel
def _fill_risks(
    held_logic: Held,
    held_view: Held,
    cells: npt.NDArray[np.int8],
    totals: npt.NDArray[np.int64],
    out: npt.NDArray[np.float64],
    findings: Findings,
) -> None:
    logic, view = held_logic[0], held_view[0]
    for index in range(len(cells)):
        finding: Finding = findings[index]
        finding.outcome = prove_all(logic, view, cells[index], totals[index])
        finding.exact = logic.exact
        finding.clash_row, finding.clash_col = cell_at(view.grid, logic.facts.broken)
        store_risks(logic, view, out[index])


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
