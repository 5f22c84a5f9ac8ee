"""Every column of the games table and of the summary, and the running totals behind the summary.

docs/run-files.md describes the columns. `plot` reads their names, so this imports no compiled code.
A summary is plain rows, since pandas takes longer to load than a short run takes to play.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from mstools.generation.filters import GRADES
from mstools.rules import Rules
from mstools.simulation.statistics import (
    Z_95,
    Estimate,
    mean,
    paired_difference,
    wilson,
    z_for_all_pairs,
)
from mstools.version import __version__

if TYPE_CHECKING:
    from pandas import DataFrame

    from mstools.simulation.chunks import PlayedChunk
    from mstools.simulation.games import Results
    from mstools.simulation.grades import Marks
    from mstools.simulation.run import Run

Columns = dict[str, Any]
Summary = list[Columns]  # a row for each strategy of each run
Sums = dict[str, float]
# Strategies x strategies: the games that one won and the other lost, and on the diagonal its wins.
Wins = npt.NDArray[np.float64]

# Of the summary:
BOARD_COLUMNS = ["rows", "cols", "mines"]
START_COLUMNS = ["start_row", "start_col"]
NAME_COLUMNS = ["first_click", "strategy", "settings", "boards"]
RUN_COLUMNS = [*BOARD_COLUMNS, *START_COLUMNS, *NAME_COLUMNS, "seed"]  # which run a row is of
RATE_COLUMNS = ["win_rate", "ci_low", "ci_high"]
IN_EVERY_VERSION = [*RUN_COLUMNS, "games", "wins", *RATE_COLUMNS, "version", "lost_in_endgame"]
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
GRADE_NAMES = {grade.replace("-", "_"): grade for grade in GRADES}  # their columns begin so
# Of both tables:
_FAULTS = {"faults": "faulted", "late_answers": "late"}
_LOSSES_BY_VERDICT = ("lost_forced", "lost_needless", "lost_blunder")  # in the verdicts' order
_GUESSES = {"forced_guesses": "forced", "needless_guesses": "needless", "blunders": "blunders"}
VERDICT_COUNTS = (*_LOSSES_BY_VERDICT, "lost_illegal", *_GUESSES)
# Of the games table:
_COUNTS = ("game", "won", "guesses", "clicks", "opened", "bbbv", "inexact_moves", "reached_endgame")
_ACTIONS = {"flags": "flags_set", "chords": "chords"}
GAME_COLUMNS = (*_COUNTS, "strategy", *VERDICT_COUNTS, "excess_risk", *_FAULTS, *_ACTIONS)

_UNKNOWN = Estimate(np.nan, np.nan, np.nan)
_DECIMALS = 10  # sums of floats depend on the chunks only beyond this
_RISK_DECIMALS = 6  # beyond these, a risk may depend on what the thread has played before
_PRECISION_STEP = 100  # a run ends only at multiples, so not wherever a chunk happens to
_EARLY, _LATE = 0.1, 0.9  # shares of the safe cells that are open
_EFFICIENCY_JUMP = 0.1  # about as much as boards differ


class Tally:
    """The totals of one run from one seed, in constant memory."""

    def __init__(self, run: Run, seed: int) -> None:
        self.run, self.seed = run, seed
        self.games, self.seconds, self.finished = 0, 0.0, False
        self.shared_rules: Columns = {}  # None where the boards so far differ
        self.sums: list[Sums] = [defaultdict(float) for _ in run.strategies]
        # By strategy, and then by the strategy that it is compared with.
        self.paired_sums: list[list[Sums]] = [
            [defaultdict(float) for _ in run.strategies] for _ in run.strategies
        ]

    def add(self, chunk: PlayedChunk) -> None:
        rules, results = _rule_columns(chunk.rules), chunk.results
        shared = (self.shared_rules or rules).items()
        self.shared_rules = {name: was if was == rules[name] else None for name, was in shared}
        self.games += len(chunk.games)
        for index, sums in enumerate(self.sums):
            _add_to(sums, _terms(results[index]) | _losses(results[index], chunk.rules))
        if chunk.marks is not None:
            for sums, marks in zip(self.sums, chunk.marks, strict=True):
                _add_to(sums, _graded_terms(marks))
        if len(results) > 1:
            for own, paired_sums in zip(results, self.paired_sums, strict=True):
                for name, terms in _paired_terms(own, results).items():
                    for sums, total in zip(paired_sums, terms.sum(axis=1).tolist(), strict=True):
                        sums[name] += total
        if self.run.precision and self.games % _PRECISION_STEP == 0:
            self.finished = _half_width(self._deciding_wins(), self.games) <= self.run.precision

    def wanted_part(self, chunk: PlayedChunk) -> PlayedChunk:
        """The next games, up to the one that makes the interval as narrow as the run asks."""
        if self.run.precision:
            won, wins = chunk.results["won"], self._deciding_wins()
            first_end = -(self.games + 1) % _PRECISION_STEP + 1
            ends = range(first_end, len(chunk.games) + 1, _PRECISION_STEP)
            for start, end in pairwise([0, *ends]):
                wins += _deciding_wins_of(won[:, start:end])
                if _half_width(wins, self.games + end) <= self.run.precision:
                    return chunk.first(end)
        return chunk

    def expected_games(self) -> int | None:
        """How many games the whole run will take, as far as can be told yet."""
        if self.finished or not self.run.precision:
            return self.games if self.finished else self.run.n
        spread = Z_95 / 2  # the widest there is
        if self.games >= _PRECISION_STEP:
            spread = _half_width(self._deciding_wins(), self.games) * math.sqrt(self.games)
        steps = math.ceil(max((spread / self.run.precision) ** 2, self.games) / _PRECISION_STEP)
        return int(min(steps * _PRECISION_STEP, self.run.n or math.inf))

    def ranking(self) -> list[int]:
        """The strategies' places in the run: in a tournament, from the most wins down."""
        places = list(range(len(self.sums)))
        return sorted(places, key=lambda at: -self.sums[at]["won"]) if len(places) > 2 else places

    def _deciding_wins(self) -> Wins:
        wins = np.array([[sums.get("won_alone", 0.0) for sums in row] for row in self.paired_sums])
        np.fill_diagonal(wins, [sums["won"] for sums in self.sums])
        return wins


