"""A run, from its first game to the file of its positions."""

import logging
from collections.abc import Generator
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from typing import BinaryIO

from mstools.rules import Rules
from mstools.simulation.datasets.samples import Block, Samples, blank_samples, blocks_of, samples_of
from mstools.simulation.datasets.writers import About, writer_for
from mstools.simulation.experiment import Experiment, interrupt_deferred
from mstools.simulation.workers.threads import Workers
from mstools.storage.files import atomic_write, naming_output
from mstools.storage.packing import packed
from mstools.version import __version__
from mstools.words import counted

log = logging.getLogger(__name__)

_FORMAT, _VERSION = "mstools-dataset", 1


def write_dataset(
    experiment: Experiment,
    only_guesses: bool,
    jobs: int | None,
    path: str,
    force: bool,
    stdout: BinaryIO | None,
) -> None:
    """Write the positions of an experiment's one run. Ctrl-C keeps those that it has so far."""
    [tally], writer = experiment.tallies, writer_for(path)
    rules, [strategy] = tally.run.source, tally.run.strategies
    assert isinstance(rules, Rules)
    about: About = {
        "format": _FORMAT,
        "version": _VERSION,
        "mstools": __version__,
        **asdict(rules),
        "seed": tally.seed,
        "strategy": str(strategy),
        "positions": "guesses" if only_guesses else "all",
    }
    positions = games = 0
    interruption = None
    with ExitStack() as output:
        if stdout:
            output.enter_context(naming_output(path))
            output.callback(stdout.flush)
        file = stdout or output.enter_context(atomic_write(path, force))
        file = output.enter_context(packed(file, path))
        write = output.enter_context(writer(file, about, blank_samples(0, rules)))
        try:
            with closing(experiment.workers(jobs)) as workers:
                workers.prepare(experiment.strategies)
                log.info(f"{strategy} on {rules}; seed {tally.seed}")
                with experiment.progress_bar(True) as bar:
                    for samples, games_done in _labelled(experiment, workers, only_guesses):
                        with interrupt_deferred():
                            write(samples)
                            positions, games = positions + len(samples.game), games_done
                        bar.update(games - bar.n)
        except KeyboardInterrupt as error:
            if not positions:
                raise
            interruption = error
        with interrupt_deferred():
            output.close()
    place = "standard output" if path == "-" else path
    log.info(f"Wrote {counted(positions, 'position')} of {counted(games, 'game')} to {place}")
    if interruption:
        raise interruption


def _labelled(
    experiment: Experiment, workers: Workers, only_guesses: bool
) -> Generator[tuple[Samples, int], None, None]:
    """The samples in order, each block with the number of games that are then complete."""
    [tally] = experiment.tallies

    def label(block: Block) -> tuple[Samples, int]:
        return samples_of(block, tally.seed, only_guesses), block.games_done

    chunks = replace(tally.run, keeps_trails=True).play(workers, tally.seed)
    return workers.threads.map(
        label, (b for played in chunks for b in blocks_of(played, only_guesses))
    )
