"""Many boards, made on all cores and written in order."""

import logging
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from tqdm import tqdm

from mstools.formats.batch import Batch
from mstools.formats.writing import write_boards
from mstools.generation.plain import deal_batch
from mstools.parallel import jobs_or_all_cores, map_on_threads
from mstools.rules import Rules, checked_number, seed_or_random

log = logging.getLogger(__name__)

_BATCH_CELLS = 1 << 20


def write_generated(
    rules: Rules,
    n: int,
    seed: int | None,
    jobs: int | None,
    out: str,
    format: str | None,
    force: bool,
) -> None:
    n, seed = checked_number("n", n, least=1), seed_or_random(seed)
    write_boards(_batches(rules, n, seed, jobs_or_all_cores(jobs)), out, format, force)
    log.info("Wrote %s (%s; seed %d).", "1 board" if n == 1 else f"{n:,} boards", rules, seed)


def _batches(rules: Rules, n: int, seed: int, jobs: int) -> Iterator[Batch]:
    size = _BATCH_CELLS // (rules.rows * rules.cols)
    chunks = (range(first, min(first + size, n)) for first in range(0, n, size))
    batches = map_on_threads(partial(deal_batch, rules, seed), chunks, jobs)
    with closing(batches), tqdm(total=n, unit=" boards", delay=1, disable=None) as bar:
        for batch in batches:
            yield batch
            bar.update(len(batch.mined))
