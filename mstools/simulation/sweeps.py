"""Sweeps: the runs that a TOML file describes, and a forecast of their time.

docs/sweeps.md describes the keys.
"""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from pathlib import Path
from typing import Any

import numpy as np

from mstools.custom.loading import SharedNames, parse_strategies
from mstools.custom.strategy import Conduct
from mstools.errors import InputError, error_context, unknown_name
from mstools.rules import (
    MAX_CELLS,
    MAX_INT64,
    PRESETS,
    Cell,
    Rules,
    checked_cell,
    checked_number,
    checked_size,
)
from mstools.simulation.experiment import Experiment
from mstools.simulation.run import BatchPace, BoardFile, Run
from mstools.simulation.tally import Summary, Tally, summary_of
from mstools.simulation.workers import Workers
from mstools.solver.strategies import DEFAULT_STRATEGY
from mstools.storage.documents import read_toml
from mstools.storage.files import is_stream

Keys = dict[str, Any]

_MOST_RUNS = 10_000
_TRIAL_SECONDS, _ALL_TRIALS_SECONDS = 0.2, 4
_RULE_KEYS = ("preset", "size", "mines", "density", "first_click")
_ALTERNATIVES = ({"preset", "size"}, {"mines", "density"}, *({"boards", key} for key in _RULE_KEYS))
_CONDUCT_KEYS = ("illegal", "faults", "move_time")
_GRID_KEYS = (
    *_RULE_KEYS,
    "boards",
    "start",
    "strategy",
    "n",
    "precision",
    *_CONDUCT_KEYS,
    "verdicts",
    "grades",
)
_RANGE_KEYS = ("from", "to", "step")


def read_config(path: str, changes: Keys | None = None) -> Experiment:
    """The runs of a sweep. Raises `InputError` for a fault in any, before one is played."""
    with read_toml(path) as config:
        return plan(config, changes or {}, Path(path).parent)


def plan(config: Keys, changes: Keys, folder: Path = Path()) -> Experiment:
    """The runs that some keys describe, with their strategies' files looked for from `folder`."""
    config = _replacing(config, changes)
    _check_keys(config, (*_GRID_KEYS, "seed", "grid"))
    seeds = list(_numbers(config, "seed"))
    runs: list[Run] = []
    shared_names: SharedNames = {}
    for number, grid in enumerate(_listed(config, "grid", {}), start=1):
        with error_context(f"grid {number}" if "grid" in config else "", ValueError):
            runs += islice(_runs(_inheriting(grid, config), folder, shared_names), _MOST_RUNS + 1)
            if len(runs) * len(seeds) > _MOST_RUNS:
                raise InputError(f"a sweep has at most {_MOST_RUNS:,} runs")
    # Two densities may round to the same mines.
    distinct: dict[object, Run] = {}
    for run in runs:
        key = run.source, str(run.strategies[0]), run.n, run.precision
        kept = distinct.get(key, run)
        distinct[key] = replace(
            run,
            with_verdicts=run.with_verdicts or kept.with_verdicts,
            with_grades=run.with_grades or kept.with_grades,
        )
    return Experiment(list(distinct.values()), *seeds)


def _inheriting(grid: Any, config: Keys) -> Keys:
    """A grid's own keys, and those from the top of the file that it does not replace."""
    if not isinstance(grid, dict):
        raise InputError(f"expected a table under [[grid]], not {grid!r}")
    if "seed" in grid:
        raise InputError("all grids share one seed, or one list: put it above the first [[grid]]")
    _check_keys(grid, _GRID_KEYS)
    return _replacing(config, grid)


def _replacing(old: Keys, new: Keys) -> Keys:
    return {key: value for key, value in old.items() if not _alternatives(key, new)} | new


def _alternatives(key: str, table: Keys) -> list[str]:
    """The keys of a table that say the same thing another way."""
    return [other for other in table if {key, other} in _ALTERNATIVES]


