"""Slow work, kept off the thread that draws."""

import gc
import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from mstools.generation.api import generate
from mstools.model.game import Game
from mstools.rules import Rules

T = TypeVar("T")


class JobQueue:
    """One thread that does jobs in order."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1)
        self.jobs: set[Future[Any]] = set()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        future = self._thread.submit(job)
        self.jobs.add(future)
        future.add_done_callback(self.jobs.discard)
        return future


# Apart, so that a new game never waits for the solver to compile.
DEALER, SOLVER = JobQueue(), JobQueue()


@cache
def load_engine() -> None:
    """Use each kernel that a move needs, so that none is loaded on the thread that draws."""
    game = Game(generate(Rules(1, 2, 1)))
    game.click(0, 0)
    _ = game.board.bbbv
    gc.freeze()  # a collection that walks all of Numba's objects would stall a move for 0.1 s


def exit_if_busy(status: int) -> None:
    """A normal exit waits for threads, and a compiling one cannot be stopped."""
    if DEALER.jobs or SOLVER.jobs:
        sys.stdout.flush()
        os._exit(status)
