"""How often each move wins in one position: by exact search, or by playouts on many threads."""

import zlib
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import kernel
from mstools.compiled.records import scratch
from mstools.compiled.simd import LANES
from mstools.engine.grid import index_of
from mstools.engine.random import FOR_GUESSES, start_stream
from mstools.engine.view import FLAGGED, View
from mstools.parallel import map_on_threads
from mstools.playouts.playing import (
    RIVALS,
    Playouts,
    counting_cost,
    evaluate_by_risk,
    evaluate_guess,
    play_batch,
)
from mstools.rules import Cell
from mstools.solver.building import build_strategy
from mstools.solver.endgame.search import GAVE_UP, wins_after
from mstools.solver.guessing import Solver, search_board, solver_with
from mstools.solver.logic.facts import UNKNOWN
from mstools.solver.logic.prove import MINE_TOTAL, prove_all
from mstools.solver.logic.recount import count_in_order
from mstools.solver.logic.sampling import BATCH
from mstools.solver.lookahead.paths import can_probe
from mstools.solver.lookahead.probe import ROUNDING
from mstools.solver.lookahead.scoring import prepare_scoring
from mstools.solver.strategies import DEFAULT_STRATEGY, STRATEGIES, Settings

Results = npt.NDArray[np.float64]

_PLAYING = STRATEGIES[DEFAULT_STRATEGY]
_SEARCHING = Settings(endgame_layouts=3000, endgame_nodes=200_000)  # no slower than playouts
_BATCHES_A_TASK = 8


class MoveEvaluator:
    """Evaluates moves, none of them a proved mine, in a position that some layout fits.

    The nth layout depends on the position alone, and a result on the layout and the move alone. So
    all moves share their layouts, whenever and on whichever thread they are played.
    """

    def __init__(self, cells: npt.NDArray[np.int8], mines: int) -> None:
        self._cells, self._mines = cells, mines
        self._seed = zlib.crc32(cells.tobytes())  # so that similar positions get independent errors
        build_strategy(_PLAYING)
        self._load()
        self.is_playable = bool(can_probe(scratch(Solver).logic))
        self.counting_cost = int(counting_cost(scratch(Solver).logic))

    def search(self, moves: Iterable[Cell]) -> dict[Cell | None, float]:
        """What perfect play wins from here (None) and after each move, as far as a search gets."""
        solver = scratch(Solver)
        self._load()
        wins = search_board(solver, _SEARCHING)
        if wins == GAVE_UP:
            return {}
        facts, endgame = solver.logic.facts, solver.endgame
        won: dict[Cell | None, int] = {None: wins}
        for move in moves:
            if facts.state[cell := _index(move)] != UNKNOWN:
                won[move] = wins
            elif not facts.safe.length:  # `wins_after` would leave the safe cells closed
                won[move] = wins_after(endgame, cell)
        layouts = int(endgame.layout_count)
        return {move: count / layouts for move, count in won.items() if count != GAVE_UP}

    def chance_of_progress(self, move: Cell) -> float | None:
        """The chance that a forced guess proves another cell safe or wins. None for a dead one."""
        ahead = scratch(Solver).ahead
        self._prepare([move])
        if ahead.scored != _index(move):
            return None
        outcomes = ahead.outcomes
        is_weighed = outcomes.weighed >> np.arange(LANES) & 1 == 1
        frees_live = np.asarray(outcomes.safest.lane) > 1 - ROUNDING
        frees_dead = np.asarray(outcomes.dead_safe_cells.lane) > 0
        chances = np.asarray(ahead.probe.chances.lane)
        return float(chances[is_weighed & (frees_live | frees_dead)].sum())

    def play(self, moves: Sequence[Cell], playouts: int, jobs: int) -> Results:
        """A row for each move: NaN where it hit a mine; the mean of the rest is what it wins."""
        batches = range(-(-playouts // BATCH))
        tasks = list(product(_runs(range(len(moves)), RIVALS), _runs(batches, _BATCHES_A_TASK)))
        results = np.empty((len(moves), len(batches), BATCH))
        work = partial(self._fill, moves, results)
        for _ in map(work, tasks) if jobs == 1 else map_on_threads(work, tasks, jobs):
            pass
        return results.reshape(len(moves), -1)[:, :playouts]

    def play_within(self, move: Cell, playouts: int, budget: int) -> Results:
        """The first of a move's results: fewer than `playouts` if their cost passes the budget."""
        record, results = self._prepare([move]), []
        record.cost = 0
        for batch in range(playouts // BATCH):
            results.append(self._batch(record, batch)[0])
            record.cost += BATCH * self._cells.size
            if record.cost > budget:
                break
        return np.concatenate(results)

    def _fill(self, moves: Sequence[Cell], results: Results, task: tuple[range, range]) -> None:
        rows, batches = task
        playouts = self._prepare([moves[row] for row in rows])
        for batch in batches:
            results[rows, batch] = self._batch(playouts, batch)

    def _batch(self, playouts: Playouts, batch: int) -> Results:
        _play_batch(playouts, scratch(View), scratch(Solver), _PLAYING, self._seed, batch)
        return np.array(playouts.results)[: playouts.rival_count]

    def _prepare(self, moves: Sequence[Cell]) -> Playouts:
        solver, playouts = scratch(Solver), scratch(Playouts)
        self._load()
        # The cache knows a position by its open cells, but trusted flags change the guesses too.
        flags = np.flatnonzero(self._cells == FLAGGED).tobytes()
        playouts.cache.memo.strategy = hash((_PLAYING, flags))
        playouts.rival_count = len(moves)
        facts = solver.logic.facts
        if needs_guess := facts.unknown and not facts.safe.length:
            prepare_scoring(solver.ahead, solver.logic, _PLAYING)
        for rival, cell in enumerate(map(_index, moves)):
            (evaluate_guess if needs_guess else evaluate_by_risk)(
                playouts.rivals[rival], solver, cell
            )
        return playouts

    def _load(self) -> None:
        _load(solver_with(None), scratch(View), self._cells, self._mines)


def _index(cell: Cell) -> int:
    """The number of a cell in the position that this thread has loaded."""
    return int(index_of(scratch(View).grid, *cell))


def _runs(items: range, size: int) -> list[range]:
    return [items[first : first + size] for first in range(0, len(items), size)]


@kernel
def _load(solver: Solver, view: View, cells: npt.NDArray[np.int8], mines: int) -> None:
    prove_all(solver.logic, view, cells, mines, MINE_TOTAL)
    count_in_order(solver.logic)


@kernel
def _play_batch(
    playouts: Playouts, view: View, solver: Solver, settings: Settings, seed: int, batch: int
) -> None:
    start_stream(solver.stream, seed, batch, FOR_GUESSES)
    play_batch(playouts, view, solver, settings)
