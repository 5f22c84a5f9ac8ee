"""Who plays the chunks of a run: threads here, or processes, or a cluster."""

from collections.abc import Generator, Iterable
from functools import partial

import cloudpickle

from mstools.custom.loading import AnyStrategy
from mstools.custom.strategy import OwnStrategy
from mstools.errors import InputError
from mstools.parallel import CHUNK_SECONDS, Threads
from mstools.rules import Rules
from mstools.simulation.chunks import Chunk, Played, play_chunk

Strategies = tuple[AnyStrategy, ...]


class Workers:
    """Threads, which suit compiled strategies. The other kinds are subclasses."""

    chunk_seconds = CHUNK_SECONDS

    def __init__(self, jobs: int) -> None:
        self.threads = Threads(jobs)

    def prepare(self, strategies: Strategies) -> None:
        """Do what would otherwise slow or fail the first game."""
        # On a thread, since the compiler is deaf to Ctrl-C for seconds at a time.
        won_at_once = Chunk(range(1), Rules(1, 1, 0), judges=True)
        list(self.threads.map(partial(play_chunk, strategies, 0), [won_at_once]))

    def play(
        self, strategies: Strategies, seed: int, chunks: Iterable[Chunk]
    ) -> Generator[Played, None, None]:
        """The chunks' results, in order."""
        return self.threads.map(partial(play_chunk, strategies, seed), chunks)

    def close(self) -> None:
        """Give up whatever is still being played."""
        self.threads.close()


def any_in_python(strategies: Strategies) -> bool:
    return any(isinstance(strategy, OwnStrategy) for strategy in strategies)


def packed(strategies: Strategies) -> bytes:
    """Strategies for another process. Unlike pickle, this can send a notebook's functions."""
    try:
        return bytes(cloudpickle.dumps(strategies))
    except Exception as error:
        raise InputError(
            f"the strategy cannot be sent to another process ({error}): "
            "give it as file.py:function, or play with jobs=1"
        ) from error