def _deciding_wins_of(won: npt.NDArray[np.int64]) -> Wins:
    return np.asarray(won @ (1.0 - won.T) + np.diag(won.sum(axis=1)))


def _half_width(wins: Wins, games: int) -> float:
    """Of what a run is for: a win rate, or the least certain of the differences from the leader."""
    if len(wins) == 1:
        return wilson(wins[0, 0], games).half_width
    leader, z = wins.diagonal().argmax(), z_for_all_pairs(len(wins))
    return max(
        paired_difference(wins[other, leader], wins[leader, other], games, z).half_width
        for other in range(len(wins))
        if other != leader
    )


def _add_to(sums: Sums, terms: Columns) -> None:
    for name, values in terms.items():
        sums[name] += float(values.sum())


def _terms(results: Results) -> Columns:
    """What each game adds to each sum."""
    return {
        **{name: results[name] for name in ("won", "guesses", "bbbv", "inexact_moves")},
        "won_without_guess": results["won"] * (results["guesses"] == 0),
        "adjusted_win": results["adjusted_win"],
        "adjusted_win_squared": results["adjusted_win"] ** 2,
        "judged": np.ones(len(results)),
        **_moments("efficiency", _efficiency(results), results["won"]),
        **_verdicts(results),
        **_faults(results),
    }


def _efficiency(results: Results) -> Any:
    return results["bbbv"] / np.maximum(results["clicks"], 1)


def _moments(name: str, values: Any, counts: Any) -> Columns:
    """For a mean over only some games: those where `counts` is 1."""
    return {name: counts * values, f"{name}_squared": counts * values**2, f"{name}_games": counts}


def _faults(results: Results) -> Columns:
    return {name: results[field].astype(int) for name, field in _FAULTS.items()}


def _graded_terms(marks: Marks) -> Columns:
    return {
        f"{grade}_{name}": marks[name][:, place]
        for place, grade in enumerate(GRADE_NAMES)
        for name in ("positions", "right", "luck")
    }


