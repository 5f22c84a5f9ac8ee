"""The results of single games, as the columns of the games table."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from mstools.simulation.chunks import Results
from mstools.simulation.verdicts import BLUNDER, FORCED, NEEDLESS

_COUNTS = ("game", "won", "guesses", "clicks", "opened", "bbbv", "inexact_moves", "reached_endgame")
_FATAL_VERDICTS = {"lost_forced": FORCED, "lost_needless": NEEDLESS, "lost_blunder": BLUNDER}
_GUESSES = {"forced_guesses": "forced", "needless_guesses": "needless", "blunders": "blunders"}
VERDICT_COUNTS = (*_FATAL_VERDICTS, "lost_illegal", *_GUESSES)
GAME_COLUMNS = (*_COUNTS, "strategy", *VERDICT_COUNTS, "excess_risk")

_RISK_DECIMALS = 6  # beyond these, a risk may depend on what the thread has played before


def games_table(results: Results, strategies: Sequence[str], judged: bool) -> pd.DataFrame:
    """In a comparison each game has two rows, which a `strategy` column tells apart."""
    games = results.T.ravel()
    columns: dict[str, Any] = {name: games[name].astype(int) for name in _COUNTS}
    if len(strategies) > 1:
        columns["strategy"] = list(strategies) * results.shape[1]
    return pd.DataFrame(columns | verdict_columns(games) if judged else columns)


def verdict_columns(results: Results) -> dict[str, Any]:
    """Why each game was lost, and what its guesses were. A fatal first click counts as forced."""
    verdicts, by_mine = results["verdicts"], (results["won"] == 0) & ~results["illegal"]
    losses = {name: by_mine & (verdicts["last"] == kind) for name, kind in _FATAL_VERDICTS.items()}
    return {
        **{name: lost.astype(int) for name, lost in losses.items()},
        "lost_illegal": results["illegal"].astype(int),
        **{name: verdicts[field] for name, field in _GUESSES.items()},
        "excess_risk": verdicts["excess_risk"].round(_RISK_DECIMALS),
    }
