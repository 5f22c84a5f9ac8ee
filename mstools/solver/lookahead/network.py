"""A small neural network that values up to eight outcomes at once, a lane each.

There are two, which `python -m tuning` trains; docs/training.md says how.
"""

from pathlib import Path

import numpy as np

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.compiled.simd import Stored, each, load, positive_part, store

LOOKAHEAD_WEIGHTS = Path(__file__).with_name("weights.npz")
LAYERS = ("first", "second", "last")
_MAX_INPUTS, _MAX_WIDTH = 160, 64
_STAGGER = 8  # rows a power of two apart would compete for the same cache lines
_GROUP = 4  # neurons summed side by side, since each sum must wait for its own last step


class Layer(Record):
    input_count: int
    width: int
    weights: Array[float] = array(np.float64, _MAX_INPUTS + 1, _MAX_WIDTH + _STAGGER)  # biases last


class Network(Record):
    features: Array[Stored] = array(Stored, _MAX_INPUTS + 1)
    first_output: Array[Stored] = array(Stored, _MAX_WIDTH + 1)
    second_output: Array[Stored] = array(Stored, _MAX_WIDTH + 1)
    output: Stored
    first: Layer
    second: Layer
    last: Layer
    noted: int  # features filled so far


def load_weights(network: Network, path: Path) -> None:
    with np.load(path) as file:
        for name in LAYERS:
            layer, weights = getattr(network, name), file[name]
            layer["input_count"], layer["width"] = len(weights) - 1, weights.shape[1]
            layer["weights"][: len(weights), : weights.shape[1]] = weights


@kernel
def evaluate(network: Network) -> None:
    """Fill in the network's `output` from its `features`."""
    _apply_layer(network.first, network.features, network.first_output)
    _apply_layer(network.second, network.first_output, network.second_output)
    last = network.last
    summed = each(last.weights[last.input_count, 0])
    for index in range(last.input_count):
        summed += load(network.second_output[index]) * each(last.weights[index, 0])
    store(network.output, summed)


@helper
def _apply_layer(layer: Layer, inputs: Array[Stored], outputs: Array[Stored]) -> None:
    store(inputs[layer.input_count], each(1.0))  # for the biases
    for neuron in range(0, layer.width, _GROUP):
        a = b = c = d = each(0.0)
        for index in range(layer.input_count + 1):
            value = load(inputs[index])
            a += value * each(layer.weights[index, neuron])
            b += value * each(layer.weights[index, neuron + 1])
            c += value * each(layer.weights[index, neuron + 2])
            d += value * each(layer.weights[index, neuron + 3])
        store(outputs[neuron], positive_part(a))
        store(outputs[neuron + 1], positive_part(b))
        store(outputs[neuron + 2], positive_part(c))
        store(outputs[neuron + 3], positive_part(d))