def _paired_terms(results: Results, rivals: Results) -> Columns:
    """A row for each rival."""
    lead = results["adjusted_win"] - rivals["adjusted_win"]
    both_won = results["won"] * rivals["won"]
    return {
        "won_alone": results["won"] > rivals["won"],
        "adjusted_lead": lead,
        "adjusted_lead_squared": lead**2,
        **_moments("efficiency_lead", _efficiency(results) - _efficiency(rivals), both_won),
    }


def _losses(results: Results, rules: Rules) -> Columns:
    lost = results["won"] == 0
    guess = np.where(lost & ~results["illegal"], results["guesses"], -1)
    progress = results["opened"] / (rules.rows * rules.cols - rules.mines)
    early, late = progress < _EARLY, progress >= _LATE
    by_guess = guess == 0, guess == 1, guess == 2, guess == 3, guess > 3
    kinds = *by_guess, early, ~early & ~late, late, results["reached_endgame"]
    return {name: lost & kind for name, kind in zip(_LOSSES, kinds, strict=True)}


def _verdicts(results: Results) -> Columns:
    """Why each game was lost, and what its guesses were. A fatal first click counts as forced."""
    verdicts, by_mine = results["verdicts"], (results["won"] == 0) & ~results["illegal"]
    fatal = np.where(by_mine, verdicts["last"], -1)
    return {
        **{name: (fatal == code).astype(int) for code, name in enumerate(_LOSSES_BY_VERDICT)},
        "lost_illegal": results["illegal"].astype(int),
        **{name: verdicts[field] for name, field in _GUESSES.items()},
        "excess_risk": verdicts["excess_risk"].round(_RISK_DECIMALS) + 0.0,  # never -0.0
    }


def games_table(run: Run, results: Results, escape: Callable[[str], str] = str) -> DataFrame:
    """A row for each game. In a comparison it has one for each strategy, whose name is escaped."""
    from pandas import DataFrame

    games = results.T.ravel()
    columns: Columns = {name: games[name].astype(int) for name in _COUNTS}
    if len(run.strategies) > 1:
        columns["strategy"] = [escape(str(each)) for each in run.strategies] * results.shape[1]
    if run.with_verdicts:
        columns |= _verdicts(games)
    actions = {name: games[field] for name, field in _ACTIONS.items()}
    return DataFrame(columns | _faults(games) | actions)


def summary_of(tallies: list[Tally]) -> Summary:
    rows = (_row(tally, index) for tally in tallies for index in tally.ranking())
    return [{name: _rounded(cell) for name, cell in row.items()} for row in rows]


def summary_table(summary: Summary) -> DataFrame:
    """Counts stay whole numbers, even in a column with gaps."""
    from pandas import DataFrame

    table = DataFrame(summary)
    counts = *BOARD_COLUMNS, *START_COLUMNS, *VERDICT_COUNTS
    counts += tuple(f"{grade}_positions" for grade in GRADE_NAMES)
    with_gaps = [name for name in counts if name in table and table[name].hasnans]
    return table.astype(dict.fromkeys(with_gaps, "Int64"))


def _rounded(cell: object) -> object:
    return float(np.round(cell, _DECIMALS)) if isinstance(cell, float) else cell


def _row(tally: Tally, index: int) -> Columns:
    run, sums, games = tally.run, tally.sums[index], tally.games
    boards = "" if isinstance(run.source, Rules) else run.source.path
    return {
        **tally.shared_rules,
        **({"first_click": None} if boards else {}),
        "strategy": run.strategies[index].name,
        "settings": run.strategies[index].changes,
        "boards": boards,
        "seed": tally.seed,
        "games": games,
        "wins": int(sums["won"]),
        **dict(zip(RATE_COLUMNS, wilson(sums["won"], games), strict=True)),
        "mean_guesses": sums["guesses"] / games,
        "no_guess_rate": sums["won_without_guess"] / games,
        "mean_3bv": sums["bbbv"] / games,
        "inexact_moves": int(sums["inexact_moves"]),
        "seconds": round(tally.seconds, 3),
        "version": __version__,
        **_interval_columns("adjusted", _adjusted(tally, sums, "adjusted_win").within(0, 1)),
        **{name: int(sums[name]) for name in _LOSSES},
        **_comparison_columns(tally, index),
        **_verdict_columns(tally, sums),
        **{name: int(sums[name]) for name in _FAULTS},
        **_interval_columns("mean_efficiency", _mean_of_wins(sums, "efficiency", sums["won"])),
        **_rank_columns(tally, sums),
        **(_grade_columns(sums) if run.with_grades else {}),
    }


