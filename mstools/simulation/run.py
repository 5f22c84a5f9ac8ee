"""A run: what is to be played, and playing it."""

import logging
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice

from mstools.formats.names import Reading
from mstools.formats.reading import read_boards
from mstools.parallel import map_on_threads
from mstools.rules import DEFAULT_GAMES, Cell, Rules
from mstools.simulation.chunks import Chunk, Pace, Played, dealt_chunks, given_chunks, play_chunk
from mstools.solver.strategies import Strategy

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BoardFile:
    path: str
    start: Cell | None = None  # for the boards that have none
    reading: Reading = field(default_factory=Reading)


@dataclass(frozen=True)
class Run:
    """Games 0 to n - 1 of a seed or a file, played by one strategy or by two to compare."""

    source: Rules | BoardFile
    strategies: tuple[Strategy, ...]
    seed: int
    n: int | None  # None for every board of a file

    def play(self, jobs: int) -> Generator[Played, None, None]:
        """The results in order. Bad input is met, and the solver compiled, before this returns."""
        pace = Pace()
        chunks = self._chunks(pace)
        first = next(chunks)
        work = partial(play_chunk, self.strategies, self.seed)
        # On a thread, since the compiler is deaf to Ctrl-C for seconds at a time.
        list(map_on_threads(work, [Chunk(range(0), first.rules)], jobs=1))
        return _paced(map_on_threads(work, chain([first], chunks), jobs), pace)

    def _chunks(self, pace: Pace) -> Iterator[Chunk]:
        if isinstance(self.source, Rules):
            yield from dealt_chunks(self.source, range(self.n or DEFAULT_GAMES), pace)
            return
        boards = islice(read_boards(self.source.path, **self.source.reading), self.n)
        for chunk in given_chunks(boards, self.source.start, pace):
            yield chunk
        if self.n is not None and chunk.games.stop < self.n:
            log.info(f"{self.source.path} holds only {chunk.games.stop:,} boards.")


def _paced(results: Generator[Played, None, None], pace: Pace) -> Generator[Played, None, None]:
    with closing(results):
        for played in results:
            pace.note(played)
            yield played
