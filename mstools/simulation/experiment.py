"""An experiment: some runs, each played from the same seeds, and their tallies so far."""

import logging
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Never

from tqdm import tqdm

from mstools.parallel import jobs_or_all_cores
from mstools.rules import seed_or_random
from mstools.simulation.chunks import PlayedChunk, Strategies
from mstools.simulation.journal import Journal
from mstools.simulation.run import BatchPace, BoardFile, Run
from mstools.simulation.tally import Summary, Tally, summary_of
from mstools.simulation.workers import Processes, Workers, any_own

log = logging.getLogger(__name__)


class Experiment:
    def __init__(self, runs: Sequence[Run], seed: int | None, *more_seeds: int) -> None:
        self.runs, self.given_seed = runs, seed
        self.seeds = list(dict.fromkeys(map(seed_or_random, (seed, *more_seeds))))
        self.tallies = [Tally(run, seed) for seed in self.seeds for run in runs]

    @property
    def games(self) -> int:
        return sum(tally.games for tally in self.tallies)

    @property
    def strategies(self) -> Strategies:
        """The strategies of all the runs, each once."""
        found = {id(strategy): strategy for run in self.runs for strategy in run.strategies}
        return tuple(found.values())

    @property
    def board_files(self) -> list[str]:
        return [run.source.path for run in self.runs if isinstance(run.source, BoardFile)]

    def summary(self) -> Summary:
        return summary_of([tally for tally in self.tallies if tally.games])

    @contextmanager
    def workers(self, jobs: int | None, scheduler: str | None = None) -> Iterator[Workers]:
        """Workers of the kind that suits the strategies, ready to play."""
        if scheduler is not None:
            from mstools.simulation.cluster import Cluster  # late, since it loads asyncio

            workers: Workers = Cluster(scheduler)
        else:
            jobs = jobs_or_all_cores(jobs)
            needs_processes = any_own(self.strategies) and jobs > 1
            workers = Processes(jobs) if needs_processes else Workers(jobs)
        with closing(workers):
            workers.prepare(self.strategies)
            yield workers

    def play(
        self, workers: Workers, progress: bool = False, journal: Journal | None = None
    ) -> Generator[tuple[Tally, PlayedChunk], None, None]:
        """The chunks that are left, each with its run's tally, which the caller adds it to.

        They come in order, so an interrupted run holds games 0 to k - 1 and nothing else. Keeping
        whichever games had finished would favour the short ones, which are mostly losses.
        """
        with self.progress_bar(progress) as bar:
            for place, tally in enumerate(self.tallies):
                if len(self.tallies) > 1:
                    bar.set_description(f"run {place + 1}/{len(self.tallies)}", refresh=False)
                for chunk in _reporting_mishaps(_remaining_chunks(tally, workers, journal, place)):
                    expected = tally.expected_games()
                    yield tally, chunk
                    if expected and bar.total:
                        bar.total += (tally.expected_games() or 0) - expected
                    if progress:
                        bar.set_postfix_str(_standing(tally), refresh=False)
                        bar.update(len(chunk.games))

    def progress_bar(self, shown: bool) -> "tqdm[Never]":
        return tqdm(
            total=sum(tally.expected_games() or 0 for tally in self.tallies) or None,
            initial=self.games,
            unit=" games",
            disable=not shown,
            mininterval=0.1 if sys.stderr.isatty() else 30,  # spare a log file
            maxinterval=60,
            miniters=1,
            smoothing=0.05,
        )


def _standing(tally: Tally) -> str:
    rates = [sums["won"] / tally.games for sums in tally.sums]
    if len(rates) > 2:
        return f"won {min(rates):.2%} to {max(rates):.2%}"
    return "won " + " vs ".join(f"{rate:.2%}" for rate in rates)


def _reporting_mishaps(chunks: Iterator[PlayedChunk]) -> Iterator[PlayedChunk]:
    """Each strategy's first mistake of each kind is told. The rest are only counted."""
    told = set()
    for chunk in chunks:
        for kind, words in chunk.mishaps.items():
            if kind not in told:
                log.warning(f"Warning: {words}.")
                told.add(kind)
        yield chunk


def _remaining_chunks(
    tally: Tally, workers: Workers, journal: Journal | None, place: int
) -> Iterator[PlayedChunk]:
    if tally.finished:
        return
    run, began = tally.run, time.perf_counter() - tally.seconds
    pace = BatchPace(workers.chunk_seconds, run.batch)
    wanted = run.chunks(tally.games, pace)
    if journal and any_own(run.strategies):
        wanted = (chunk._replace(page=journal.page(place, chunk.games)) for chunk in wanted)
    with closing(workers.play(run.strategies, tally.seed, wanted)) as chunks:
        for chunk in chunks:
            pace.note(len(chunk.games), chunk.seconds)
            tally.seconds = time.perf_counter() - began
            yield tally.wanted_part(chunk)
            if tally.finished:  # it has reached its precision
                break
    tally.finished = True


@contextmanager
def interrupt_deferred() -> Iterator[None]:
    """Hold back Ctrl-C until the block is done."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held = []
    previous = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if held:
        signal.raise_signal(signal.SIGINT)
