"""Worker processes, for strategies that hold the GIL.

They are plain children on pipes. Those of `multiprocessing` run the user's script again unless
it has a main guard. Those of loky outlive a parent that is killed, and its semaphores are
reported as leaked after Ctrl-C.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Generator, Iterable
from contextlib import suppress
from functools import partial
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
# A child cannot watch its parent for itself, since a strategy may hang with the GIL held. Its
# guard reads a pipe from the parent, which the system closes however the parent ends.
_GUARD = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.stdin.buffer.read()
os.kill(int(sys.argv[1]), getattr(signal, "SIGKILL", signal.SIGTERM))
"""


class Processes(Workers):
    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._children = Children()

    def play(
        self, strategies: Strategies, seed: int, chunks: Iterable[Chunk]
    ) -> Generator[Played, None, None]:
        return self.threads.map(partial(self._children.play, packed(strategies), seed), chunks)

    def close(self) -> None:
        super().close()
        self._children.end()


class Children:
    """A process for each thread that asks for a chunk to be played."""

    def __init__(self) -> None:
        self._by_thread: dict[int, _Child] = {}
        self._lock, self._ended = threading.Lock(), False

    def play(self, strategies: bytes, seed: int, chunk: Chunk) -> Played:
        thread = threading.get_ident()
        with self._lock:
            if self._ended:
                raise MstoolsError("the worker processes have been ended")
            if thread not in self._by_thread:
                self._by_thread[thread] = _Child()
        return self._by_thread[thread].play(strategies, seed, chunk)

    def end(self) -> None:
        with self._lock:
            self._ended = True
        for child in self._by_thread.values():
            child.end()


class _Child:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", _BOOT, *map(str, sys.path)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._tasks = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._strategies = b""
        command = [sys.executable, "-I", "-S", "-c", _GUARD, str(self._process.pid)]
        quiet = subprocess.DEVNULL
        self._guard = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)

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
        for process in self._guard, self._process:
            with suppress(OSError), process:  # closes the pipes, and waits
                process.kill()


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
