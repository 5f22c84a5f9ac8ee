"""Running totals of a run, in constant memory, and the summary table made from them."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from mstools.rules import Rules
from mstools.simulation.chunks import Played, Results
from mstools.simulation.outcomes import VERDICT_COUNTS, verdict_columns
from mstools.simulation.run import BoardFile, Run
from mstools.simulation.statistics import Z_95, Estimate, mean, paired_difference, wilson
from mstools.version import __version__

_DECIMALS = 10  # sums of floats depend on the chunks only beyond this
_PRECISION_STEP = 100  # a run ends only at multiples, so not wherever a chunk happens to
_EARLY, _LATE = 0.1, 0.9  # shares of the safe cells that are open
_LOSSES = (
    "lost_on_first_click",
    "lost_on_guess_1",
    "lost_on_guess_2",
    "lost_on_guess_3",
    "lost_on_later_guess",
    "lost_early",
    "lost_midway",
    "lost_late",
    "lost_in_endgame",
)


class Tally:
    def __init__(self, run: Run, seed: int) -> None:
        self.run, self.seed = run, seed
        self.games, self.seconds, self.finished = 0, 0.0, False
        self.sums: list[dict[str, float]] = [defaultdict(float) for _ in run.strategies]
        self._shared: dict[str, Any] = {}  # what all the boards so far have in common

    def state(self) -> dict[str, Any]:
        """What has been counted, as plain data for `restore`."""
        return {name: value for name, value in vars(self).items() if name != "run"}

    def restore(self, state: dict[str, Any]) -> None:
        vars(self).update(state, sums=[defaultdict(float, sums) for sums in state["sums"]])

    def add(self, played: Played) -> None:
        described = _described(played.rules)
        shared = self._shared or described
        self._shared = {key: was if was == described[key] else None for key, was in shared.items()}
        self.games += played.results.shape[1]
        rivals = played.results[::-1]  # a strategy that plays alone is its own rival
        for sums, results, rival in zip(self.sums, played.results, rivals, strict=True):
            for name, values in (_terms(results, rival) | _losses(results, played.rules)).items():
                sums[name] += float(values.sum())
        if self.run.precision and self.games % _PRECISION_STEP == 0:
            self.finished = _estimate(self._decisive(), self.games).reach <= self.run.precision

    def wanted_part(self, played: Played) -> Played:
        """The next games, up to the one that makes the interval as narrow as the run asks."""
        if self.run.precision:
            won = played.results["won"]
            decisive = won > won[::-1] if len(won) == 2 else won
            totals = decisive.cumsum(axis=1).T + self._decisive()
            for last in range(-(self.games + 1) % _PRECISION_STEP, len(totals), _PRECISION_STEP):
                estimate = _estimate(totals[last].tolist(), self.games + last + 1)
                if estimate.reach <= self.run.precision:
                    return played._replace(results=played.results[:, : last + 1])
        return played

    def expected_games(self) -> int | None:
        """How many games the whole run will take, as far as can be told yet."""
        if self.finished or not self.run.precision:
            return self.games if self.finished else self.run.n
        spread = Z_95 / 2  # the widest there is
        if self.games >= _PRECISION_STEP:
            spread = _estimate(self._decisive(), self.games).reach * math.sqrt(self.games)
        steps = math.ceil(max((spread / self.run.precision) ** 2, self.games) / _PRECISION_STEP)
        return int(min(steps * _PRECISION_STEP, self.run.n or math.inf))

    def _decisive(self) -> list[float]:
        return [sums["won_alone" if len(self.sums) == 2 else "won"] for sums in self.sums]

    def win_rate(self, index: int = 0) -> Estimate:
        return wilson(self.sums[index]["won"], self.games)

    def rows(self) -> list[dict[str, Any]]:
        return [self._row(index) for index in range(len(self.sums))]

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
            "seed": self.seed,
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
            **_columns("adjusted", self._adjusted(sums, "adjusted_win").within(0, 1)),
            **{name: int(sums[name]) for name in _LOSSES},
        }
        comparison = self._comparison(index) if len(self.sums) == 2 else {}
        return row | comparison | self._verdicts(sums)

    def _verdicts(self, sums: dict[str, float]) -> dict[str, Any]:
        """Empty unless they were asked for in every game, which they never were by 0.1.0."""
        if sums["judged"] < self.games or not self.run.judges:
            return dict.fromkeys([*VERDICT_COUNTS, "mean_excess_risk"])
        counts = {name: int(sums[name]) for name in VERDICT_COUNTS}
        return counts | {"mean_excess_risk": sums["excess_risk"] / self.games}

    def _comparison(self, index: int) -> dict[str, Any]:
        sums, rival = self.sums[index], self.sums[1 - index]
        difference = paired_difference(sums["won_alone"], rival["won_alone"], self.games)
        return {
            "versus": str(self.run.strategies[1 - index]),
            "won_alone": int(sums["won_alone"]),
            **_columns("difference", difference),
            **_columns("adjusted_difference", self._adjusted(sums, "adjusted_lead").within(-1, 1)),
        }

    def _adjusted(self, sums: dict[str, float], name: str) -> Estimate:
        """Taking luck out is unbiased only if the solver's probabilities are the true ones."""
        source = self.run.source
        if isinstance(source, BoardFile) or source.first_click == "xp":
            return Estimate(np.nan, np.nan, np.nan)
        return mean(sums[name], sums[f"{name}_squared"], self.games)


def summary_table(tallies: list[Tally]) -> pd.DataFrame:
    """One row a strategy of each run, with the columns of the summary CSV."""
    table = pd.DataFrame([row for tally in tallies for row in tally.rows()])
    with_gaps = [name for name in VERDICT_COUNTS if name in table and table[name].hasnans]
    return table.astype(dict.fromkeys(with_gaps, "Int64")).round(_DECIMALS)


def _estimate(decisive: list[float], games: int) -> Estimate:
    """What a run is for: a win rate, or the difference of two."""
    if len(decisive) == 1:
        return wilson(decisive[0], games)
    return paired_difference(decisive[0], decisive[1], games)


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
        "judged": np.ones(len(results)),
        **verdict_columns(results),
    }


def _losses(results: Results, rules: Rules) -> dict[str, Any]:
    lost = results["won"] == 0
    guess = np.where(lost & ~results["illegal"], results["guesses"], -1)
    progress = results["opened"] / (rules.rows * rules.cols - rules.mines)
    early, late = progress < _EARLY, progress >= _LATE
    by_guess = guess == 0, guess == 1, guess == 2, guess == 3, guess > 3
    kinds = *by_guess, early, ~early & ~late, late, results["reached_endgame"]
    return {name: lost & kind for name, kind in zip(_LOSSES, kinds, strict=True)}


def _columns(name: str, estimate: Estimate) -> dict[str, float]:
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
