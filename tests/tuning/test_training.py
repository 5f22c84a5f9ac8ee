import numpy as np
import pytest

from mstools.solver.network import FEATURES
from tuning.examples import Batch
from tuning.selfplay import FEATURE_UNIT
from tuning.training import LEVEL_WEIGHT, Model


@pytest.fixture
def batch():
    """Two positions, with two and three guesses."""
    random = np.random.default_rng(1)
    features = random.integers(0, FEATURE_UNIT, (10, FEATURES), np.int16)
    return Batch(features, random.random(10), np.array([1, 3, 2, 2, 2]), random.random(5), [2, 3])


@pytest.fixture
def model(batch):
    random = np.random.default_rng(2)
    model = Model(random, batch.features)
    model.layers = [random.normal(0, 0.2, layer.shape) for layer in model.layers]
    return model


def loss(model, batch):
    worths = batch.weights * np.exp(model.outputs(batch)[-1][:, 0])
    errors = [part.sum() for part in np.split(worths, [1, 4, 6, 8])] - batch.results
    rivals = np.split(errors, [2])
    return sum(len(part) * (part.var() + LEVEL_WEIGHT * part.mean() ** 2) for part in rivals) / 10


def test_gradients_match_finite_differences(model, batch):
    for layer, gradient in zip(model.layers, model.gradients(batch), strict=True):
        nudge, before = np.random.default_rng(3).normal(0, 1e-7, layer.shape), loss(model, batch)
        layer += nudge
        assert loss(model, batch) - before == pytest.approx((gradient * nudge).sum(), rel=1e-3)


def test_saved_weights_give_the_same_outputs_on_plain_features(model, batch, tmp_path):
    model.save(tmp_path / "weights.npz")
    values = batch.features / FEATURE_UNIT
    with np.load(tmp_path / "weights.npz") as saved:
        for name in ("first", "second", "last"):
            summed = values @ saved[name][:-1] + saved[name][-1]
            values = np.maximum(summed, 0)
    assert summed == pytest.approx(model.outputs(batch)[-1], abs=1e-5)
