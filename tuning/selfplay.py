"""Examples to learn from: positions met in play, with the worth of their rival guesses."""

import math

import numpy as np
import numpy.typing as npt

from mstools.engine.grid import NO_CELL, index_of
from mstools.engine.minefield import MINED, Minefield
from mstools.engine.moves import click, cover
from mstools.engine.placement import Deal, deal_game
from mstools.engine.random import FOR_GUESSES, start_stream
from mstools.engine.view import View
from mstools.generation.solving import play_on
from mstools.jit import helper, kernel
from mstools.records import Array, Record, array
from mstools.solver.endgame import GAVE_UP, MAX_MOVES, wins_after
from mstools.solver.facts import forget
from mstools.solver.guessing import Solver, choose_guess, search_board
from mstools.solver.logic import MINE_TOTAL, STALLED
from mstools.solver.safest import TOLERANCE
from mstools.solver.strategies import Settings
from tuning.guesses import CHOOSING_RIVALS, appraise, was_scored
from tuning.rollouts import RIVALS, TURNS, Rollouts, roll_out
from tuning.sampling import BATCH, draw_fraction

_BATCHES = 4
_FEWEST_LAYOUTS = 500  # below this no strategy asks a network
_SEARCHING = Settings(endgame_layouts=2000, endgame_nodes=400_000)
_LATE_UNKNOWN = 120
_MOST_GAMES = 1000  # an example, in case a board seldom needs a guess


class Example(Record):
    kept: float  # the share of such positions that become examples
    rival_count: int
    cells: Array[int] = array(np.int64, RIVALS)
    scores: Array[float] = array(np.float64, RIVALS)
    surprises: Array[float] = array(np.float32, RIVALS, TURNS)


@kernel
def collect(
    field: Minefield,
    view: View,
    solver: Solver,
    rollouts: Rollouts,
    deal: Deal,
    seed: int,
    examples: npt.NDArray[np.void],
    positions: npt.NDArray[np.int8],
) -> tuple[int, int]:
    """Play the seed's games until the arrays are full. Returns the examples and games."""
    count = game = 0
    while count < len(examples) and game < _MOST_GAMES * len(examples):
        cell = deal_game(field, deal, seed, game)
        start_stream(solver.stream, seed, game, FOR_GUESSES)
        cover(field, view)
        forget(solver.logic.facts, view)
        game += 1
        while count < len(examples) and _needs_network_after(field, view, solver, cell):
            cell = choose_guess(solver, CHOOSING_RIVALS)
            if was_scored(solver) and _make_example(view, solver, rollouts, examples[count]):
                _store_view(view, positions[count])
                count += 1
    return count, game


@helper
def _needs_network_after(field: Minefield, view: View, solver: Solver, cell: int) -> bool:
    if field.ground[cell] == MINED:
        return False
    click(field, view, cell)
    is_stalled = play_on(field, view, solver.logic, MINE_TOTAL) == STALLED
    return is_stalled and solver.logic.total.log_layouts > math.log(_FEWEST_LAYOUTS)


@helper
def _store_view(view: View, cells: npt.NDArray[np.int8]) -> None:
    for row in range(view.grid.rows):
        for col in range(view.grid.cols):
            cells[row, col] = view.shown[index_of(view.grid, row, col)]


@helper
def _make_example(view: View, solver: Solver, rollouts: Rollouts, example: Example) -> bool:
    example.kept = _share_kept(view.opened, solver.logic.facts.unknown)
    if draw_fraction(solver.stream) >= example.kept:
        return False
    rollouts.rival_count = 0
    while rollouts.rival_count < RIVALS and _add_rival(solver, rollouts):
        pass
    if rollouts.rival_count < 2:
        return False
    if not _search_rivals(solver, rollouts):
        _forget_surprises(rollouts)
        for _ in range(_BATCHES):
            roll_out(rollouts, solver)
    example.rival_count = rollouts.rival_count
    for rival in range(rollouts.rival_count):
        example.cells[rival] = rollouts.rivals[rival].cell
        example.scores[rival] = rollouts.rivals[rival].score
        for turn in range(TURNS):
            example.surprises[rival, turn] = rollouts.surprises[rival, turn] / (_BATCHES * BATCH)
    return True


@helper
def _share_kept(opened: int, unknown: int) -> float:
    """The first few positions of a game come up again and again."""
    if opened >= 40 or unknown <= _LATE_UNKNOWN:
        return 1.0
    return 0.35 if opened >= 4 else 0.05


@helper
def _add_rival(solver: Solver, rollouts: Rollouts) -> bool:
    """The next best, but the last at random, to keep the network honest."""
    candidates, cell, priority = solver.ahead.candidates, NO_CELL, 0.0
    for index in range(candidates.count):
        candidate, is_last = candidates.entries[index], rollouts.rival_count == RIVALS - 1
        rank = 1 + draw_fraction(solver.stream) if is_last else candidate.score
        if candidate.score > 0.0 and rank > priority:
            cell, priority = candidate.cell, rank
    if cell == NO_CELL:
        return False
    rival = rollouts.rivals[rollouts.rival_count]
    appraise(rival, solver, cell)
    rollouts.rival_count += 1
    for index in range(candidates.count):  # it, and its mirror images, are done
        if abs(candidates.entries[index].score - rival.score) < TOLERANCE:
            candidates.entries[index].score = 0.0
    return True


@helper
def _forget_surprises(rollouts: Rollouts) -> None:
    for rival in range(RIVALS):
        for turn in range(TURNS):
            rollouts.surprises[rival, turn] = 0.0


@helper
def _search_rivals(solver: Solver, rollouts: Rollouts) -> bool:
    """With few layouts the exact worths are cheaper than rollouts, and stand in for them."""
    if search_board(solver, _SEARCHING, _SEARCHING.endgame_layouts, MAX_MOVES) == GAVE_UP:
        return False
    _forget_surprises(rollouts)
    for index in range(rollouts.rival_count):
        rival, endgame = rollouts.rivals[index], solver.endgame
        worth = wins_after(endgame, rival.cell) / endgame.levels[1].layouts
        rollouts.surprises[index, 0] = (worth - rival.score) * _BATCHES * BATCH
    return solver.endgame.budget >= 0
