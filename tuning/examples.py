"""Files of self-play examples, and the batches that training takes from them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from mstools.engine.minefield import Minefield
from mstools.engine.placement import Deal
from mstools.engine.view import View
from mstools.files import atomic_write
from mstools.records import layout, scratch
from mstools.rules import Rules
from mstools.solver.guessing import Solver
from mstools.solver.network import load_weights
from tuning.selfplay import Guess, Row, Trials, collect

_ROWS_A_FILE = 100_000  # about 7,000 positions
_FIRST_SEED = 1_000_000  # far from the seeds that results are reported on


class Batch(NamedTuple):
    """Positions, each a run of rival guesses, each a run of outcomes."""

    features: npt.NDArray[np.int16]  # of each outcome
    weights: npt.NDArray[np.float32]
    outcome_counts: npt.NDArray[np.int64]  # of each guess
    results: npt.NDArray[np.float32]
    rival_counts: npt.NDArray[np.int64]  # of each position


def rules_of(seed: int) -> Rules:
    """Mostly expert, with enough other boards that the network does not learn just one."""
    random = np.random.default_rng(seed)
    draw, first_click = random.random(), str(random.choice(["safe", "zero"]))
    if draw < 0.75:
        return Rules.preset("expert", "safe" if draw < 0.5 else "zero")
    if draw < 0.87:
        preset = random.choice(["intermediate", "intermediate", "beginner", "beginner8"])
        return Rules.preset(str(preset), first_click)
    rows, cols = int(random.integers(9, 27)), int(random.integers(9, 33))
    return Rules(rows, cols, round(rows * cols * random.uniform(0.15, 0.255)), first_click)


def example_file(folder: Path, weights: Path, number: int) -> Path:
    """Play one file of examples with the given network, unless the folder has it already."""
    path, seed = folder / f"examples-{number}.npz", _FIRST_SEED + number
    if not path.exists():
        rows, guesses = np.zeros(_ROWS_A_FILE, layout(Row)), np.zeros(_ROWS_A_FILE, layout(Guess))
        load_weights(scratch(Solver).ahead.network, weights)
        records = scratch(Minefield), scratch(View), scratch(Solver), scratch(Trials)
        row_count, guess_count = collect(*records, Deal.of(rules_of(seed)), seed, rows, guesses)
        with atomic_write(path, sync=False) as file:
            np.savez(file, rows=rows[:row_count], guesses=guesses[:guess_count])
    return path


def batches_in(path: Path, positions: int) -> Iterator[Batch]:
    with np.load(path) as file:
        rows, guesses = file["rows"], file["guesses"]
    first_guesses = np.append(np.unique(guesses["position"]), len(guesses))
    first_rows = np.append(0, np.cumsum(guesses["rows"]))
    for first in range(0, len(first_guesses) - 1, positions):
        bounds = first_guesses[first : first + positions + 1]
        taken = guesses[bounds[0] : bounds[-1]]
        outcomes = rows[first_rows[bounds[0]] : first_rows[bounds[-1]]]
        yield Batch(
            outcomes["features"].copy(),
            outcomes["weight"].astype(np.float32),
            taken["rows"].copy(),
            taken["result"].astype(np.float32),
            np.diff(bounds),
        )


def joined(batches: list[Batch]) -> Batch:
    return Batch(*(np.concatenate(fields) for fields in zip(*batches, strict=True)))
