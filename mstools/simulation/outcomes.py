"""The results of single games, as the columns of the games table."""

from collections.abc import Sequence

import pandas as pd

from mstools.simulation.chunks import Results

_COUNTS = ("game", "won", "guesses", "clicks", "opened", "bbbv", "inexact_moves", "reached_endgame")
GAME_COLUMNS = (*_COUNTS, "strategy")


def games_table(results: Results, strategies: Sequence[str]) -> pd.DataFrame:
    """In a comparison each game has two rows, which a `strategy` column tells apart."""
    games = results.T.ravel()
    table = pd.DataFrame({name: games[name].astype(int) for name in _COUNTS})
    if len(strategies) > 1:
        table["strategy"] = list(strategies) * results.shape[1]
    return table
