"""An experiment: runs, each from the same seeds, and what has been played of them."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Never

import pandas as pd
from tqdm import tqdm

from mstools.parallel import jobs_or_all_cores
from mstools.rules import seed_or_random
from mstools.simulation.chunks import Played
from mstools.simulation.run import Run
from mstools.simulation.tally import Tally, summary_table
from mstools.simulation.workers.cluster import Cluster
from mstools.simulation.workers.processes import Processes
from mstools.simulation.workers.threads import Strategies, Workers, any_in_python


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

    def table(self) -> pd.DataFrame:
        return summary_table([tally for tally in self.tallies if tally.games])

    def play(
        self,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: bool = False,
        add: Callable[[Tally, Played], None] = Tally.add,
    ) -> None:
        """Play what is left, handing each chunk to `add`, which Ctrl-C does not cut short.

        An interrupted run thus holds games 0 to k - 1 and nothing else: keeping whichever games
        had finished would favour the short ones, which are mostly losses.
        """
        with closing(self.workers(jobs, scheduler)) as workers:
            workers.prepare(self.strategies)
            with self.progress_bar(progress) as bar:
                for number, tally in enumerate(self.tallies, start=1):
                    if len(self.tallies) > 1:
                        bar.set_description(f"run {number}/{len(self.tallies)}", refresh=False)
                    if not tally.finished:
                        _finish(tally, workers, add, bar)

    def workers(self, jobs: int | None, scheduler: str | None = None) -> Workers:
        if scheduler is not None:
            return Cluster(scheduler)
        jobs = jobs_or_all_cores(jobs)
        return Processes(jobs) if any_in_python(self.strategies) and jobs > 1 else Workers(jobs)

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


def _finish(
    tally: Tally, workers: Workers, add: Callable[[Tally, Played], None], bar: "tqdm[Never]"
) -> None:
    began = time.perf_counter() - tally.seconds
    with closing(tally.run.play(workers, tally.seed, tally.games)) as chunks:
        for played in chunks:
            games, expected = tally.games, tally.expected_games()
            with interrupt_deferred():
                tally.seconds = time.perf_counter() - began
                add(tally, tally.wanted_part(played))
            if expected and bar.total:
                bar.total += (tally.expected_games() or 0) - expected
            rates = (f"{tally.win_rate(index).value:.2%}" for index in range(len(tally.sums)))
            bar.set_postfix_str("won " + " vs ".join(rates), refresh=False)
            bar.update(tally.games - games)
            if tally.finished:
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
