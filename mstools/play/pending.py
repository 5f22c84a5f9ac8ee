"""The one piece of slow work that a player waits for."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import TypeVar

from mstools.play.background import JobQueue

T = TypeVar("T")

_UNNOTICED_SECONDS = 0.15  # a shorter wait is not worth a flicker
_PATIENCE_SECONDS = 2.0

log = logging.getLogger(__name__)


class Pending:
    """New work cancels the old, so an answer can never arrive for a position that has gone."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self.excuse = ""  # what the player is waiting for
        self._on_change = on_change
        self._task: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None and not self._task.done()

    def start(self, work: Coroutine[None, None, None]) -> None:
        self.stop()
        self._task = asyncio.create_task(work)

    def stop(self) -> None:
        if self._task is not None:
            self._task.cancel()
        self.excuse = ""

    async def settled(self, timeout: float | None = None) -> None:
        if self._task is not None:
            await asyncio.wait([self._task], timeout=timeout)
        if self._task is not None and self._task.done() and not self._task.cancelled():
            self._task.result()  # a fault in the task must not pass unseen

    async def wait(self, queue: JobQueue, doing: str, job: Callable[[], T]) -> T:
        """Run a job in the background, and say what is going on if it takes a while."""
        later = asyncio.get_running_loop().call_later
        at_length = f"{doing}... A first run compiles, for up to a minute."
        timers = [
            later(_UNNOTICED_SECONDS, self._say, f"{doing}..."),
            later(_PATIENCE_SECONDS, self._say, at_length),
            later(_PATIENCE_SECONDS, log.info, at_length),
        ]
        try:
            return await asyncio.wrap_future(queue.submit(job))
        finally:
            for timer in timers:
                timer.cancel()
            self.excuse = ""

    def _say(self, excuse: str) -> None:
        self.excuse = excuse
        self._on_change()
