"""A run cut into chunks of consecutive games. How it is cut changes no result."""

import time
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from mstools.engine.minefield import Minefield
from mstools.engine.placement import Deal
from mstools.engine.view import View
from mstools.errors import InputError
from mstools.model.board import Board
from mstools.records import layout, scratch
from mstools.rules import Cell, Rules
from mstools.simulation.games import Result, play_games
from mstools.solver.guessing import Solver
from mstools.solver.strategies import Strategy

Results = npt.NDArray[np.void]  # of `Result`s

_CHUNK_SECONDS = 0.05  # long beside the cost of a chunk, short beside a person's patience
_MOST_GAMES = 20_000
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

    def __init__(self) -> None:
        self.games = 1

    def note(self, played: Played) -> None:
        games = played.results.shape[1]
        fitting = int(games * _CHUNK_SECONDS / max(played.seconds, 1e-6))
        self.games = max(1, min(fitting, 4 * games, _MOST_GAMES))


def dealt_chunks(rules: Rules, games: range, pace: Pace) -> Iterator[Chunk]:
    while games:
        taken, games = games[: pace.games], games[pace.games :]
        yield Chunk(taken, rules)


def given_chunks(boards: Iterable[Board], start: Cell | None, pace: Pace) -> Iterator[Chunk]:
    """Each board is played from its own start, or else from `start`."""

    def kind(board: Board) -> tuple[int, int, int, str, Cell | None]:
        return board.rows, board.cols, board.mines, "any", board.start or start

    first = 0
    for arguments, alike in groupby(boards, kind):
        try:
            rules = Rules(*arguments)
        except InputError as error:
            raise InputError(f"board {first}: {error}") from error
        most = _MOST_GIVEN_CELLS // (rules.rows * rules.cols)
        while grids := [board.mined for board in islice(alike, min(pace.games, most))]:
            yield Chunk(range(first, first + len(grids)), rules, np.stack(grids))
            first += len(grids)


def play_chunk(strategies: tuple[Strategy, ...], seed: int, chunk: Chunk) -> Played:
    began = time.perf_counter()
    results = np.zeros((len(strategies), len(chunk.games)), layout(Result))
    results["game"] = np.arange(chunk.games.start, chunk.games.stop)
    boards = np.empty((0, 0, 0), np.bool_) if chunk.boards is None else chunk.boards
    records = scratch(Minefield), scratch(View), scratch(Solver)
    for strategy, row in zip(strategies, results, strict=True):
        play_games(*records, strategy.settings, Deal.of(chunk.rules), boards, seed, row)
    return Played(chunk.rules, results, time.perf_counter() - began)
