"""What one strategy gains over another, judged only where their moves differ.

A game's gain is the sum, over its guesses, of the new move's worth less the old one's. Where the
two agree there is no noise at all, so this is some ten times as precise as playing as many games.
The old moves are recorded first, so they may be those of other code.
"""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import kernel
from mstools.engine.view import View
from mstools.solver.guessing import Solver
from mstools.solver.logic.prove import MINE_TOTAL, prove_all
from mstools.solver.memo import Memo, recall_or_choose
from mstools.solver.strategies import Settings

_POSITIONS_A_TASK = 1000


class Guesses(NamedTuple):
    """Every guess of some games."""

    cells: npt.NDArray[np.int8]  # of the positions
    moves: npt.NDArray[np.int64]
    game: npt.NDArray[np.int64]
    games: int
    mines: int


@kernel
def choose_in(
    solver: Solver,
    view: View,
    memo: Memo,
    settings: Settings,
    cells: npt.NDArray[np.int8],
    mines: int,
    moves: npt.NDArray[np.int64],
) -> None:
    for index in range(len(cells)):
        prove_all(solver.logic, view, cells[index], mines, MINE_TOTAL)
        moves[index] = recall_or_choose(memo, view, solver, settings)
