"""Playing a run while its results are counted, shown and written down."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import Never

from tqdm import tqdm

from mstools.errors import InputError
from mstools.simulation.run import BoardFile, Run
from mstools.simulation.tables import SummaryFile, check_games_file, games_file
from mstools.simulation.tally import Tally


def record(
    tally: Tally,
    jobs: int,
    out: str | None = None,
    games_out: str | None = None,
    progress: bool = False,
) -> None:
    """Play the tally's run into it.

    After Ctrl-C the tally and the files hold games 0 to k - 1 and nothing else: keeping
    whichever games had finished would favour the short ones, which are mostly losses.
    """
    run = tally.run
    _check_distinct(run, out, games_out)
    summary = SummaryFile(out) if out is not None else None
    if games_out is not None:
        check_games_file(games_out)
    with (
        closing(run.play(jobs)) as chunks,
        nullcontext() if games_out is None else games_file(games_out, run.strategies) as games,
        _progress_bar(run, progress) as bar,
    ):
        began = time.perf_counter()
        try:
            for played in chunks:
                with _interrupt_deferred():
                    if games:
                        games.add(played.results)
                    tally.add(played)
                    tally.seconds = time.perf_counter() - began
                rates = (tally.win_rate(index).value for index in range(len(run.strategies)))
                bar.set_postfix_str("won " + " vs ".join(f"{r:.2%}" for r in rates), refresh=False)
                bar.update(tally.games - bar.n)
        except KeyboardInterrupt:
            _write(summary, tally)
            raise
    _write(summary, tally)


def _write(summary: SummaryFile | None, tally: Tally) -> None:
    if summary and tally.games:
        with _interrupt_deferred():
            summary.add(tally.table())


def _check_distinct(run: Run, out: str | None, games_out: str | None) -> None:
    paths = [os.path.realpath(path) for path in (out, games_out) if path and path != os.devnull]
    if isinstance(run.source, BoardFile) and run.source.path != "-":
        paths.append(os.path.realpath(run.source.path))
    if len(set(paths)) < len(paths):
        raise InputError("--out, --games-out and --boards must be different files")


def _progress_bar(run: Run, shown: bool) -> "tqdm[Never]":
    interval = 0.1 if sys.stderr.isatty() else 30  # spare a log file
    return tqdm(
        total=run.n,
        unit=" games",
        disable=not shown,
        mininterval=interval,
        maxinterval=60,
        smoothing=0.05,
    )


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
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
