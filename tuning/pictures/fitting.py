"""Fitting the network to labelled tiles, by cross-entropy and Adam."""

from itertools import product

import numpy as np
import numpy.typing as npt
from tqdm import trange

from mstools.formats.pictures.network import CHANNELS, LAYERS, SIGNS, Floats, forward

_BATCH = 96
_LEARNING_RATE, _WARM_UP_STEPS, _WEIGHT_DECAY = 3e-3, 200, 0.05
_MEAN_MEMORY, _SQUARE_MEMORY = 0.9, 0.99
SMOOTHING = 0.01  # keeps the network from being sure of what it has never seen


def fitted(inks: Floats, signs: npt.NDArray[np.int64], epochs: int) -> list[Floats]:
    random = np.random.default_rng(0)
    layers = untrained(random)
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    order = np.concatenate([random.permutation(len(signs)) for _ in range(epochs)])
    steps = len(order) // _BATCH
    for step in trange(1, steps + 1, desc="Training", unit=" steps", disable=None):
        chosen = order[(step - 1) * _BATCH : step * _BATCH]
        slopes = gradients(layers, inks[chosen].astype(np.float32), signs[chosen])
        rate = _LEARNING_RATE * min(1, step / _WARM_UP_STEPS) * (1 - step / steps)
        for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            mean += (1 - _MEAN_MEMORY) * (slope - mean)
            square += (1 - _SQUARE_MEMORY) * (slope**2 + 1e-20 - square)
            layer *= 1 - rate * _WEIGHT_DECAY
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
    return layers


def untrained(random: np.random.Generator) -> list[Floats]:
    layers: list[Floats] = []
    channels = CHANNELS
    for window, _, outputs in LAYERS:
        inputs, channels = window * window * channels, outputs
        layer = random.normal(0, (2 / inputs) ** 0.5, (inputs + 1, outputs))
        layer[-1] = 0
        layers.append(layer.astype(np.float32))
    return layers


def gradients(layers: list[Floats], inks: Floats, signs: npt.NDArray[np.int64]) -> list[Floats]:
    """The slope of the mean loss along each weight."""
    inputs, log_chances = forward(layers, inks)
    wanted = np.eye(SIGNS, dtype=np.float32)[signs] * (1 - SMOOTHING) + SMOOTHING / SIGNS
    slope, found = (np.exp(log_chances) - wanted) / len(signs), []
    for depth in reversed(range(len(layers))):
        seen = inputs[depth].reshape(len(slope), -1)
        found.append(np.vstack([seen.T @ slope, slope.sum(axis=0)]))
        if depth:
            spread = ((slope @ layers[depth][:-1].T) * (seen > 0)).reshape(inputs[depth].shape)
            slope = _gathered(spread, *LAYERS[depth][:2])
    return found[::-1]


def _gathered(spread: Floats, window: int, stride: int) -> Floats:
    """Slopes by window, added up for each value that the windows share."""
    count, places = spread.shape[:2]
    spread = spread.reshape(count, places, places, window, window, -1)
    reach = stride * (places - 1) + 1
    total = np.zeros(
        (count, reach + window - 1, reach + window - 1, spread.shape[-1]), spread.dtype
    )
    for y, x in product(range(window), repeat=2):
        total[:, y : y + reach : stride, x : x + reach : stride] += spread[:, :, :, y, x]
    return total.reshape(-1, total.shape[-1])
