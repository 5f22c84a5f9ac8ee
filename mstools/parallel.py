"""Work spread over an executor, with results in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TypeVar

from mstools.rules import checked_number

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 1024
_TASKS_PER_JOB = 4  # enough to keep every worker busy behind one slow task


def jobs_or_all_cores(jobs: int | None) -> int:
    if jobs is not None:
        return checked_number("jobs", jobs, least=1, most=MAX_JOBS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_order(
    executor: Executor, work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Generator[Result, None, None]:
    """Like `executor.map`, but only a few tasks ahead, so that memory does not grow with them."""
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            pending.append(executor.submit(work, task))
            if len(pending) >= jobs * _TASKS_PER_JOB:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def map_on_threads(
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Generator[Result, None, None]:
    """`map_in_order` on a pool of threads. Closing it does not wait for tasks under way."""
    pool = ThreadPoolExecutor(jobs, thread_name_prefix="mstools")
    try:
        yield from map_in_order(pool, work, tasks, jobs)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
