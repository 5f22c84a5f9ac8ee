"""Dropping the neurons that training left idle, which would cost time and change no move."""

from pathlib import Path

import click
import numpy as np

from mstools.cli.main import failures_reported
from mstools.compiled.simd import LANES
from mstools.solver.weights import SHIPPED_FILE, Layers, Weights
from tuning.adam import Floats
from tuning.dataset import FEATURE_UNIT, joined, minibatches_in
from tuning.selfplay import play_examples, rules_of

TOLERANCE = 0.001  # of the output, as a root mean square; a close guess leads by several times that
_SEEDS, _EXAMPLES_A_SEED = range(3_000_000, 3_000_060), 50


def outputs(layers: Layers, features: Floats) -> list[Floats]:
    """Of each layer."""
    first = np.maximum(features @ layers.first[:-1] + layers.first[-1], 0)
    second = np.maximum(first @ layers.second[:-1] + layers.second[-1], 0)
    return [first, second, second @ layers.last[:-1] + layers.last[-1]]


def pruned(layers: Layers, features: Floats) -> Layers:
    """As narrow as the tolerance allows. The kernel works on whole groups of neurons."""
    wanted = outputs(layers, features)[-1]

    def error(narrower: Layers) -> float:
        return float(np.sqrt(np.mean((outputs(narrower, features)[-1] - wanted) ** 2)))

    for depth in (1, 0):
        while (width := layers[depth].shape[1]) > LANES:
            means = outputs(layers, features)[depth].mean(axis=0)
            errors = [error(_without(layers, depth, [each], means)) for each in range(width)]
            narrower = _without(layers, depth, np.argsort(errors)[:LANES].tolist(), means)
            if error(narrower) > TOLERANCE:
                break
            layers = narrower
    return layers


def _without(layers: Layers, depth: int, neurons: list[int], means: Floats) -> Layers:
    """The neurons' mean outputs go into the next layer's biases."""
    matrices, following = list(layers), np.delete(layers[depth + 1], neurons, axis=0)
    following[-1] += means[neurons] @ layers[depth + 1][neurons]
    matrices[depth : depth + 2] = np.delete(layers[depth], neurons, axis=1), following
    return Layers(*matrices)


def prune_file(path: Path) -> Weights:
    """Narrow the look-ahead's network, by the positions of its own play, and rewrite the file."""
    weights = Weights.read(str(path))
    files = (play_examples(rules_of(seed), seed, _EXAMPLES_A_SEED, weights) for seed in _SEEDS)
    sample = joined([batch for file in files for batch in minibatches_in(file, weights, False)])
    layers = pruned(weights.networks["lookahead"], sample.features / np.float32(FEATURE_UNIT))
    click.echo(f"Pruned to layers of {layers.first.shape[1]} and {layers.second.shape[1]} neurons")
    return Weights.written(path, weights.networks | {"lookahead": layers})


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default=SHIPPED_FILE)
@failures_reported()
def main(file: Path) -> None:
    """Prune a FILE of weights in place, or else the package's own."""
    prune_file(file)


if __name__ == "__main__":
    main()
