"""What a run's games came from, so that no stopped run is finished by another player.

A strategy is judged by its play: a checkpoint holds a signature of each run's first games, and
these are played again. Where play cannot tell, it is judged by what it relies on: the files that
it reads, and the solver.
"""

import hashlib
import os
import sys
import time
from contextlib import closing, redirect_stdout
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mstools.custom.loading import AnyStrategy, source_of
from mstools.custom.reads import file_changed_since, noting_reads
from mstools.custom.strategy import OwnStrategy
from mstools.rules import Rules
from mstools.simulation.chunks import Played, Results
from mstools.simulation.experiment import Experiment
from mstools.simulation.identity import solver_identity
from mstools.simulation.run import Run
from mstools.simulation.tally import Tally
from mstools.simulation.workers.threads import Workers
from mstools.solver.strategies import Strategy

_SAMPLE_GAMES, _SAMPLE_SECONDS = 20, 1  # at least, over all the runs: what resuming costs

# The checkpoints of 0.1.0 hold no signatures, so its strategies are known by `_outcomes`.
_FIRST_SOLVER = "0.1.0+4d2e936b28c65550.c070e7de"
_FIRST_OUTCOMES = {
    "basic": 74110692,
    "safest": 122879761,
    "lookahead": 124617301,
    "deep": 113624489,
}


@dataclass
class _Sample:
    """Some consecutive games of a run, with each strategy's signature of them."""

    first: int = 0
    games: int = 0
    seconds: float = 0
    signatures: list[int] = field(default_factory=list)


class Origin:
    def __init__(self, experiment: Experiment, boards: list[str]) -> None:
        self._tallies, self._began = experiment.tallies, time.time()
        self._inputs = [*map(_fingerprint, experiment.strategies), *map(_stamp, boards)]
        self._samples = {tally: _Sample() for tally in self._tallies}

    def note(self, tally: Tally, played: Played) -> None:
        """Add the games to the run's sample, until that is large enough."""
        sample, runs = self._samples[tally], len(self._tallies)
        if not sample.games:
            sample.first, sample.signatures = tally.games, [0] * len(played.results)
        if sample.games * runs < _SAMPLE_GAMES or sample.seconds * runs < _SAMPLE_SECONDS:
            sample.games += played.results.shape[1]
            sample.seconds += played.seconds
            for index, results in enumerate(played.results):
                sample.signatures[index] ^= _signature(results)

    def state(self) -> dict[str, Any]:
        samples = list(map(asdict, self._samples.values()))
        origin = [solver_identity(), *self._inputs]
        return {"origin": origin, "began": self._began, "samples": samples}

    def restore(self, saved: dict[str, Any]) -> None:
        self._samples = dict(zip(self._tallies, _samples_in(saved), strict=True))
        self._began = saved.get("began", self._began)

    def change_since(self, saved: dict[str, Any], saved_at: float) -> str | None:
        """What would make the rest of a checkpoint's games unlike those that it has counted."""
        solver, *inputs = saved["origin"]
        if inputs != self._inputs:
            return "the strategy's code or the boards have changed"
        began = saved.get("began", saved_at - sum(state["seconds"] for state in saved["tallies"]))
        runs = zip(self._tallies, saved["tallies"], _samples_in(saved), strict=True)
        for tally, state, sample in runs:
            for index, strategy in enumerate(tally.run.strategies if state["games"] else ()):
                if isinstance(strategy, Strategy) and solver == solver_identity():
                    continue
                is_same = _plays_the_same(tally.run, state["seed"], sample, index)
                if is_same is False:
                    return f"the play of {strategy} has changed"
                if is_same is None and (change := _unseen_change(strategy, solver, began)):
                    return change
        return None


def _samples_in(saved: dict[str, Any]) -> list[_Sample]:
    return [_Sample(**fields) for fields in saved.get("samples", [{}] * len(saved["tallies"]))]


def _plays_the_same(run: Run, seed: int, sample: _Sample, index: int) -> bool | None:
    """None where play cannot tell: without a sample, or if the strategy never repeats itself."""
    alone = Run(run.source, (run.strategies[index],), sample.first + sample.games)
    if not sample.games:
        _replayed(replace(alone, n=1), seed, first=0)  # to see what it reads
        return None

    def signature() -> int:
        return _signature(_replayed(alone, seed, sample.first))

    if (found := signature()) == sample.signatures[index]:
        return True
    return False if signature() == found else None


def _unseen_change(strategy: AnyStrategy, solver: str, began: float) -> str | None:
    if isinstance(strategy, OwnStrategy):
        if path := file_changed_since(began):
            return f"{path}, which a strategy reads, has changed"
        if solver == solver_identity() or b"mstools" not in source_of(strategy):
            return None
    is_plain = isinstance(strategy, Strategy) and not strategy.changes
    relied_on = [strategy.name] if is_plain else list(_FIRST_OUTCOMES)
    if solver == _FIRST_SOLVER and all(
        _outcomes(name) == _FIRST_OUTCOMES[name] for name in relied_on
    ):
        return None
    return f"the solver behind {strategy} has changed"


def _replayed(run: Run, seed: int, first: int) -> Results:
    with closing(Workers(jobs=1)) as workers, noting_reads(), redirect_stdout(sys.stderr):
        return np.concatenate([played.results[0] for played in run.play(workers, seed, first)])


def _signature(results: Results) -> int:
    """A hash of the clicks. Those of a run's parts combine by exclusive or, however it was cut."""
    return int(np.bitwise_xor.reduce(results["signature"] * (2 * results["game"] + 1)))


@cache
def _outcomes(name: str) -> int:
    """A hash of how some fixed games end, which the order of their safe clicks leaves alone."""
    results = _replayed(Run(Rules.preset("expert"), (Strategy.named(name),), 500), seed=1, first=0)
    return int((results["guesses"] * results["opened"] * (results["game"] + 1)).sum())


def _fingerprint(strategy: AnyStrategy) -> str:
    source = source_of(strategy)
    return hashlib.sha256(source).hexdigest() if source else ""


def _stamp(boards: str) -> str:
    """Text that changes when a file or folder of boards does. An ID or a link needs none."""
    if not os.path.exists(boards):  # noqa: PTH110 - Path raises on a long link
        return ""
    files = sorted(Path(boards).glob("[!.]*")) if Path(boards).is_dir() else [Path(boards)]
    stats = [file.stat() for file in files if file.is_file()]
    return str(hash(tuple((stat.st_size, stat.st_mtime_ns) for stat in stats)))
