"""What a strategy would play in a position, and why."""

from typing import Literal, NamedTuple

import numpy as np
import numpy.typing as npt

from mstools.engine.grid import cell_at
from mstools.engine.view import HIDDEN, View
from mstools.jit import kernel
from mstools.model.position import Position, cells_where
from mstools.records import scratch
from mstools.rules import Cell, default_start
from mstools.solver.guessing import Solver, choose_guess
from mstools.solver.strategies import Settings, Strategy
from mstools.solver.survey import prove_all, risks_of

Reason = Literal[
    "finished",  # every hidden cell is a mine: there is no move
    "opening",  # nothing is open yet: the best start for the first-click rule
    "safe",  # the cell is certainly safe
    "random",
    "safest",  # the least risk
    "endgame",  # a search of the whole remaining game
    "isolated",  # a search of a region that nothing else can tell about
    "fifty-fifty",  # a 50/50 that cannot be avoided is best taken early
    "follow-up",  # the best chance to survive this click and the next
]


class Move(NamedTuple):
    cell: Cell
    risk: float
    score: float | None = None  # the two-click score, if that chose the move
    win_probability: float | None = None  # with perfect play after it, if known
    dead: bool = False  # it can show only one number, so opening it teaches nothing


class Advice(NamedTuple):
    moves: list[Move]  # the strategy's move, then the other candidates from better to worse
    reason: Reason
    win_probability: float | None


def advise(position: Position, strategy: Strategy, first_click: str = "safe") -> Advice:
    """Raises `ImpossiblePositionError` if no layout fits."""
    risks, hidden = risks_of(position).grid, position.cells >= HIDDEN
    if not (risks[hidden] < 1).any():
        return Advice([], "finished", 1.0)
    if hidden.all():
        start = default_start(position.rows, position.cols, first_click)
        return Advice([Move(start, risks[start] if first_click == "any" else 0.0)], "opening", None)
    if safe := cells_where(hidden & (risks == 0)):
        return Advice([Move(cell, 0.0) for cell in safe], "safe", None)
    cell = _guess(scratch(Solver), scratch(View), position.cells, position.mines, strategy.settings)
    reason: Reason = "safest" if strategy.settings.counting else "random"
    return Advice([Move(cell, float(risks[cell]))], reason, None)


@kernel
def _guess(
    solver: Solver, view: View, cells: npt.NDArray[np.int8], mines: int, settings: Settings
) -> Cell:
    prove_all(solver.logic, view, cells, mines)
    return cell_at(view.grid, choose_guess(solver, settings))
