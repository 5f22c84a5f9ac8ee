"""Many games in a few figures. None of them takes a playout, so a thousand games take seconds."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from statistics import median
from typing import NamedTuple, Self

from mstools.review.efficiency import ClickFigures
from mstools.review.judging import Review
from mstools.simulation.statistics import wilson
from mstools.storage.files import open_output
from mstools.storage.tables import Sheet, TableKind


class GameFigures(NamedTuple):
    """What a summary takes from a game. The table of games adds its `ClickFigures`."""

    date: datetime | None
    level: str
    result: str
    seconds: float
    bbbv: int
    bbbv_solved: int
    bbbv_per_second: float | None
    clicks: int
    efficiency: float | None
    forced_guesses: int
    needless_guesses: int  # blunders included
    avoidable_loss: bool
    luck: float | None
    player: str
    file: str
    mode: str
    mode_note: str | None  # why there is no luck

    @classmethod
    def of(cls, review: Review, file: str) -> Self:
        replay, fatal = review.replay, review.fatal_guess
        forced = sum(guess.verdict == "forced" for guess in review.guesses)
        return cls(
            date=replay.date,
            level=replay.level,
            result=review.result,
            seconds=replay.seconds,
            bbbv=replay.board.bbbv,
            bbbv_solved=replay.bbbv_solved,
            bbbv_per_second=review.bbbv_per_second,
            clicks=replay.clicks,
            efficiency=review.efficiency,
            forced_guesses=forced,
            needless_guesses=len(review.guesses) - forced,
            avoidable_loss=fatal is not None and fatal.verdict != "forced",
            luck=review.luck,
            player=replay.player,
            file=file,
            mode=replay.mode.name,
            mode_note=replay.mode.note,
        )


class LevelFigures(NamedTuple):
    """The win rate is of the finished games. Times, speed and efficiency are of the wins."""

    level: str
    games: int
    won: int
    lost: int
    win_rate: float | None
    ci_low: float | None
    ci_high: float | None
    best_seconds: float | None
    median_seconds: float | None
    median_bbbv_per_second: float | None
    median_efficiency: float | None
    needless_guesses: int
    avoidable_losses: int
    luck: float | None
    mode_note: str | None  # the games of a level share it

    @classmethod
    def of(cls, games: list[GameFigures]) -> Self:
        wins = [game for game in games if game.result == "won"]
        lost = sum(game.result == "lost" for game in games)
        rate, low, high = wilson(len(wins), len(wins) + lost) if wins or lost else (None,) * 3
        return cls(
            level=games[0].level,
            games=len(games),
            won=len(wins),
            lost=lost,
            win_rate=rate,
            ci_low=low,
            ci_high=high,
            best_seconds=min((win.seconds for win in wins), default=None),
            median_seconds=_median(win.seconds for win in wins),
            median_bbbv_per_second=_median(win.bbbv_per_second for win in wins),
            median_efficiency=_median(win.efficiency for win in wins),
            needless_guesses=sum(game.needless_guesses for game in games),
            avoidable_losses=sum(game.avoidable_loss for game in games),
            luck=None if games[0].mode_note else sum(game.luck or 0.0 for game in games),
            mode_note=games[0].mode_note,
        )


def by_level(games: Iterable[GameFigures]) -> list[LevelFigures]:
    """The most played level first."""
    levels = defaultdict(list)
    for game in games:
        levels[game.level].append(game)
    return list(map(LevelFigures.of, sorted(levels.values(), key=len, reverse=True)))


def by_date(games: Iterable[GameFigures]) -> list[GameFigures]:
    """The oldest first, after those without a date."""
    return sorted(games, key=_date)


def write_table(games: Iterable[tuple[GameFigures, ClickFigures]], path: str, force: bool) -> None:
    """A row for each game, from the oldest."""
    sheet = Sheet(TableKind.named(path))
    sheet.put(
        (None, game._asdict() | {"date": game.date and str(game.date)} | clicks._asdict())
        for game, clicks in sorted(games, key=lambda pair: _date(pair[0]))
    )
    with open_output(path, force) as file:
        sheet.write(file)


def _date(game: GameFigures) -> datetime:
    return game.date or datetime.min


def _median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if known else None
