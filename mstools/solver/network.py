"""A small neural network that values the outcomes of a click, all at once, a lane each.

`python -m tuning` trains it; docs/training.md says how.
"""

from pathlib import Path

import numpy as np

from mstools.jit import helper
from mstools.records import Array, Record, array
from mstools.solver.lanes import Stored, each, load, positive_part, store

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
FEATURES, FIRST_WIDTH, SECOND_WIDTH = 65, 32, 16
LAYERS = ("first", "second", "last")
_GROUP = 4  # neurons summed side by side, since each sum must wait for its own last step


class Network(Record):
    # Each layer's input ends with a one, whose weights are the biases.
    features: Array[Stored] = array(Stored, FEATURES + 1)
    first_output: Array[Stored] = array(Stored, FIRST_WIDTH + 1)
    second_output: Array[Stored] = array(Stored, SECOND_WIDTH + 1)
    output: Stored
    first: Array[float] = array(np.float64, FEATURES + 1, FIRST_WIDTH)
    second: Array[float] = array(np.float64, FIRST_WIDTH + 1, SECOND_WIDTH)
    last: Array[float] = array(np.float64, SECOND_WIDTH + 1, 1)
    noted: int  # features filled so far


def load_weights(network: Network, path: Path = WEIGHTS_FILE) -> None:
    with np.load(path) as weights:
        for layer in LAYERS:
            np.asarray(getattr(network, layer))[:] = weights[layer]


@helper
def evaluate(network: Network) -> None:
    """From `features` to `output`."""
    _apply_layer(network.features, FEATURES, network.first, network.first_output, FIRST_WIDTH)
    _apply_layer(
        network.first_output, FIRST_WIDTH, network.second, network.second_output, SECOND_WIDTH
    )
    summed = each(network.last[SECOND_WIDTH, 0])
    for index in range(SECOND_WIDTH):
        summed += load(network.second_output[index]) * each(network.last[index, 0])
    store(network.output, summed)


@helper
def _apply_layer(
    inputs: Array[Stored], count: int, weights: Array[float], outputs: Array[Stored], width: int
) -> None:
    store(inputs[count], each(1.0))
    for neuron in range(0, width, _GROUP):
        a = b = c = d = each(0.0)
        for index in range(count + 1):
            value = load(inputs[index])
            a += value * each(weights[index, neuron])
            b += value * each(weights[index, neuron + 1])
            c += value * each(weights[index, neuron + 2])
            d += value * each(weights[index, neuron + 3])
        store(outputs[neuron], positive_part(a))
        store(outputs[neuron + 1], positive_part(b))
        store(outputs[neuron + 2], positive_part(c))
        store(outputs[neuron + 3], positive_part(d))
