"""A whole position, reasoned out for Python code."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from mstools.engine.grid import cell_at, index_of
from mstools.engine.view import FLAGGED, HIDDEN, View, load_view
from mstools.errors import ImpossiblePositionError
from mstools.jit import helper, kernel
from mstools.model.position import Position
from mstools.records import scratch
from mstools.rules import Cell
from mstools.solver.facts import UNKNOWN, forget, learn, settle
from mstools.solver.logic import (
    MINE_TOTAL,
    NUMBERS_CLASH,
    STALLED,
    TOTAL_CLASHES,
    Logic,
    prove,
    risk,
)

_ALMOST_ONE = 1 - 2**-53


class Risks(NamedTuple):
    grid: npt.NDArray[np.float64]  # exactly 0 or 1 only where that is proved
    exact: bool


def risks_of(position: Position, trust_flags: bool = False) -> Risks:
    """Each cell's chance of a mine. Raises `ImpossiblePositionError` if no layout fits."""
    grid, cells = np.empty(position.cells.shape), believed_cells(position, trust_flags)
    outcome, exact, clash = _survey(scratch(Logic), scratch(View), cells, position.mines, grid)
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


@helper
def prove_all(logic: Logic, view: View, cells: npt.NDArray[np.int8], mines: int) -> int:
    """Load a position and prove all that it allows. Returns STALLED, or the kind of clash."""
    load_view(view, cells, mines)
    forget(logic.facts, view)
    for cell in range(view.grid.extent):
        if view.shown[cell] == FLAGGED:
            settle(logic.facts, cell, True)
    learn(logic.facts, view)
    while True:
        outcome = prove(logic, MINE_TOTAL)
        if outcome >= STALLED:
            return outcome


@kernel
def _survey(
    logic: Logic, view: View, cells: npt.NDArray[np.int8], mines: int, out: npt.NDArray[np.float64]
) -> tuple[int, bool, Cell]:
    outcome = prove_all(logic, view, cells, mines)
    for row in range(view.grid.rows):
        for col in range(view.grid.cols):
            cell = index_of(view.grid, row, col)
            most = _ALMOST_ONE if logic.facts.state[cell] == UNKNOWN else 1.0
            out[row, col] = min(risk(logic, cell), most)
    return outcome, logic.exact, cell_at(view.grid, logic.facts.broken)
