"""The chance of winning after any move in a position, by search or by playouts."""

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import helper, kernel
from mstools.engine.random import FOR_GUESSES, start_stream
from mstools.engine.view import View
from mstools.solver.endgame.search import ALL_MOVES, GAVE_UP, wins_after
from mstools.solver.guessing import Solver, search_board
from mstools.solver.logic.prove import prove_all
from mstools.solver.logic.recount import count_in_order
from mstools.solver.lookahead.scoring import prepare_scoring
from mstools.solver.strategies import Settings
from tuning.guesses import CHOOSING_RIVALS, appraise
from tuning.playouts import TURNS, Playouts, play_batch
from tuning.sampling import BATCH

_SEARCHING = Settings(endgame_layouts=3000, endgame_nodes=1_000_000)


@kernel
def weigh_rivals(playouts: Playouts, view: View, solver: Solver, batches: int) -> None:
    """Fill in the mean `surprises` of the rivals, whose cells are given, in a stalled position."""
    prepare_scoring(solver.ahead, solver.logic, CHOOSING_RIVALS)
    for index in range(playouts.rival_count):
        appraise(playouts.rivals[index], solver, playouts.rivals[index].cell)
    if _search_rivals(playouts, solver):
        return
    _forget_surprises(playouts)
    for _ in range(batches):
        play_batch(playouts, view, solver)
    for rival in range(playouts.rival_count):
        for turn in range(TURNS):
            playouts.surprises[rival, turn] /= batches * BATCH


@helper
def _forget_surprises(playouts: Playouts) -> None:
    for rival in range(playouts.rival_count):
        for turn in range(TURNS):
            playouts.surprises[rival, turn] = 0.0


@helper
def _search_rivals(playouts: Playouts, solver: Solver) -> bool:
    """With few layouts the exact worths are cheaper than playouts, and stand in for them."""
    if search_board(solver, _SEARCHING, _SEARCHING.endgame_layouts, ALL_MOVES) == GAVE_UP:
        return False
    _forget_surprises(playouts)
    for index in range(playouts.rival_count):
        rival, endgame = playouts.rivals[index], solver.endgame
        playouts.surprises[index, 0] = (
            wins_after(endgame, rival.cell) / endgame.layout_count - rival.score
        )
    return solver.endgame.budget >= 0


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
    prove_all(solver.logic, view, cells, mines)
    count_in_order(solver.logic)
    start_stream(solver.stream, seed, 0, FOR_GUESSES)
    first, second, playouts.rival_count = playouts.rivals[0], playouts.rivals[1], 2
    first.cell, second.cell = moves
    weigh_rivals(playouts, view, solver, batches)
    lead = first.score - second.score
    for turn in range(TURNS):
        lead += playouts.surprises[0, turn] - playouts.surprises[1, turn]
    return lead
