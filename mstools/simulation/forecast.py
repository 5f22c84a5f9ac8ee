"""How long a sweep will take, judged from the first games of each run."""

from contextlib import closing
from typing import cast

import pandas as pd

from mstools.rules import MAX_INT64, Rules
from mstools.simulation.chunks import Chunk
from mstools.simulation.experiment import Experiment
from mstools.simulation.run import Run
from mstools.simulation.tally import Tally, summary_table
from mstools.simulation.workers.threads import Workers

_TRIAL_SECONDS, _ALL_TRIALS_SECONDS = 0.2, 4


def forecast(experiment: Experiment) -> pd.DataFrame:
    """The summary table's rows, with the `games` and the `seconds` on one core to expect."""
    allowed = min(_TRIAL_SECONDS, _ALL_TRIALS_SECONDS / len(experiment.tallies))
    with closing(Workers(jobs=1)) as workers:
        workers.prepare(experiment.strategies)
        trials = [_trial(workers, tally.run, tally.seed, allowed) for tally in experiment.tallies]
    games = [trial.expected_games() or 0 for trial in trials]
    seconds = [n * trial.seconds / trial.games for n, trial in zip(games, trials, strict=True)]
    return summary_table(trials).assign(games=games, seconds=seconds)


def _trial(workers: Workers, run: Run, seed: int, seconds: float) -> Tally:
    """Each chunk doubles the games played, so that the cost of a chunk hardly counts."""
    tally = Tally(run, seed)
    while tally.seconds < seconds and tally.games != run.n:
        games = range(tally.games, min(2 * tally.games + run.batch, run.n or MAX_INT64))
        chunk = Chunk(games, cast(Rules, run.source), judges=run.judges)
        (played,) = workers.play(run.strategies, seed, [chunk])
        tally.add(played)
        tally.seconds += played.seconds
    return tally
