"""Probabilities for a player who vouches for their flags."""

import numpy as np
import numpy.typing as npt

from mstools.engine.grid import index_of
from mstools.engine.view import FLAGGED, HIDDEN, View, load_view
from mstools.errors import ImpossiblePositionError
from mstools.jit import kernel
from mstools.model.position import Position, cells_where
from mstools.records import scratch
from mstools.solver.advice import Advice, Move
from mstools.solver.facts import UNKNOWN, forget, learn, settle
from mstools.solver.logic import MINE_TOTAL, STALLED, Logic, prove, risk
from mstools.solver.survey import Risks, risks_of

_ALMOST_ONE = 1 - 2**-53
_CANDIDATES = 10


def risks_with_flags(position: Position) -> Risks:
    """As `risks_of`, among the layouts that have a mine under every flag."""
    risks = risks_of(position)
    if (risks.grid[position.cells == FLAGGED] == 1).all():
        return risks
    grid, logic = np.empty(position.cells.shape), scratch(Logic)
    if not _survey_with_flags(logic, scratch(View), position.cells, position.mines, grid):
        raise ImpossiblePositionError("no layout has a mine under every flag")
    return Risks(grid, bool(logic.exact))


def safest_advice(position: Position, risks: npt.NDArray[np.float64]) -> Advice:
    """The strategies search layouts that ignore flags, so with flags risk alone decides."""
    cells = cells_where((position.cells >= HIDDEN) & (risks < 1))
    moves = sorted((Move(cell, float(risks[cell])) for cell in cells), key=lambda move: move.risk)
    if not moves:
        return Advice([], "finished", 1.0)
    if safe := [move for move in moves if move.risk == 0]:
        return Advice(safe, "safe", None)
    return Advice(moves[:_CANDIDATES], "safest", None)


@kernel
def _survey_with_flags(
    logic: Logic, view: View, cells: npt.NDArray[np.int8], mines: int, out: npt.NDArray[np.float64]
) -> bool:
    facts = logic.facts
    load_view(view, cells, mines)
    forget(facts, view)
    learn(facts, view)
    for cell in range(view.grid.extent):
        if view.shown[cell] == FLAGGED:
            settle(facts, cell, True)
    outcome = prove(logic, MINE_TOTAL)
    while outcome < STALLED:
        outcome = prove(logic, MINE_TOTAL)
    if outcome != STALLED:
        return False
    for row in range(view.grid.rows):
        for col in range(view.grid.cols):
            cell = index_of(view.grid, row, col)
            most = _ALMOST_ONE if facts.state[cell] == UNKNOWN else 1.0
            out[row, col] = min(risk(logic, cell), most)
    return True
