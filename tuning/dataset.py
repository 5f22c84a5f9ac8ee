"""Examples as a network sees them: minibatches of features and targets, streamed from disk."""

import os
import pickle
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import numpy as np
import numpy.typing as npt
from tqdm import tqdm

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, scratch
from mstools.engine.view import View
from mstools.parallel import jobs_or_all_cores, map_on_threads
from mstools.playouts.playing import RIVALS, SCORING_SETTINGS
from mstools.solver.deep.tree import MAX_NODES, expand_tree, is_evaluated, start_tree
from mstools.solver.features import FEATURES, NODE_FEATURES
from mstools.solver.guessing import Solver, solver_with
from mstools.solver.logic.prove import MINE_TOTAL, prove_all
from mstools.solver.lookahead.candidates import consider
from mstools.solver.lookahead.rivals import add_rival
from mstools.solver.lookahead.scoring import prepare_scoring
from mstools.solver.weights import Weights
from tuning.selfplay import Example, Examples, example_file

FEATURE_UNIT = 4096  # features are kept as 16-bit whole numbers of 1 / this
_POSITIONS_A_MINIBATCH = 64
_LARGEST_FEATURE = 7.0
_KEEP_ALL_RIVALS = np.inf  # as a gap; so their two-click scores, not yet known, do not matter
# Discounting later TD errors, as TD(lambda) does, trades a little bias for less variance.
_TD_WEIGHTS = np.array([1, 0.9, 0.65, 0.45, 0.3])

_HELD_OUT = 20  # one file in so many


class Minibatch(NamedTuple):
    """Some positions, flattened: each has consecutive rivals, and each rival consecutive rows.

    A rival's score is its base plus the sum of weight * exp(output) over its rows.
    """

    features: npt.NDArray[np.int16]
    weights: npt.NDArray[np.float32]
    row_counts: npt.NDArray[np.int64]
    bases: npt.NDArray[np.float32]
    targets: npt.NDArray[np.float32]
    rival_counts: npt.NDArray[np.int64]


LoadedFile = tuple[Examples, list[Minibatch]]


def minibatches_in(file: Examples, networks: Weights, is_tree: bool) -> Iterator[Minibatch]:
    """A file's features and targets, for the tree's network or the look-ahead's."""
    size, solver = _POSITIONS_A_MINIBATCH, solver_with(networks)
    features = np.empty((size * MAX_NODES, NODE_FEATURES if is_tree else FEATURES), np.int16)
    weights = np.empty(len(features), np.float32)
    for first in range(0, len(file.examples), size):
        examples, positions = file.examples[first:][:size], file.positions[first:][:size]
        counts = np.zeros((len(examples), RIVALS), np.int64)
        bases = np.zeros(counts.shape, np.float32)
        given = solver, scratch(View), examples, positions, file.mines, is_tree
        rows = _describe(*given, features, weights, counts, bases)
        targets = (examples["scores"] + examples["td_errors"] @ _TD_WEIGHTS).astype(np.float32)
        by_rival = counts[counts > 0], bases[counts > 0], targets[counts > 0]
        yield Minibatch(
            features[:rows].copy(), weights[:rows].copy(), *by_rival, examples["rival_count"]
        )


def joined(minibatches: list[Minibatch]) -> Minibatch:
    return Minibatch(*(np.concatenate(fields) for fields in zip(*minibatches, strict=True)))


@kernel
def _describe(
    solver: Solver,
    view: View,
    examples: npt.NDArray[np.void],
    positions: npt.NDArray[np.int8],
    mines: int,
    is_tree: bool,
    features: npt.NDArray[np.int16],
    weights: npt.NDArray[np.float32],
    counts: npt.NDArray[np.int64],
    bases: npt.NDArray[np.float32],
) -> int:
    tree, rows = solver.tree, 0
    for index in range(len(examples)):
        prove_all(solver.logic, view, positions[index], mines, MINE_TOTAL)
        _build_tree(solver, examples[index], is_tree)
        for rival in range(tree.rivals.count):
            for place in range(tree.node_count):
                node = tree.nodes[place]
                if node.rival == rival and is_evaluated(node):
                    _quantise(node.features, features[rows])
                    weights[rows] = node.chance * (node.value if is_tree else node.two_clicks)
                    # A deeper node only corrects the value that is counted above it.
                    bases[index, rival] -= weights[rows] * (is_tree and node.depth > 0)
                    counts[index, rival] += 1
                    rows += 1
    return rows


@helper
def _build_tree(solver: Solver, example: Example, is_deep: bool) -> None:
    tree, ahead, logic = solver.tree, solver.ahead, solver.logic
    prepare_scoring(ahead, logic, SCORING_SETTINGS)
    tree.rivals.count = ahead.candidates.count = 0
    for rival in range(example.rival_count):
        cell = example.cells[rival]
        consider(ahead.candidates, ahead.probe, logic, SCORING_SETTINGS, cell, 0.0)
        add_rival(tree.rivals, ahead.candidates.entries[rival], example.scores[rival])
    start_tree(tree, ahead, logic, SCORING_SETTINGS)
    if is_deep:
        expand_tree(tree, logic, _KEEP_ALL_RIVALS)


@helper
def _quantise(features: Array[float], row: npt.NDArray[np.int16]) -> None:
    for index in range(len(row)):
        clipped = min(max(features[index], -_LARGEST_FEATURE), _LARGEST_FEATURE)
        row[index] = round(clipped * FEATURE_UNIT)


class DiskList:
    """A list of minibatches in a file, so that memory does not limit their number."""

    def __init__(self, file: IO[bytes], minibatches: Iterable[Minibatch]) -> None:
        self._file, self._starts = file, []
        for minibatch in minibatches:
            self._starts.append(file.seek(0, os.SEEK_END))
            pickle.dump(minibatch, file, pickle.HIGHEST_PROTOCOL)

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: int) -> Minibatch:
        self._file.seek(self._starts[index])
        minibatch: Minibatch = pickle.load(self._file)
        return minibatch

    def __iter__(self) -> Iterator[Minibatch]:
        return map(self.__getitem__, range(len(self)))


@contextmanager
def on_disk(minibatches: Iterable[Minibatch], folder: Path) -> Iterator[DiskList]:
    with TemporaryFile(dir=folder) as file:
        yield DiskList(file, minibatches)


class DataSet(NamedTuple):
    """The files of examples in a folder: most to train on, and some held out for validation."""

    folder: Path
    files: int
    weights: Weights  # for playing any file that the folder lacks, and for building the trees
    network: str  # the one to be trained

    def training_set(self) -> AbstractContextManager[DiskList]:
        files = self._read([number for number in range(self.files) if number % _HELD_OUT])
        minibatches = (minibatch for _, of_file in files for minibatch in of_file)
        return on_disk(minibatches, self.folder)

    def held_out(self) -> Iterator[LoadedFile]:
        return self._read(list(range(0, self.files, _HELD_OUT)))

    def _read(self, numbers: list[int]) -> Iterator[LoadedFile]:
        files = map_on_threads(partial(_loaded, self), numbers, jobs_or_all_cores(None))
        return iter(tqdm(files, "Playing", len(numbers), leave=False, unit=" files", disable=None))


def _loaded(data: DataSet, number: int) -> LoadedFile:
    file = example_file(data.folder, data.weights, number)
    return file, list(minibatches_in(file, data.weights, data.network == "tree"))
