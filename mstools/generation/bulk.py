"""Many boards, made on all cores and written in order."""

import logging
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from operator import attrgetter

from tqdm import tqdm

from mstools.formats.batch import Batch
from mstools.formats.writing import write_boards
from mstools.generation.distinct import check_enough_layouts, first_distinct
from mstools.generation.search import Search
from mstools.parallel import CHUNK_SECONDS, Pace, Threads, jobs_or_all_cores
from mstools.rules import MAX_INT64, checked_number

log = logging.getLogger(__name__)

_MOST_CHUNK_CELLS = 1 << 18  # so that a chunk stays in the processor's cache
_QUIET_SECONDS = 1
_METHOD_NOTES = {
    None: "",
    "rejection": "; by rejection, which adds no bias",
    "repair": "; by repair, which favours some boards over others",
}


def write_generated(
    search: Search,
    n: int,
    distinct: bool,
    jobs: int | None,
    out: str,
    format: str | None,
    force: bool,
) -> None:
    n, jobs = checked_number("n", n, least=1), jobs_or_all_cores(jobs)
    if distinct:
        check_enough_layouts(search.rules, n)
    shown = n > 1 and not (out == "-" and sys.stdout.isatty())  # a bar would garble the boards
    with closing(_batches(search, n, distinct, jobs, shown)) as batches:
        write_boards(batches, out, format, force)
    if out != "-":
        log.info("Wrote %s to %s", "1 board" if n == 1 else f"{n:,} boards", out)


def _batches(
    search: Search, n: int, distinct: bool, jobs: int, show_progress: bool
) -> Generator[Batch, None, None]:
    """The boards, made lazily so that no work is done for a file that cannot be written."""
    with closing(Threads(jobs)) as threads:
        # Choosing may take a trial of the solver, whose records only the pool has room for.
        (method,) = threads.map(attrgetter("method"), [search])
        log.info("%s; seed %d%s.", search.rules, search.seed, _METHOD_NOTES[method])
        found = _in_order(search, MAX_INT64 if distinct else n, threads)
        batches = first_distinct(found, n) if distinct else found
        yield from _with_progress(batches, n) if show_progress else batches


def _with_progress(batches: Iterator[Batch], n: int) -> Iterator[Batch]:
    """Quick work gets no bar. Under tqdm's own delay, a notice would draw one and leave it."""
    done, due = 0, time.monotonic() + _QUIET_SECONDS
    for batch in batches:
        yield batch
        done += len(batch.mined)
        if time.monotonic() >= due:
            break
    if done < n:
        interval = 0.1 if sys.stderr.isatty() else 10  # spare a log file
        with tqdm(total=n, initial=done, unit=" boards", mininterval=interval) as bar:
            for batch in batches:
                yield batch
                bar.update(len(batch.mined))


def _in_order(search: Search, games: int, threads: Threads) -> Iterator[Batch]:
    pace = Pace(CHUNK_SECONDS, _MOST_CHUNK_CELLS // (search.rules.rows * search.rules.cols))
    # The first board goes alone: it sets the pace, and a hopeless request fails only once.
    for part in (range(1), range(1, games)):
        for found in threads.map(search.find, pace.chunks(part)):
            pace.note(len(found.batch.mined), found.seconds)
            if len(found.batch.mined):
                yield found.batch
            if found.failure:
                raise found.failure
