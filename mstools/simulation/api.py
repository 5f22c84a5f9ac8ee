"""Runs for Python programs."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mstools.custom.loading import parse_strategies
from mstools.custom.strategy import Chooser, Conduct
from mstools.errors import InputError
from mstools.model.board import Board
from mstools.rules import Cell, Rules
from mstools.simulation.experiment import Experiment
from mstools.simulation.run import BoardList, Run
from mstools.simulation.sweeps import plan, read_config
from mstools.simulation.tally import games_table, summary_table
from mstools.solver.strategies import DEFAULT_STRATEGY
from mstools.storage.files import StrPath


def simulate(
    rules: Rules | Iterable[Board],
    n: int | None = None,
    seed: int | None = None,
    *,
    strategy: str | Chooser = DEFAULT_STRATEGY,
    precision: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    start: Cell | None = None,
    illegal: str = "stop",
    faults: str = "stop",
    move_time: float | None = None,
    verdicts: bool = True,
    grades: bool = False,
    per_game: bool = False,
) -> pd.DataFrame:
    """Play n games (10,000 by default). Returns one row, with the columns of the summary CSV.

    `strategy` is a name, "exec:COMMAND", or a function from a `Position` to the cell to open. With
    `precision` it plays until the interval's half-width is that many percentage points, or to n.
    Boards may take the place of `rules`; each is played from its own start, or else from `start`.
    With `per_game` it returns the table of the games CSV instead. `illegal="lose"` counts an
    illegal move as a loss, and `faults="lose"` a crash, an exception or an answer that takes over
    `move_time` seconds. `verdicts=False` does not judge the guesses, and `grades=True` adds the
    skill beyond luck on positions of each grade.
    """
    strategies = parse_strategies([strategy], Conduct.checked(illegal, faults, move_time))
    run = Run.checked(_source(rules, start), strategies, n, precision, verdicts, grades)
    return _table(Experiment([run], seed), per_game, jobs, scheduler, progress)


def compare(
    rules: Rules | Iterable[Board],
    first: str | Chooser | Sequence[str | Chooser],
    second: str | Chooser | None = None,
    n: int | None = None,
    seed: int | None = None,
    *,
    precision: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    start: Cell | None = None,
    illegal: str = "stop",
    faults: str = "stop",
    move_time: float | None = None,
    verdicts: bool = True,
    grades: bool = False,
    per_game: bool = False,
) -> pd.DataFrame:
    """Play two strategies, or a list of them, on the same boards. Returns a row each.

    Each of two has its paired lead. More are ranked, each with its difference from the leader.
    The other arguments are those of `simulate`, but `precision` is that of the difference.
    """
    given = [*first] if isinstance(first, list | tuple) else [first]
    given += [second] * (second is not None)
    if len(given) < 2:
        raise InputError(f"a comparison needs at least two strategies, not {len(given)}")
    strategies = parse_strategies(given, Conduct.checked(illegal, faults, move_time))
    run = Run.checked(_source(rules, start), strategies, n, precision, verdicts, grades)
    return _table(Experiment([run], seed), per_game, jobs, scheduler, progress)


def sweep(
    config: StrPath | dict[str, Any] | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **keys: Any,
) -> pd.DataFrame:
    """Play every combination of the listed values. Returns a row a run.

    The keys are those of a sweep's TOML file, and replace any that `config` has: such a file, or
    a dict. A strategy may be a function.
    """
    if isinstance(config, str | os.PathLike):
        experiment = read_config(os.fspath(config), keys)
    elif config is None or isinstance(config, dict):
        experiment = plan(config or {}, keys)
    else:
        raise InputError(f"expected a TOML file or keys, such as preset='expert', not {config!r}")
    return _table(experiment, False, jobs, scheduler, progress)


def _source(rules: Any, start: Cell | None) -> Any:
    if isinstance(rules, Board):
        rules = [rules]
    if isinstance(rules, Iterable) and not isinstance(rules, str):
        return BoardList("given", start, given=rules)
    if start is not None:
        raise InputError("start goes with given boards: Rules have a start of their own")
    return rules


def _table(
    experiment: Experiment, per_game: bool, jobs: int | None, scheduler: str | None, progress: bool
) -> pd.DataFrame:
    results = []
    with experiment.workers(jobs, scheduler) as workers:
        for tally, chunk in experiment.play(workers, progress):
            tally.add(chunk)
            if per_game:
                results.append(chunk.results)
    if not experiment.games:
        raise InputError("there are no boards to play")
    if per_game:
        return games_table(experiment.runs[0], np.concatenate(results, axis=1))
    return summary_table(experiment.summary())
