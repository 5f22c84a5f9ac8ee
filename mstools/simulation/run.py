"""A run: what is to be played, and how it is cut into chunks."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from numbers import Real
from typing import Any, Self

import numpy as np

from mstools.custom.loading import AnyStrategy
from mstools.custom.strategy import OwnStrategy
from mstools.errors import InputError, error_context
from mstools.formats.names import Reading
from mstools.model.board import Board
from mstools.parallel import Pace
from mstools.rules import DEFAULT_GAMES, MAX_INT64, Cell, Rules, checked_number
from mstools.simulation.chunks import Chunk, Strategies
from mstools.simulation.games import Boards
from mstools.simulation.own_games import batch_size
from mstools.words import counted

log = logging.getLogger(__name__)

_MOST_A_SECOND, _MOST_A_CHUNK = 400_000, 100_000  # these bound the memory of tiny games
_MOST_GIVEN_CELLS = 1 << 20  # in a chunk
_FINEST_POINTS, _COARSEST_POINTS = 0.0001, 50  # the finest takes a trillion games


@dataclass(frozen=True)
class BoardFile:
    path: str
    start: Cell | None = None  # for the boards that have none
    reading: Reading = field(default_factory=Reading, hash=False)

    def boards(self) -> Iterable[Board]:
        from mstools.formats.reading import read_boards  # late: most runs deal their boards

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


class BatchPace(Pace):
    """Chunks of whole batches, so that the same games meet in a batch however a run is cut."""

    def __init__(self, chunk_seconds: float, batch: int) -> None:
        super().__init__(chunk_seconds, min(int(chunk_seconds * _MOST_A_SECOND), _MOST_A_CHUNK))
        self.size = self._batch = batch

    def note(self, items: int, seconds: float) -> None:
        super().note(items, seconds)
        self.size = max(self._batch, self.within(self.size))

    def within(self, most: int) -> int:
        """The size of the next chunk, if it may have no more than so many games."""
        return min(self.size, most - most % self._batch or most)


@dataclass(frozen=True)
class Run:
    """Games 0 to n - 1 of a seed or a file, played by one strategy or by several to compare."""

    source: Rules | BoardFile
    strategies: Strategies
    n: int | None  # None until the file ends or the precision is reached
    precision: float | None = None  # the half-width of the interval that ends it, as a fraction
    with_trajectories: bool = False
    with_verdicts: bool = True
    with_grades: bool = False

    @classmethod
    def checked(
        cls,
        source: Rules | BoardFile,
        strategies: Sequence[AnyStrategy],
        n: Any,
        points: Any,
        verdicts: Any = True,
        grades: Any = False,
    ) -> Self:
        """A run from a user's arguments, with the precision in percentage points."""
        if not isinstance(source, Rules | BoardFile):
            raise InputError(f"expected Rules, such as Rules.preset('expert'), not {source!r}")
        if n is not None:
            n = checked_number("the number of games", n, least=1)
        elif isinstance(source, Rules) and points is None:
            n = DEFAULT_GAMES
        for name, switch in ("verdicts", verdicts), ("grades", grades):
            if not isinstance(switch, bool):
                raise InputError(f"{name} must be true or false, not {switch!r}")
        precision = None if points is None else _fraction(points)
        return cls(
            source, tuple(strategies), n, precision, with_verdicts=verdicts, with_grades=grades
        )

    @property
    def batch(self) -> int:
        """The most games that one of its strategies is asked about at once."""
        cells = self.source.rows * self.source.cols if isinstance(self.source, Rules) else 1
        own = (strategy for strategy in self.strategies if isinstance(strategy, OwnStrategy))
        return max((batch_size(strategy, cells) for strategy in own), default=1)

    def chunks(self, first: int, pace: BatchPace) -> Iterator[Chunk]:
        """The games from number `first` on, each chunk as long as `pace` then asks."""
        if isinstance(self.source, Rules):
            for games in pace.chunks(range(first, self.n or MAX_INT64)):
                yield self._chunk(games, self.source, None)
        else:
            yield from self._given_chunks(self.source, first, pace)

    def _chunk(self, games: range, rules: Rules, boards: Boards | None) -> Chunk:
        wanted = self.with_trajectories, self.with_verdicts, self.with_grades
        return Chunk(games, rules, boards, *wanted)

    def _given_chunks(self, file: BoardFile, first: int, pace: BatchPace) -> Iterator[Chunk]:
        """The boards of a chunk share their size, mines and start."""

        def kind(board: Board) -> tuple[int, int, int, str, Cell | None]:
            return board.rows, board.cols, board.mines, "any", board.start or file.start

        for arguments, alike in groupby(islice(file.boards(), first, self.n), kind):
            with error_context(f"board {first}"):
                rules = Rules(*arguments)
            most = _MOST_GIVEN_CELLS // (rules.rows * rules.cols)
            while grids := [board.mined for board in islice(alike, pace.within(most))]:
                games = range(first, first + len(grids))
                yield self._chunk(games, rules, np.stack(grids))
                first = games.stop
        if self.n is not None and first < self.n:
            log.info(f"{file.path} holds only {counted(first, 'board')}.")


def _fraction(points: Any) -> float:
    is_number = isinstance(points, Real) and not isinstance(points, bool)
    if not (is_number and _FINEST_POINTS <= points <= _COARSEST_POINTS):
        raise InputError(
            f"the precision must be from {_FINEST_POINTS} to {_COARSEST_POINTS} percentage points, "
            f"not {points!r}"
        )
    return float(points) / 100
