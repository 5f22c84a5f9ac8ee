"""A run: what is to be played, and playing it."""

import logging
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from numbers import Real
from typing import Any, Self

from mstools.errors import InputError
from mstools.formats.names import Reading
from mstools.formats.reading import read_boards
from mstools.parallel import Pace
from mstools.rules import DEFAULT_GAMES, MAX_INT64, Cell, Rules, checked_number
from mstools.simulation.chunks import Chunk, Played, given_chunks
from mstools.simulation.custom.loading import AnyStrategy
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


@dataclass(frozen=True)
class Run:
    """Games 0 to n - 1 of a seed or a file, played by one strategy or by two to compare."""

    source: Rules | BoardFile
    strategies: tuple[AnyStrategy, ...]
    n: int | None  # None until the file ends or the precision is reached
    precision: float | None = None  # a fraction: each side of the interval that ends the run
    keeps_trails: bool = False  # of games that are dealt from the seed

    @classmethod
    def checked(
        cls, source: Rules | BoardFile, strategies: Sequence[AnyStrategy], n: Any, points: Any
    ) -> Self:
        """A run from a user's arguments, with the precision in percentage points."""
        if not isinstance(source, Rules | BoardFile):
            raise InputError(f"expected Rules, such as Rules.preset('expert'), not {source!r}")
        if n is not None:
            n = checked_number("the number of games", n, least=1)
        elif isinstance(source, Rules) and points is None:
            n = DEFAULT_GAMES
        return cls(source, tuple(strategies), n, None if points is None else _fraction(points))

    def play(self, workers: Workers, seed: int, first: int = 0) -> Generator[Played, None, None]:
        """The results in order, from game `first` on."""
        most = min(int(workers.chunk_seconds * _MOST_A_SECOND), _MOST_A_CHUNK)
        pace = Pace(workers.chunk_seconds, most)
        with closing(workers.play(self.strategies, seed, self._chunks(first, pace))) as results:
            for played in results:
                pace.note(played.results.shape[1], played.seconds)
                yield played

    def _chunks(self, first: int, pace: Pace) -> Iterator[Chunk]:
        if isinstance(self.source, Rules):
            for games in pace.chunks(range(first, self.n or MAX_INT64)):
                yield Chunk(games, self.source, keeps_trails=self.keeps_trails)
            return
        boards = islice(read_boards(self.source.path, **self.source.reading), first, self.n)
        for chunk in given_chunks(boards, self.source.start, first, pace):
            first = chunk.games.stop
            yield chunk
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
