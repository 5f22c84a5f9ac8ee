import numpy as np

from mstools.solver.weights import Layers
from tuning.pruning import TOLERANCE, outputs, pruned


def test_idle_and_constant_neurons_go_and_the_others_stay():
    random = np.random.default_rng(0)
    first, second, last = (random.normal(size=shape) for shape in [(6, 24), (25, 16), (17, 1)])
    first[-1, 3:11] = -100  # these never fire
    second[:-1, ::2], second[-1, ::2] = 0, 1  # and these always give 1
    second[-1, 1::2] = 10
    layers = Layers(first, second, last)
    narrow = pruned(layers, random.normal(size=(500, 5)))
    assert [layer.shape for layer in narrow] == [(6, 16), (17, 8), (9, 1)]
    unseen = random.normal(size=(500, 5))
    assert abs(outputs(narrow, unseen)[-1] - outputs(layers, unseen)[-1]).max() < TOLERANCE
