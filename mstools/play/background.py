"""Slow work, kept off the thread that draws."""

import asyncio
import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


class Lane:
    """One thread that does jobs in order."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1)
        self.jobs: set[Future[Any]] = set()

    def submit(self, job: Callable[..., T], *arguments: object) -> Future[T]:
        future = self._thread.submit(job, *arguments)
        self.jobs.add(future)
        future.add_done_callback(self.jobs.discard)
        return future

    async def run(self, job: Callable[..., T], *arguments: object) -> T:
        return await asyncio.wrap_future(self.submit(job, *arguments))


# Apart, so that a new game never waits for the solver to compile.
DEALER, SOLVER = Lane(), Lane()


def exit_if_busy(status: int) -> None:
    """A normal exit waits for threads, and a compiling one cannot be stopped."""
    if DEALER.jobs or SOLVER.jobs:
        sys.stdout.flush()
        os._exit(status)
