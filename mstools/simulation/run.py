"""A run: what is to be played, and playing it."""

import logging
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from numbers import Real
from typing import Any, Self

from mstools.custom.loading import AnyStrategy
from mstools.custom.strategy import OwnStrategy
from mstools.errors import InputError
from mstools.formats.names import Reading
from mstools.formats.reading import read_boards
from mstools.model.board import Board
from mstools.rules import DEFAULT_GAMES, MAX_INT64, Cell, Rules, checked_number
from mstools.simulation.chunks import BatchPace, Chunk, Played, given_chunks
from mstools.simulation.own_games import batch_size
from mstools.simulation.workers.threads import Workers
from mstools.words import counted

log = logging.getLogger(__name__)

_MOST_A_SECOND, _MOST_A_CHUNK = 400_000, 100_000  # these bound the memory of tiny games
_FINEST_POINTS, _COARSEST_POINTS = 0.0001, 50  # the finest takes a trillion games


@dataclass(frozen=True)
class BoardFile:
    path: str
    start: Cell | None = None  # for the boards that have none
    reading: Reading = field(default_factory=Reading)

    def boards(self) -> Iterable[Board]:
        return read_boards(self.path, **self.reading)


@dataclass(frozen=True)
class BoardList(BoardFile):
    """Boards that a program holds, with a word for them in place of a path."""

    given: Iterable[Any] = ()

    def boards(self) -> Iterator[Board]:
        for board in self.given:
            if not isinstance(board, Board):
                raise InputError(f"expected Rules or some Boards, not {type(board).__name__}s")
            yield board


@dataclass(frozen=True)
class Run:
    """Games 0 to n - 1 of a seed or a file, played by one strategy or by two to compare."""

    source: Rules | BoardFile
    strategies: tuple[AnyStrategy, ...]
    n: int | None  # None until the file ends or the precision is reached
    precision: float | None = None  # a fraction: each side of the interval that ends the run
    keeps_trails: bool = False  # of games that are dealt from the seed
    judges: bool = True  # whether its tables have the verdicts

    @classmethod
    def checked(
        cls,
        source: Rules | BoardFile,
        strategies: Sequence[AnyStrategy],
        n: Any,
        points: Any,
        judges: Any = True,
    ) -> Self:
        """A run from a user's arguments, with the precision in percentage points."""
        if not isinstance(source, Rules | BoardFile):
            raise InputError(f"expected Rules, such as Rules.preset('expert'), not {source!r}")
        if n is not None:
            n = checked_number("the number of games", n, least=1)
        elif isinstance(source, Rules) and points is None:
            n = DEFAULT_GAMES
        if not isinstance(judges, bool):
            raise InputError(f"verdicts must be true or false, not {judges!r}")
        precision = None if points is None else _fraction(points)
        return cls(source, tuple(strategies), n, precision, judges=judges)

    def play(self, workers: Workers, seed: int, first: int = 0) -> Generator[Played, None, None]:
        """The results in order, from game `first` on."""
        most = min(int(workers.chunk_seconds * _MOST_A_SECOND), _MOST_A_CHUNK)
        pace = BatchPace(workers.chunk_seconds, most, self.batch)
        with closing(workers.play(self.strategies, seed, self._chunks(first, pace))) as results:
            for played in results:
                pace.note(played.results.shape[1], played.seconds)
                yield played

    @property
    def batch(self) -> int:
        """The most games that one of its strategies is asked about at once."""
        cells = self.source.rows * self.source.cols if isinstance(self.source, Rules) else 1
        own = (strategy for strategy in self.strategies if isinstance(strategy, OwnStrategy))
        return max((batch_size(strategy, cells) for strategy in own), default=1)

    def _chunks(self, first: int, pace: BatchPace) -> Iterator[Chunk]:
        if isinstance(self.source, Rules):
            for games in pace.chunks(range(first, self.n or MAX_INT64)):
                yield Chunk(games, self.source, keeps_trails=self.keeps_trails, judges=self.judges)
            return
        boards = islice(self.source.boards(), first, self.n)
        for chunk in given_chunks(boards, self.source.start, first, pace):
            first = chunk.games.stop
            yield chunk._replace(judges=self.judges)
        if self.n is not None and first < self.n:
            log.info(f"{self.source.path} holds only {counted(first, 'board')}.")


def _fraction(points: Any) -> float:
    is_number = isinstance(points, Real) and not isinstance(points, bool)
    if not (is_number and _FINEST_POINTS <= points <= _COARSEST_POINTS):
        raise InputError(
            f"the precision must be from {_FINEST_POINTS} to {_COARSEST_POINTS} percentage points, "
            f"not {points!r}"
        )
    return float(points) / 100
