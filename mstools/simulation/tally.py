"""Running totals of a run, in constant memory, and the summary table made from them."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from mstools import __version__
from mstools.rules import Rules
from mstools.simulation.chunks import Played, Results
from mstools.simulation.run import BoardFile, Run
from mstools.simulation.statistics import Estimate, mean, paired_difference, wilson

_DECIMALS = 10  # sums of floats depend on the chunks only beyond this


class Tally:
    def __init__(self, run: Run) -> None:
        self.run, self.games, self.seconds = run, 0, 0.0
        self.sums: list[dict[str, float]] = [defaultdict(float) for _ in run.strategies]
        self._shared: dict[str, Any] = {}  # what all the boards so far have in common

    def add(self, played: Played) -> None:
        described = _described(played.rules)
        shared = self._shared or described
        self._shared = {key: was if was == described[key] else None for key, was in shared.items()}
        self.games += played.results.shape[1]
        rivals = played.results[::-1]  # a strategy that plays alone is its own rival
        for sums, results, rival in zip(self.sums, played.results, rivals, strict=True):
            for name, values in _terms(results, rival).items():
                sums[name] += float(values.sum())

    def win_rate(self, index: int = 0) -> Estimate:
        return wilson(self.sums[index]["won"], self.games)

    def table(self) -> pd.DataFrame:
        """One row a strategy, with the columns of the summary CSV."""
        rows = [self._row(index) for index in range(len(self.sums))]
        return pd.DataFrame(rows).round(_DECIMALS)

    def _row(self, index: int) -> dict[str, Any]:
        run, sums, games = self.run, self.sums[index], self.games
        given = run.source if isinstance(run.source, BoardFile) else None
        rate = self.win_rate(index)
        row = {
            **self._shared,
            **({"first_click": None} if given else {}),
            "strategy": run.strategies[index].name,
            "settings": run.strategies[index].changes,
            "boards": given.path if given else "",
            "seed": run.seed,
            "games": games,
            "wins": int(sums["won"]),
            "win_rate": rate.value,
            "ci_low": rate.low,
            "ci_high": rate.high,
            "mean_guesses": sums["guesses"] / games,
            "no_guess_rate": sums["won_without_guess"] / games,
            "mean_3bv": sums["bbbv"] / games,
            "inexact_moves": int(sums["inexact_moves"]),
            "seconds": round(self.seconds, 3),
            "version": __version__,
            **_columns("adjusted", self._adjusted(sums, "adjusted_win")),
        }
        return row | self._comparison(index) if len(self.sums) == 2 else row

    def _comparison(self, index: int) -> dict[str, Any]:
        sums, rival = self.sums[index], self.sums[1 - index]
        difference = paired_difference(sums["won_alone"], rival["won_alone"], self.games)
        return {
            "versus": str(self.run.strategies[1 - index]),
            "won_alone": int(sums["won_alone"]),
            **_columns("difference", difference),
            **_columns("adjusted_difference", self._adjusted(sums, "adjusted_lead")),
        }

    def _adjusted(self, sums: dict[str, float], name: str) -> Estimate:
        """Taking luck out is unbiased only if the solver's probabilities are the true ones."""
        source = self.run.source
        if isinstance(source, BoardFile) or source.first_click == "xp":
            return Estimate(np.nan, np.nan, np.nan)
        return mean(sums[name], sums[f"{name}_squared"], self.games)


def _described(rules: Rules) -> dict[str, Any]:
    fields = {name: getattr(rules, name) for name in ("rows", "cols", "mines", "first_click")}
    return fields | {"start_row": rules.start[0], "start_col": rules.start[1]}


def _terms(results: Results, rival: Results) -> dict[str, Any]:
    """What each game adds to each sum."""
    lead = results["adjusted_win"] - rival["adjusted_win"]
    return {
        **{name: results[name] for name in ("won", "guesses", "bbbv", "inexact_moves")},
        "won_without_guess": results["won"] * (results["guesses"] == 0),
        "won_alone": results["won"] > rival["won"],
        "adjusted_win": results["adjusted_win"],
        "adjusted_win_squared": results["adjusted_win"] ** 2,
        "adjusted_lead": lead,
        "adjusted_lead_squared": lead**2,
    }


def _columns(name: str, estimate: Estimate) -> dict[str, float]:
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
