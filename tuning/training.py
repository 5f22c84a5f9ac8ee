"""Fitting the network to self-play results, by least squares and Adam."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
from tqdm import trange

from mstools.solver.network import FEATURES, FIRST_WIDTH, LAYERS, SECOND_WIDTH
from tuning.examples import Batch, batches_in, joined
from tuning.selfplay import FEATURE_UNIT

Floats = npt.NDArray[Any]

_POSITIONS_A_PIECE, _PIECES_A_STEP = 128, 8  # pieces from several files mix the boards
_EPOCHS = 4
_LEARNING_RATE, _WARM_UP_STEPS, _WEIGHT_DECAY = 3e-3, 50, 0.15
_MEAN_MEMORY, _SQUARE_MEMORY = 0.9, 0.99
# Only the differences between rivals choose a move. Fitting the level of a position as hard
# bends the network to what rivals share, and it plays worse.
LEVEL_WEIGHT = 0.01
_TYPICAL_OUTPUT = -0.6


class Model:
    """The kernel's network on standardised features. A layer's last row holds its biases."""

    def __init__(self, random: np.random.Generator, sample: Floats) -> None:
        self.mean = sample.mean(axis=0).astype(np.float32)
        self.scale = 1 / (sample.std(axis=0) + FEATURE_UNIT / 1000).astype(np.float32)
        sizes = pairwise((FEATURES, FIRST_WIDTH, SECOND_WIDTH, 1))
        self.layers = [np.zeros((inputs + 1, outputs), np.float32) for inputs, outputs in sizes]
        for layer in self.layers[:-1]:
            layer[:-1] = random.normal(0, (len(layer) - 1) ** -0.5, layer[:-1].shape)
        self.layers[-1][-1] = _TYPICAL_OUTPUT  # so it starts by playing the two-click score

    def outputs(self, batch: Batch) -> list[Floats]:
        """The standardised features, then each layer's output."""
        values = [(batch.features - self.mean) * self.scale]
        for layer in self.layers:
            summed = values[-1] @ layer[:-1] + layer[-1]
            values.append(summed if layer is self.layers[-1] else np.maximum(summed, 0))
        return values

    def gradients(self, batch: Batch) -> list[Floats]:
        *inputs, output = self.outputs(batch)
        worths = batch.weights * np.exp(output[:, 0])
        errors = _sums(worths, batch.outcome_counts) - batch.results
        levels = np.repeat(
            _sums(errors, batch.rival_counts) / batch.rival_counts, batch.rival_counts
        )
        slopes = (errors - (1 - LEVEL_WEIGHT) * levels) / len(errors)
        slope = (np.repeat(slopes, batch.outcome_counts) * worths).astype(np.float32)[:, None]
        gradients = []
        for layer, values in zip(self.layers[::-1], inputs[::-1], strict=True):
            gradients.append(np.vstack([values.T @ slope, slope.sum(axis=0)]))
            if layer is not self.layers[0]:
                slope = np.dot(slope, layer[:-1].T) * (values > 0)
        return gradients[::-1]

    def save(self, path: Path) -> None:
        """With the standardising folded into the first layer."""
        first = self.layers[0].copy()
        first[:-1] *= self.scale[:, None]
        first[-1] -= self.mean @ first[:-1]
        first[:-1] *= FEATURE_UNIT
        layers: dict[str, Any] = dict(zip(LAYERS, [first, *self.layers[1:]], strict=True))
        np.savez(path, **layers)


def untrained() -> Model:
    return Model(np.random.default_rng(0), np.zeros((1, FEATURES)))


def train(files: list[Path]) -> Model:
    random = np.random.default_rng(0)
    pieces = [batch for path in files for batch in batches_in(path, _POSITIONS_A_PIECE)]
    order = np.concatenate([random.permutation(len(pieces)) for _ in range(_EPOCHS)])
    model = Model(random, joined([pieces[index] for index in order[:300]]).features)
    means, squares = ([np.zeros_like(layer) for layer in model.layers] for _ in range(2))
    steps = len(order) // _PIECES_A_STEP
    for step in trange(1, steps + 1, desc="Training", unit=" steps"):
        chosen = order[(step - 1) * _PIECES_A_STEP : step * _PIECES_A_STEP]
        gradients = model.gradients(joined([pieces[index] for index in chosen]))
        rate = _LEARNING_RATE * min(1, step / _WARM_UP_STEPS) * (1 - step / steps)
        for layer, gradient, mean, square in zip(
            model.layers, gradients, means, squares, strict=True
        ):
            mean += (1 - _MEAN_MEMORY) * (gradient - mean)
            square += (1 - _SQUARE_MEMORY) * (gradient**2 - square)
            spread = np.sqrt(square / (1 - _SQUARE_MEMORY**step)) + 1e-10
            layer[:-1] *= 1 - rate * _WEIGHT_DECAY
            layer -= rate * mean / (1 - _MEAN_MEMORY**step) / spread
    return model


def _sums(values: Floats, lengths: npt.NDArray[np.int64]) -> Floats:
    """Of consecutive runs."""
    return np.add.reduceat(values, np.cumsum(lengths) - lengths)