def _check_keys(table: Keys, known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            raise unknown_name("key", key, known)
        for other in _alternatives(key, table):
            raise InputError(f"give {key} or {other}, not both")


def _runs(grid: Keys, folder: Path, shared_names: SharedNames) -> Iterator[Run]:
    given = _listed(grid, "strategy", DEFAULT_STRATEGY)
    conduct = Conduct.checked(**{key: grid[key] for key in _CONDUCT_KEYS if key in grid})
    strategies = parse_strategies(given, conduct, folder, shared_names)
    length = grid.get("n"), grid.get("precision")
    extras = grid.get("verdicts", True), grid.get("grades", False)
    for source in _board_files(grid, folder) if "boards" in grid else _rules(grid):
        for strategy in strategies:
            yield Run.checked(source, [strategy], *length, *extras)


def _board_files(grid: Keys, folder: Path) -> Iterator[BoardFile]:
    """Each is read through, so that a fault in it does not wait for its turn."""
    for name in _listed(grid, "boards"):
        if not (name and isinstance(name, str | os.PathLike)) or is_stream(os.fspath(name)):
            raise InputError(f"boards are a file or a folder that can be read again, not {name!r}")
        for start in _listed_starts(grid):
            if isinstance(start, str):
                raise InputError(f"with boards, a start is [ROW, COL], not {start!r}")
            file = BoardFile(
                str(folder / name), start and checked_cell(start, MAX_CELLS, MAX_CELLS)
            )
            _count(file)
            yield file


def _count(file: BoardFile) -> int:
    return sum(1 for _ in file.boards())


def _rules(grid: Keys) -> Iterator[Rules]:
    for rows, cols, mines in _boards(grid):
        for rule in _listed(grid, "first_click", "safe"):
            for start in _starts(grid, rows, cols, rule):
                yield Rules(rows, cols, mines, rule, start)


def _boards(grid: Keys) -> Iterator[tuple[int, int, int]]:
    for rows, cols, mines in _sizes(grid):
        if "density" in grid:
            yield from ((rows, cols, _mines(d, rows * cols)) for d in _numbers(grid, "density"))
        elif "mines" in grid:
            yield from ((rows, cols, count) for count in _numbers(grid, "mines"))
        elif mines is None:
            raise InputError("a size of your own needs mines or density")
        else:
            yield rows, cols, mines


def _sizes(grid: Keys) -> Iterator[tuple[int, int, int | None]]:
    if "size" in grid:
        for size in _listed(grid, "size"):
            if not (match := re.fullmatch(r"(\d+) *x *(\d+)", str(size))):
                raise InputError(f'a size is written ROWSxCOLS, such as "16x30", not {size!r}')
            yield *checked_size(int(match[1]), int(match[2])), None
        return
    for name in map(str, _listed(grid, "preset", "expert")):
        if name not in PRESETS:
            raise unknown_name("preset", name, PRESETS)
        yield PRESETS[name]


def _mines(density: Any, cells: int) -> int:
    if not 0 <= _exact("a density", density) < 1:
        raise InputError(f"a density is a fraction below 1, such as 0.2, not {density!r}")
    return math.floor(_exact("a density", density) * cells + Fraction(1, 2))


def _listed_starts(grid: Keys) -> list[Any]:
    starts = _listed(grid, "start", None)
    return [starts] if isinstance(starts[0], int) else starts  # one cell, or a list of them


def _starts(grid: Keys, rows: int, cols: int, rule: str) -> Iterator[Cell | None]:
    for start in _listed_starts(grid):
        if not isinstance(start, str):
            yield start
        elif start == "all" or (start == "distinct" and rule == "xp"):  # xp favours one corner
            yield from product(range(rows), range(cols))
        elif start == "distinct":
            quarter = product(range((rows + 1) // 2), range((cols + 1) // 2))
            yield from ((row, col) for row, col in quarter if rows != cols or row <= col)
        else:
            raise InputError(f'a start is [ROW, COL], "all" or "distinct", not {start!r}')


def _numbers(grid: Keys, key: str) -> Iterator[Any]:
    for item in _listed(grid, key):
        yield from _range(item, key) if isinstance(item, dict) else [item]


def _range(table: Keys, key: str) -> list[int | float]:
    """Counted in exact fractions, so that steps of 0.1 do reach 0.3."""
    _check_keys(table, _RANGE_KEYS)
    given = {"step": 1} | table if key != "density" else table
    first, last, step = (_exact(f"{key}.{end}", given.get(end, "missing")) for end in _RANGE_KEYS)
    if step <= 0 or last < first:
        raise InputError(f"the range of {key} must run upwards, in steps above 0")
    count = checked_number(f"the length of {key}", (last - first) // step + 1, most=_MOST_RUNS)
    values = (first + index * step for index in range(count))
    return [int(value) if value.denominator == 1 else float(value) for value in values]


def _exact(name: str, number: Any) -> Fraction:
    if (
        isinstance(number, bool)
        or not isinstance(number, int | float)
        or not -math.inf < number < math.inf
    ):
        raise InputError(f"{name} must be a number, not {number!r}")
    return Fraction(str(number))


def _listed(table: Keys, key: str, default: Any = None) -> list[Any]:
    value = table.get(key, default)
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, list | tuple | range):
        return [value]
    if not value:
        raise InputError(f"the list of {key} is empty")
    return list(islice(value, _MOST_RUNS + 1))


def forecast(experiment: Experiment) -> Summary:
    """The summary's rows, with the `games` and the `seconds` on one core to expect."""
    allowed = min(_TRIAL_SECONDS, _ALL_TRIALS_SECONDS / len(experiment.tallies))
    with experiment.workers(jobs=1) as workers:
        trials = [_trial(workers, tally.run, tally.seed, allowed) for tally in experiment.tallies]
    return [
        row | {"games": games, "seconds": games * trial.seconds / trial.games}
        for trial, games in zip(trials, map(_expected_games, trials), strict=True)
        for row in summary_of([trial])
    ]


def _trial(workers: Workers, run: Run, seed: int, seconds: float) -> Tally:
    """Each chunk doubles the games played, so that the cost of a chunk hardly counts."""
    tally, pace = Tally(run, seed), BatchPace(seconds, run.batch)
    for chunk in run.chunks(0, pace):
        (played,) = workers.play(run.strategies, seed, [chunk])
        tally.add(played)
        tally.seconds += played.seconds
        if tally.seconds >= seconds:
            break
        pace.size = tally.games + run.batch
    return tally


def _expected_games(trial: Tally) -> int:
    source, games = trial.run.source, trial.expected_games() or MAX_INT64
    return min(games, _count(source)) if isinstance(source, BoardFile) else games
