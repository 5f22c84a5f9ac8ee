"""Each cell's chance of a mine, from the compiled solver."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import kernel
from mstools.compiled.records import scratch
from mstools.engine.grid import cell_at, index_of
from mstools.engine.view import FLAGGED, HIDDEN, View
from mstools.errors import ImpossiblePositionError
from mstools.model.position import Position
from mstools.rules import Cell
from mstools.solver.building import build_logic
from mstools.solver.logic.facts import UNKNOWN
from mstools.solver.logic.prove import (
    NUMBERS_CLASH,
    TOTAL_CLASHES,
    Logic,
    prove_all,
    risk,
)

_ALMOST_ONE = 1 - 2**-53


class Risks(NamedTuple):
    grid: npt.NDArray[np.float64]  # exactly 0 or 1 only where that is proved
    exact: bool


def risks_of(position: Position, trust_flags: bool = False) -> Risks:
    """Each cell's chance of a mine. Raises `ImpossiblePositionError` if no layout fits."""
    build_logic()
    grid, cells = np.empty(position.cells.shape), believed_cells(position, trust_flags)
    outcome, exact, clash = _fill_risks(scratch(Logic), scratch(View), cells, position.mines, grid)
    if outcome == NUMBERS_CLASH:
        raise ImpossiblePositionError(
            f"no layout fits: the {cells[clash]} at {clash} clashes with the cells around it"
        )
    if outcome == TOTAL_CLASHES:
        raise ImpossiblePositionError(f"no layout fits a total of {position.mines:,} mines")
    return Risks(grid, exact)


def believed_cells(position: Position, trust_flags: bool) -> npt.NDArray[np.int8]:
    """The cells for `prove_all`, which takes any flag that is left for a mine."""
    return np.minimum(position.cells, FLAGGED if trust_flags else HIDDEN)


@kernel
def _fill_risks(
    logic: Logic, view: View, cells: npt.NDArray[np.int8], mines: int, out: npt.NDArray[np.float64]
) -> tuple[int, bool, Cell]:
    outcome = prove_all(logic, view, cells, mines)
    for row in range(view.grid.rows):
        for col in range(view.grid.cols):
            cell = index_of(view.grid, row, col)
            most = _ALMOST_ONE if logic.facts.state[cell] == UNKNOWN else 1.0
            out[row, col] = min(risk(logic, cell), most)
    return outcome, logic.exact, cell_at(view.grid, logic.facts.broken)
