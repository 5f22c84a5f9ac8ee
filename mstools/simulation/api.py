"""Runs for Python programs."""

import pandas as pd

from mstools.rules import Rules
from mstools.simulation.custom.games import Chooser
from mstools.simulation.custom.loading import parse_strategy
from mstools.simulation.experiment import Experiment
from mstools.simulation.run import Run
from mstools.solver.strategies import DEFAULT_STRATEGY


def simulate(
    rules: Rules,
    n: int | None = None,
    seed: int | None = None,
    *,
    strategy: str | Chooser = DEFAULT_STRATEGY,
    precision: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Play n games (10,000 by default). Returns one row, with the columns of the summary CSV.

    `strategy` is a name, or a function from a `Position` to the cell to open. With `precision`
    it plays until the interval is that many percentage points wide on each side, or to n.
    """
    experiment = Experiment([Run.checked(rules, [parse_strategy(strategy)], n, precision)], seed)
    experiment.play(jobs, scheduler, progress)
    return experiment.table()


def compare(
    rules: Rules,
    first: str | Chooser,
    second: str | Chooser,
    n: int | None = None,
    seed: int | None = None,
    *,
    precision: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Play two strategies on the same boards. Returns a row each, with its paired lead.

    The arguments are those of `simulate`, but `precision` is that of the difference.
    """
    strategies = [parse_strategy(first), parse_strategy(second)]
    experiment = Experiment([Run.checked(rules, strategies, n, precision)], seed)
    experiment.play(jobs, scheduler, progress)
    return experiment.table()
