"""What a network gains, on examples that it was not trained on."""

import math

import numpy as np

from mstools.playouts.playing import RIVALS
from tuning.examples import Examples
from tuning.lessons import Lesson
from tuning.training import Model


def gain(model: Model, held_out: list[tuple[Examples, list[Lesson]]]) -> tuple[float, float]:
    """Points of win rate over the strategy that played them, and the reach of the 95% interval.

    A game's gain is the sum, over its guesses, of the new choice's worth less the old one's.
    Where they agree there is no noise, so this needs far fewer games than a comparison.
    """
    gains, games = [], sum(file.games for file, _ in held_out)
    for file, lessons in held_out:
        examples = file.examples
        scores = np.full((len(examples), RIVALS), -np.inf)
        is_rival = np.arange(RIVALS) < examples["rival_count"][:, None]
        scores[is_rival] = np.concatenate([model.scores(lesson) for lesson in lessons])
        worths = examples["scores"] + examples["surprises"].sum(axis=2)
        chosen = worths[np.arange(len(examples)), scores.argmax(axis=1)]
        gains.append((chosen - worths[:, 0]) / examples["kept"])
    points = 100 * np.concatenate(gains) / games
    return points.sum(), 1.96 * math.sqrt(points @ points)
