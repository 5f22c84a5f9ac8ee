"""Worker processes, for strategies that hold the GIL.

They are plain children on pipes. Those of `multiprocessing` run the user's script again unless
it has a main guard, and outlive a parent that is killed; these end when their pipe closes.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator, Iterable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, cast

from mstools.errors import MstoolsError
from mstools.simulation.chunks import Chunk, Played, play_chunk
from mstools.simulation.workers.threads import Strategies, Workers, packed

_BOOT = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
sys.path[:] = sys.argv[1:]
from {__name__} import serve
serve()
"""


class Processes(Workers):
    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._children = [Child() for _ in range(jobs)]
        self._idle: SimpleQueue[Child] = SimpleQueue()
        for child in self._children:
            self._idle.put(child)

    def play(
        self, strategies: Strategies, seed: int, chunks: Iterable[Chunk]
    ) -> Generator[Played, None, None]:
        return self._threads.map(partial(self._relay, packed(strategies), seed), chunks)

    def close(self) -> None:
        super().close()
        for child in self._children:
            child.end()

    def _relay(self, strategies: bytes, seed: int, chunk: Chunk) -> Played:
        child = self._idle.get()
        try:
            return child.play(strategies, seed, chunk)
        finally:
            self._idle.put(child)


class Child:
    """One process, for one thread at a time."""

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", _BOOT, *map(str, sys.path)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._tasks = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._strategies = b""

    def play(self, strategies: bytes, seed: int, chunk: Chunk) -> Played:
        news = None if strategies == self._strategies else strategies  # they may hold a model
        try:
            _send(self._tasks, (news, seed, chunk))
            reply: Played | Exception = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise MstoolsError(
                f"a worker process ended with status {self._process.wait()} "
                f"in games {chunk.games[0]} to {chunk.games[-1]} of seed {seed}"
            ) from None
        if isinstance(reply, Exception):
            raise reply
        self._strategies = strategies
        return reply

    def end(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # closes the pipes, and waits
            pass


def serve() -> None:
    """A child's life. The pipes are moved aside, so that a strategy may print."""
    tasks, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    strategies: Strategies = ()
    with suppress(EOFError, OSError, pickle.UnpicklingError), tasks, replies:
        while True:
            news, seed, chunk = pickle.load(tasks)
            reply: Played | Exception
            try:
                strategies = pickle.loads(news) if news else strategies
                reply = play_chunk(strategies, seed, chunk)
            except Exception as error:
                reply = error
            _send(replies, reply)


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
