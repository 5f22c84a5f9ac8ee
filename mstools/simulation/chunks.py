"""A run cut into chunks of consecutive games. How it is cut changes no result."""

import time
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from mstools import __version__
from mstools.engine.minefield import Minefield
from mstools.engine.placement import Deal
from mstools.engine.view import View
from mstools.errors import InputError
from mstools.jit import source_hash
from mstools.model.board import Board
from mstools.records import layout, scratch
from mstools.rules import Cell, Rules
from mstools.simulation.games import Result, play_games
from mstools.simulation.openings import openings_for
from mstools.simulation.own_games import play_own_games
from mstools.simulation.own_strategy import AnyStrategy, OwnStrategy
from mstools.solver.guessing import Solver
from mstools.solver.network import LOOKAHEAD_WEIGHTS, TREE_WEIGHTS

Results = npt.NDArray[np.void]  # of `Result`s

_MOST_GAMES_A_SECOND, _MOST_GAMES = 400_000, 100_000  # these bound the memory of tiny games
_MOST_GIVEN_CELLS = 1 << 20


class Chunk(NamedTuple):
    games: range
    rules: Rules
    boards: npt.NDArray[np.bool_] | None = None  # if they are given, not dealt from the seed


class Played(NamedTuple):
    rules: Rules
    results: Results  # strategies x games
    seconds: float


class Pace:
    """Sizes each chunk from the speed of those before it."""

    def __init__(self, chunk_seconds: float) -> None:
        self.games, self._seconds = 1, chunk_seconds

    def note(self, played: Played) -> None:
        games = played.results.shape[1]
        speed = min(games / max(played.seconds, 1e-6), _MOST_GAMES_A_SECOND)
        self.games = max(1, min(int(speed * self._seconds), 4 * games, _MOST_GAMES))


def dealt_chunks(rules: Rules, games: range, pace: Pace) -> Iterator[Chunk]:
    while games:
        taken, games = games[: pace.games], games[pace.games :]
        yield Chunk(taken, rules)


def given_chunks(
    boards: Iterable[Board], start: Cell | None, first: int, pace: Pace
) -> Iterator[Chunk]:
    """Each board is played from its own start, or else from `start`."""

    def kind(board: Board) -> tuple[int, int, int, str, Cell | None]:
        return board.rows, board.cols, board.mines, "any", board.start or start

    for arguments, alike in groupby(boards, kind):
        try:
            rules = Rules(*arguments)
        except InputError as error:
            raise InputError(f"board {first}: {error}") from error
        most = _MOST_GIVEN_CELLS // (rules.rows * rules.cols)
        while grids := [board.mined for board in islice(alike, min(pace.games, most))]:
            yield Chunk(range(first, first + len(grids)), rules, np.stack(grids))
            first += len(grids)


def play_chunk(strategies: tuple[AnyStrategy, ...], seed: int, chunk: Chunk) -> Played:
    began = time.perf_counter()
    results = np.zeros((len(strategies), len(chunk.games)), layout(Result))
    results["game"] = np.arange(chunk.games.start, chunk.games.stop)
    boards = np.empty((0, 0, 0), np.bool_) if chunk.boards is None else chunk.boards
    deal = Deal.of(chunk.rules)
    for strategy, row in zip(strategies, results, strict=True):
        if isinstance(strategy, OwnStrategy):
            play_own_games(strategy.name, strategy.choose, deal, boards, seed, row)
        else:
            records = scratch(Minefield), scratch(View), scratch(Solver)
            settings = strategy.settings
            play_games(*records, openings_for(settings), settings, deal, boards, seed, row)
    return Played(chunk.rules, results, time.perf_counter() - began)


def solver_identity() -> str:
    """The same only where chunks are played by the same code and weights."""
    weights = zlib.crc32(LOOKAHEAD_WEIGHTS.read_bytes() + TREE_WEIGHTS.read_bytes())
    return f"{__version__}+{source_hash(__name__)}.{weights:08x}"
