from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from mstools.solver.features import FEATURES
from mstools.solver.weights import Weights
from tuning.__main__ import Training, main
from tuning.dataset import FEATURE_UNIT, Minibatch
from tuning.training import (
    MEAN_ERROR_WEIGHT,
    SQUARES_WEIGHT,
    TEMPERATURE,
    Hyperparameters,
    Model,
    cross_entropy_gradient,
    squared_error_gradient,
)


@pytest.fixture
def minibatch():
    """Two positions, with two and three guesses."""
    random = np.random.default_rng(1)
    features = random.integers(0, FEATURE_UNIT, (10, FEATURES), np.int16)
    rows, (bases, targets) = np.array([1, 3, 2, 2, 2]), random.random((2, 5))
    return Minibatch(features, random.random(10), rows, bases, targets, [2, 3])


@pytest.fixture
def model(minibatch):
    random = np.random.default_rng(2)
    model = Model(random, minibatch.features, Hyperparameters((32, 16), 1, 0.0, 0.0))
    model.layers = [random.normal(0, 0.2, layer.shape) for layer in model.layers]
    return model


def squared_errors(model, minibatch):
    rivals = np.split(model.scores(minibatch) - minibatch.targets, [2])
    return (
        sum(len(part) * (part.var() + MEAN_ERROR_WEIGHT * part.mean() ** 2) for part in rivals) / 10
    )


def cross_entropy(model, minibatch):
    scores = model.scores(minibatch)
    total = SQUARES_WEIGHT * ((scores - minibatch.targets) ** 2).sum() / 2
    for ours, theirs in np.split(np.array([scores, minibatch.targets]) / TEMPERATURE, [2], axis=1):
        shares = np.exp(theirs - np.logaddexp.reduce(theirs))
        total += TEMPERATURE * shares @ (np.logaddexp.reduce(ours) - ours)
    return total / 5


@pytest.mark.parametrize(
    ("slopes", "loss"),
    [(squared_error_gradient, squared_errors), (cross_entropy_gradient, cross_entropy)],
)
def test_gradients_match_finite_differences(model, minibatch, slopes, loss):
    minibatch = minibatch._replace(
        bases=minibatch.bases - model.scores(minibatch) + minibatch.targets / 100
    )
    for layer, gradient in zip(model.layers, model.gradients(minibatch, slopes), strict=True):
        nudge, before = (
            np.random.default_rng(3).normal(0, 1e-7, layer.shape),
            loss(model, minibatch),
        )
        layer += nudge
        assert loss(model, minibatch) - before == pytest.approx((gradient * nudge).sum(), rel=1e-3)


def test_folded_layers_give_the_same_outputs_on_plain_features(model, minibatch):
    values = minibatch.features / FEATURE_UNIT
    for layer in model.folded():
        summed = values @ layer[:-1] + layer[-1]
        values = np.maximum(summed, 0)
    terms = np.split(minibatch.weights * np.exp(summed[:, 0]), [1, 4, 6, 8])
    assert minibatch.bases + [part.sum() for part in terms] == pytest.approx(
        model.scores(minibatch)
    )


@pytest.fixture
def train(tmp_path, monkeypatch):
    """The command, with steps that only count themselves."""
    monkeypatch.chdir(tmp_path)
    steps = []
    for step in "learn_from_playouts", "learn_from_tree":
        monkeypatch.setattr(Training, step, lambda *_: steps.append(1))
    return lambda *options: (CliRunner().invoke(main, ["folder", "2", *options]), len(steps))


@pytest.mark.slow
def test_the_file_for_the_weights_is_checked_before_the_training(train):
    Path("mine.json").write_text("mine")
    for out, cause in ("mine.json", "exists"), ("mine.json/x.json", "cannot write"):
        result, steps = train("--out", out)
        assert (result.exit_code, cause in result.stderr, steps) == (2, True, 0)
    assert Path("mine.json").read_text() == "mine"
    assert train("--out", "mine.json", "--force")[0].exit_code == 0
    assert train("--out", "new/x.json")[0].exit_code == 0
    assert Path("mine.json").read_bytes() == Weights.read("new/x.json").content
