"""Which clicks of a game were guesses, and whether they had to be."""

from dataclasses import dataclass
from typing import Literal

from mstools.analysis.api import Analysis, analyze
from mstools.errors import InputError
from mstools.model.position import Position
from mstools.review.replay import Click, Replay, read_replay
from mstools.rules import Cell
from mstools.solver.strategies import DEFAULT_STRATEGY
from mstools.storage.files import StrPath

Verdict = Literal[
    "forced",  # no cell was safe
    "needless",  # a safe cell existed
    "blunder",  # it was sure to hit a mine
]

_OF_BOARD = ("rows", "cols", "mines", "start", "bbbv", "openings")
_OF_REPLAY = ("player", "no_guess", "won", "seconds", "bbbv_solved", "clicks")


@dataclass(frozen=True)
class Guess:
    """A click or chord that could have hit a mine, for all that the player could know."""

    click: Click
    risk: float
    analysis: Analysis  # of the position before it

    @property
    def is_chord(self) -> bool:
        return _is_chord(self.click)

    @property
    def verdict(self) -> Verdict:
        if self.risk == 1:
            return "blunder"
        return "needless" if self.analysis.safe else "forced"

    @property
    def best_move(self) -> Cell:
        """The easiest safe cell, or else the strategy's guess."""
        return self.analysis.easiest_safe or self.analysis.moves[0].cell

    @property
    def best_risk(self) -> float:
        return float(self.analysis.probabilities[self.best_move])

    def to_dict(self) -> dict[str, object]:
        return {
            "time": self.click.time,
            "cell": self.click.cell,
            "chord": self.is_chord,
            "risk": self.risk,
            "verdict": self.verdict,
            "safe_cell_existed": bool(self.analysis.safe),
            "fatal": self.click.fatal,
            "safe": self.analysis.safe,
            "best_move": self.best_move,
            "best_risk": self.best_risk,
            "proofs": [proof.to_dict() for proof in self.analysis.proof(self.best_move)],
            "wrong_flags": self.analysis.wrong_flags,
            "exact": self.analysis.exact,
            "position": self.click.position.to_text(),
        }


@dataclass(frozen=True)
class Review:
    replay: Replay
    guesses: list[Guess]

    @property
    def result(self) -> Literal["won", "lost", "unfinished"]:
        if self.replay.won:
            return "won"
        return "lost" if any(move.fatal for move in self.replay.moves) else "unfinished"

    @property
    def fatal_guess(self) -> Guess | None:
        return next((guess for guess in self.guesses if guess.click.fatal), None)

    @property
    def bbbv_per_second(self) -> float | None:
        """The speed, counting only the 3BV that was solved. None if the game took no time."""
        return self.replay.bbbv_solved / self.replay.seconds if self.replay.seconds else None

    @property
    def efficiency(self) -> float | None:
        """Solved 3BV a click, also called IOE."""
        return self.replay.bbbv_solved / self.replay.clicks if self.replay.clicks else None

    def position_before(self, guess: int) -> Position:
        """Guesses are counted from 1."""
        if not 1 <= guess <= len(self.guesses):
            raise InputError(f"there is no guess {guess}: the game has {len(self.guesses)}")
        return self.guesses[guess - 1].click.position

    def to_dict(self) -> dict[str, object]:
        replay, board, fatal = self.replay, self.replay.board, self.fatal_guess
        return {
            **{name: getattr(board, name) for name in _OF_BOARD},
            **{name: getattr(replay, name) for name in _OF_REPLAY},
            **{name: getattr(self, name) for name in ("result", "bbbv_per_second", "efficiency")},
            "loss_was_forced": fatal and fatal.verdict == "forced",
            "guesses": [guess.to_dict() for guess in self.guesses],
            "board": board.to_text(),
        }


def review_replay(path: StrPath, strategy: str = DEFAULT_STRATEGY) -> Review:
    """Judge an .avf, .evf, .mvf, .rmv or .rawvf file. The first click is not a guess."""
    return judge(read_replay(path), strategy)


def judge(replay: Replay, strategy: str = DEFAULT_STRATEGY) -> Review:
    guesses = []
    for click in replay.moves[1:]:
        analysis = analyze(click.position, strategy)
        if (risk := _risk(click, analysis)) > 0:
            guesses.append(Guess(click, risk, analysis))
    return Review(replay, guesses)


def _is_chord(click: Click) -> bool:
    return bool(click.position.cells[click.cell] < Position.HIDDEN)


def _risk(click: Click, analysis: Analysis) -> float:
    if not _is_chord(click):
        return float(analysis.probabilities[click.cell])
    # A chord survives if every flag around it is right: take them in turn, given the earlier.
    position, (row, col) = click.position, click.cell
    flags = [(r, c) for r, c in position.flags if abs(r - row) <= 1 and abs(c - col) <= 1]
    doubtful = [flag for flag in flags if analysis.probabilities[flag] < 1]
    cells, survival = position.cells.clip(max=Position.HIDDEN), 1.0
    for flag in doubtful:
        survival *= analyze(Position(cells, position.mines), trust_flags=True).probabilities[flag]
        if survival == 0:
            break
        cells[flag] = Position.FLAGGED
    return float(1 - survival)