def _rule_columns(rules: Rules) -> Columns:
    fields = {name: getattr(rules, name) for name in (*BOARD_COLUMNS, "first_click")}
    return fields | dict(zip(START_COLUMNS, rules.start, strict=True))


def _comparison_columns(tally: Tally, index: int) -> Columns:
    """Against the other of two, or else the leader, whose own difference is exactly 0."""
    entrants = len(tally.sums)
    if entrants == 1:
        return {}
    rival, z = 1 - index if entrants == 2 else tally.ranking()[0], z_for_all_pairs(entrants)
    sums, rival_sums = tally.paired_sums[index][rival], tally.paired_sums[rival][index]
    difference = paired_difference(sums["won_alone"], rival_sums["won_alone"], tally.games, z)
    adjusted = _adjusted(tally, sums, "adjusted_lead", z).within(-1, 1)
    both_won = tally.sums[index]["won"] - sums["won_alone"]
    efficiency = _mean_of_wins(sums, "efficiency_lead", both_won, z)
    if rival == index:
        difference = Estimate(0.0, 0.0, 0.0)
        adjusted, efficiency = adjusted.within(0, 0), efficiency.within(0, 0)
    return {
        "versus": str(tally.run.strategies[rival]),
        "won_alone": int(sums["won_alone"]),
        **_interval_columns("difference", difference),
        **_interval_columns("adjusted_difference", adjusted),
        **_interval_columns("efficiency_difference", efficiency),
    }


def _rank_columns(tally: Tally, sums: Sums) -> Columns:
    """Those with as many wins share a rank."""
    ahead = sum(other["won"] > sums["won"] for other in tally.sums)
    return {"rank": ahead + 1, "entrants": len(tally.sums)} if len(tally.sums) > 2 else {}


def _verdict_columns(tally: Tally, sums: Sums) -> Columns:
    """Empty unless every game was judged. Those of an old checkpoint may not have been."""
    if sums["judged"] < tally.games or not tally.run.with_verdicts:
        return dict.fromkeys([*VERDICT_COUNTS, "mean_excess_risk"])
    counts = {name: int(sums[name]) for name in VERDICT_COUNTS}
    return counts | {"mean_excess_risk": sums["excess_risk"] / tally.games}


def _grade_columns(sums: Sums) -> Columns:
    """Skill is the share that is right, corrected for chance as in Cohen's kappa."""
    columns: Columns = {}
    for grade in GRADE_NAMES:
        columns[f"{grade}_positions"] = positions = int(sums[f"{grade}_positions"])
        right, luck = (
            sums[f"{grade}_{name}"] / (positions or np.nan) for name in ("right", "luck")
        )
        skill = 0.0 if right < luck else (right - luck) / (1 - luck or np.nan)
        columns |= {f"{grade}_right": right, f"{grade}_luck": luck, f"{grade}_skill": skill}
    return columns


def _adjusted(tally: Tally, sums: Sums, name: str, z: float = Z_95) -> Estimate:
    """The control variate has mean zero only if the solver's probabilities are the true ones.

    It takes all layouts as equally likely, which given boards and those of xp are not.
    """
    if not isinstance(tally.run.source, Rules) or tally.run.source.first_click == "xp":
        return _UNKNOWN
    return mean(sums[name], sums[f"{name}_squared"], tally.games, z)


def _mean_of_wins(sums: Sums, name: str, wins: float, z: float = Z_95) -> Estimate:
    """Unknown unless every win was measured. Those of an old checkpoint were not."""
    if not wins or sums[f"{name}_games"] < wins:
        return _UNKNOWN
    return mean(sums[name], sums[f"{name}_squared"], int(wins), z, _EFFICIENCY_JUMP)


def _interval_columns(name: str, estimate: Estimate) -> Columns:
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
