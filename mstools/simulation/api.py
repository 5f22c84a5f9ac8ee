"""Runs for Python programs."""

from collections.abc import Sequence

import pandas as pd

from mstools.errors import InputError
from mstools.parallel import jobs_or_all_cores
from mstools.rules import DEFAULT_GAMES, Rules, checked_number, seed_or_random
from mstools.simulation.recording import record
from mstools.simulation.run import BoardFile, Run
from mstools.simulation.tally import Tally
from mstools.solver.strategies import DEFAULT_STRATEGY, Strategy


def simulate(
    rules: Rules,
    n: int = DEFAULT_GAMES,
    seed: int | None = None,
    *,
    strategy: str = DEFAULT_STRATEGY,
    jobs: int | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Play n games. Returns one row, with the columns of the summary CSV."""
    return _table(plan(rules, [strategy], n, seed), jobs, progress)


def compare(
    rules: Rules,
    first: str,
    second: str,
    n: int = DEFAULT_GAMES,
    seed: int | None = None,
    *,
    jobs: int | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Play two strategies on the same n boards. Returns a row each, with its paired lead."""
    return _table(plan(rules, [first, second], n, seed), jobs, progress)


def plan(
    source: Rules | BoardFile, strategies: Sequence[str], n: int | None, seed: int | None
) -> Run:
    """A run from a user's arguments, checked."""
    if not isinstance(source, Rules | BoardFile):
        raise InputError(f"expected Rules, such as Rules.preset('expert'), not {source!r}")
    if n is not None:
        n = checked_number("the number of games", n, least=1)
    elif isinstance(source, Rules):
        n = DEFAULT_GAMES
    return Run(source, tuple(map(Strategy.parse, strategies)), seed_or_random(seed), n)


def _table(run: Run, jobs: int | None, progress: bool) -> pd.DataFrame:
    tally = Tally(run)
    record(tally, jobs_or_all_cores(jobs), progress=progress)
    return tally.table()
