"""How much better one move is than another."""

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import kernel
from mstools.engine.random import FOR_GUESSES, start_stream
from mstools.engine.view import View
from mstools.playouts.playing import TURNS, Playouts
from mstools.playouts.worths import weigh_rivals
from mstools.solver.guessing import Solver
from mstools.solver.logic.prove import MINE_TOTAL, prove_all
from mstools.solver.logic.recount import count_in_order


@kernel
def lead_of(
    playouts: Playouts,
    view: View,
    solver: Solver,
    cells: npt.NDArray[np.int8],
    mines: int,
    moves: tuple[int, int],
    batches: int,
    seed: int,
) -> float:
    """How much more often the first of two moves wins than the second, on the same layouts."""
    prove_all(solver.logic, view, cells, mines, MINE_TOTAL)
    count_in_order(solver.logic)
    start_stream(solver.stream, seed, 0, FOR_GUESSES)
    first, second, playouts.rival_count = playouts.rivals[0], playouts.rivals[1], 2
    first.cell, second.cell = moves
    weigh_rivals(playouts, view, solver, batches)
    lead = first.score - second.score
    for turn in range(TURNS):
        lead += playouts.surprises[0, turn] - playouts.surprises[1, turn]
    return lead
