"""A whole position, reasoned out for Python code."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from mstools.engine.grid import cell_at, index_of
from mstools.engine.view import View, load_view
from mstools.errors import ImpossiblePositionError
from mstools.jit import helper, kernel
from mstools.model.position import Position
from mstools.records import scratch
from mstools.solver.facts import MINE, UNKNOWN, forget, learn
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


def risks_of(position: Position) -> Risks:
    """Each cell's chance of a mine. Raises `ImpossiblePositionError` if no layout fits."""
    grid = np.empty(position.cells.shape)
    outcome, exact, row, col = _survey(
        scratch(Logic), scratch(View), position.cells, position.mines, grid
    )
    if outcome == NUMBERS_CLASH:
        number = position.cells[row, col]
        raise ImpossiblePositionError(
            f"no layout fits: the {number} at ({row}, {col}) clashes with the cells around it"
        )
    if outcome == TOTAL_CLASHES:
        raise ImpossiblePositionError(f"no layout fits a total of {position.mines:,} mines")
    return Risks(grid, exact)


@helper
def prove_all(logic: Logic, view: View, cells: npt.NDArray[np.int8], mines: int) -> int:
    """Load a position and prove all that it allows. Returns STALLED, or the kind of clash."""
    load_view(view, cells, mines)
    forget(logic.facts, view)
    learn(logic.facts, view)
    while True:
        outcome = prove(logic, MINE_TOTAL)
        if outcome >= STALLED:
            return outcome


@kernel
def _survey(
    logic: Logic, view: View, cells: npt.NDArray[np.int8], mines: int, out: npt.NDArray[np.float64]
) -> tuple[int, bool, int, int]:
    outcome, facts = prove_all(logic, view, cells, mines), logic.facts
    if outcome == STALLED:
        for row in range(facts.grid.rows):
            for col in range(facts.grid.cols):
                cell = index_of(facts.grid, row, col)
                if facts.state[cell] == UNKNOWN:
                    out[row, col] = min(risk(logic, cell), _ALMOST_ONE)
                else:
                    out[row, col] = facts.state[cell] == MINE
    row, col = cell_at(facts.grid, facts.broken)
    return outcome, logic.exact, row, col
