"""Which moves of a game were guesses, whether they had to be, and what its pauses passed over."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import nlargest, nsmallest
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import numpy.typing as npt

from mstools.analysis.chances import WinEstimate
from mstools.analysis.result import Result
from mstools.clicks.zini import islands, zini
from mstools.compiled.jit import kernel
from mstools.compiled.records import AsArray, as_array, scratch
from mstools.engine.grid import index_of
from mstools.engine.view import HIDDEN, View, clear_view, show
from mstools.errors import InputError
from mstools.generation.checking import check
from mstools.generation.filters import GRADES
from mstools.model.cells import neighbour_counts
from mstools.model.position import Position
from mstools.review.efficiency import ClickReview
from mstools.review.files import read_replay
from mstools.review.replay import Replay, Reveal
from mstools.rules import Cell, cells_around
from mstools.simulation.verdicts import Verdicts, judge_click
from mstools.solver.building import build_logic
from mstools.solver.logic.facts import forget
from mstools.solver.logic.prove import Logic
from mstools.solver.strategies import DEFAULT_STRATEGY, Strategy
from mstools.storage.files import StrPath

Verdict = Literal[
    "first",  # the first click, which is no guess
    "safe",
    "forced",  # no cell was safe
    "needless",  # a safe cell existed
    "blunder",  # it was sure to hit a mine
]
Numbers = npt.NDArray[np.int64]

# Each holds arrays of the board's size, and a long game has thousands of guesses. A page works on
# two moves at once.
_ANALYSES_KEPT = 4
_MOST_PAUSES, _SHORTEST_PAUSE = 3, 0.5  # seconds: in less, nobody has stopped to think
_NEAR_CELLS = 5
_DEFAULT = Strategy.named(DEFAULT_STRATEGY)
_OF_BOARD = ("rows", "cols", "mines", "start", "bbbv", "openings")
_OF_REPLAY = ("player", "level", "no_guess", "won", "seconds", "bbbv_solved", "clicks")
_OF_REVIEW = ("result", "bbbv_per_second", "efficiency", "luck")


class Findings(NamedTuple):
    """The little that is kept of a move's analysis."""

    is_first: bool
    is_chord: bool
    risk: float  # the chance that it would hit a mine. A chord does unless all its flags are right
    safe_cells: int
    counted: bool  # False if the position was too tangled to count exactly


@dataclass(frozen=True, eq=False)
class Turn:
    """A click or chord, judged by all that the player could know. Its parts are found when asked.

    Only `chance` and `cost` are slow: they may need playouts, for a tenth of a second or so.
    """

    move: Reveal
    strategy: Strategy = _DEFAULT
    first_click: str = "safe"
    start: Cell | None = None  # the first click, where the chances depend on it
    is_bent: bool = False  # the game's mode makes the risks differ from an ordinary board's
    logic_wins: bool = False

    @property
    def analysis(self) -> Result:
        """The analysis of the position before the move, as on an ordinary board."""
        return _analysis_before(self)

    @cached_property
    def findings(self) -> Findings:
        analysis, cell = self.analysis, self.move.cell
        hidden = analysis.position.cells >= Position.HIDDEN
        is_first, is_chord = bool(hidden.all()), not hidden[cell]
        risk = self._chord_risk() if is_chord else float(analysis.probabilities[cell])
        safe_cells = int((hidden & (analysis.probabilities == 0)).sum())
        counted = analysis.inexact != "tangled"
        return Findings(is_first, is_chord, 0.0 if is_first else risk, safe_cells, counted)

    @property
    def is_chord(self) -> bool:
        return self.findings.is_chord

    @property
    def risk(self) -> float:
        return self.findings.risk

    @property
    def exact(self) -> bool:
        return self.findings.counted and not self.is_bent

    @property
    def verdict(self) -> Verdict:
        if self.risk == 0:
            return "first" if self.findings.is_first else "safe"
        if self.risk == 1:
            return "blunder"
        return "needless" if self.findings.safe_cells else "forced"

    @property
    def chance(self) -> WinEstimate | None:
        """The chance of winning before the move; None if the mode or the analysis withholds it."""
        if self.logic_wins:
            return WinEstimate(1.0, 1.0, 1.0, playouts=0)
        return None if self.is_bent else self.analysis.win_estimate

    @cached_property
    def cost(self) -> float | None:
        """The chance of winning that it gave away, against the best move."""
        if self.risk == 0:
            return 0.0
        if self.is_bent:
            return None
        best = self.analysis.win_estimate_after(self.best_move)
        if best is None or self.risk == 1:
            return best and best.chance
        if self.is_chord:
            after, share = self._given_mines(self._doubtful_flags()).win_estimate, 1 - self.risk
        else:
            after, share = self.analysis.win_estimate_after(self.move.cell), 1.0
        # Whoever survives a guess can still play the best move, so no more than its risk is lost.
        return after and min(max(best.chance - share * after.chance, 0.0), self.risk)

    @cached_property
    def best_move(self) -> Cell:
        """The easiest safe cell, or else the strategy's guess."""
        return self.analysis.easiest_safe or self.analysis.moves[0].cell

    @cached_property
    def best_risk(self) -> float:
        return float(self.analysis.probabilities[self.best_move])

    def to_dict(self) -> dict[str, object]:
        analysis = self.analysis
        return {
            "time": self.move.time,
            "cell": self.move.cell,
            "chord": self.is_chord,
            "risk": self.risk,
            "verdict": self.verdict,
            "cost": self.cost,
            "safe_cell_existed": bool(analysis.safe),
            "fatal": self.move.fatal,
            "safe": analysis.safe,
            "best_move": self.best_move,
            "best_risk": self.best_risk,
            "proofs": [proof.to_dict() for proof in analysis.proof(self.best_move)],
            "wrong_flags": analysis.wrong_flags,
            "exact": self.exact,
            "position": analysis.position.to_text(),
        }

    def _chord_risk(self) -> float:
        flags, survival = self._doubtful_flags(), 1.0
        for count, flag in enumerate(flags):
            survival *= self._given_mines(flags[:count]).probabilities[flag]
            if survival == 0:
                break
        return float(1 - survival)

    def _doubtful_flags(self) -> list[Cell]:
        analysis, block = self.analysis, {self.move.cell, *cells_around(self.move.cell)}
        near = (flag for flag in analysis.position.flags if flag in block)
        return [flag for flag in near if analysis.probabilities[flag] < 1]

    def _given_mines(self, mines: list[Cell]) -> Result:
        position = self.analysis.position
        cells = position.cells.clip(max=Position.HIDDEN)
        for mine in mines:
            cells[mine] = Position.FLAGGED
        return Result(position.replace(cells=cells, trust_flags=True), self.strategy)


@lru_cache(maxsize=_ANALYSES_KEPT)
def _analysis_before(turn: Turn) -> Result:
    return Result(turn.move.position.replace(xp_start=turn.start), turn.strategy, turn.first_click)


class Pause(NamedTuple):
    """A time in which nothing was opened, and the deduction that was on offer."""

    move: int  # the index of the turn that ended it
    seconds: float
    turn: Turn
    safe_cell: Cell | None  # one that is easy to prove, and near the move before

    def to_dict(self) -> dict[str, object]:
        proofs = self.turn.analysis.proof(self.safe_cell) if self.safe_cell else []
        return {
            "time": self.turn.move.time,
            "seconds": self.seconds,
            "cell": self.turn.move.cell,
            "safe_cell": self.safe_cell,
            "proofs": [proof.to_dict() for proof in proofs],
        }


def _easy_cell_near(analysis: Result, near: Cell) -> Cell | None:
    """Of the nearest few that need only the easiest kind of reasoning, that with fewest steps.

    Proofs come easiest first, so the first safe cell shows what that kind is.
    """
    if not analysis.safe:
        return None
    easy, hardest = list[Cell](), 0
    for proof in analysis.proofs():
        grade = GRADES.index(proof.kind)
        if easy and grade > hardest:
            break
        hardest = max(hardest, grade)
        easy += () if proof.is_mine else proof.cells
    nearest = nsmallest(_NEAR_CELLS, easy, key=lambda cell: math.dist(cell, near))
    return min(nearest, key=lambda cell: len(analysis.proof(cell)))


@dataclass(frozen=True)
class Review:
    replay: Replay
    strategy: str = DEFAULT_STRATEGY  # chooses the best guess

    @cached_property
    def turns(self) -> list[Turn]:
        """One for each of the replay's moves."""
        return [self._guesses.get(at) or self._turn(at) for at in range(len(self.replay.moves))]

    @property
    def guesses(self) -> list[Turn]:
        """The moves that could have hit a mine."""
        return list(self._guesses.values())

    @cached_property
    def clicks(self) -> ClickReview:
        return ClickReview(self.replay)

    @cached_property
    def pauses(self) -> list[Pause]:
        """The longest few, from the longest."""
        moves = self.replay.moves
        lengths = {
            index: round(later.time - earlier.time, 3)
            for index, (earlier, later) in enumerate(pairwise(moves), 1)
            if earlier.time is not None and later.time is not None
        }
        pauses = []
        for index in nlargest(_MOST_PAUSES, lengths, key=lengths.__getitem__):
            if lengths[index] >= _SHORTEST_PAUSE:
                turn = self.turns[index]
                safe_cell = _easy_cell_near(turn.analysis, moves[index - 1].cell)
                pauses.append(Pause(index, lengths[index], turn, safe_cell))
        return pauses

    @cached_property
    def _guesses(self) -> dict[int, Turn]:
        turns = {index: self._turn(index) for index in _doubtful_moves(self.replay)}
        return {index: turn for index, turn in turns.items() if turn.risk > 0}

    @cached_property
    def _player(self) -> Strategy:
        return Strategy.parse(self.strategy)

    def _turn(self, index: int) -> Turn:
        replay, is_bent = self.replay, self.replay.mode.note is not None
        move, start = (
            replay.moves[index],
            replay.board.start if index and replay.first_click == "xp" else None,
        )
        return Turn(move, self._player, replay.first_click, start, is_bent, self._logic_wins)

    @cached_property
    def _logic_wins(self) -> bool:
        """A no-guess board is checked: Metasweeper deals another kind if its search fails."""
        mode, board = self.replay.mode, self.replay.board
        return mode.spares or (mode.no_guess and board.start is not None and check(board).no_guess)

    @property
    def result(self) -> Literal["won", "lost", "unfinished"]:
        if self.replay.won:
            return "won"
        return "lost" if self.replay.moves and self.replay.moves[-1].fatal else "unfinished"

    @property
    def fatal_guess(self) -> Turn | None:
        return next((guess for guess in self.guesses if guess.move.fatal), None)

    @property
    def bbbv_per_second(self) -> float | None:
        """The speed, counting only the 3BV that was solved. None if the game took no time."""
        return self.replay.bbbv_solved / self.replay.seconds if self.replay.seconds else None

    @property
    def efficiency(self) -> float | None:
        """Solved 3BV a click, also called IOE."""
        return self.replay.bbbv_solved / self.replay.clicks if self.replay.clicks else None

    @property
    def luck(self) -> float | None:
        """The mines that the guesses were due to hit, less any that they hit; None if not known."""
        if self.replay.mode.note is not None:
            return None
        return sum((guess.risk - guess.move.fatal for guess in self.guesses), 0.0)

    def move_of_guess(self, guess: int) -> int:
        """The index of its turn. Guesses are counted from 1."""
        if not 1 <= guess <= len(self._guesses):
            raise InputError(f"there is no guess {guess}: the game has {len(self._guesses)}")
        return list(self._guesses)[guess - 1]

    def position_before(self, guess: int) -> Position:
        position = self._guesses[self.move_of_guess(guess)].analysis.position
        return position.replace(no_guess=self.replay.no_guess and self._logic_wins)

    def to_dict(self) -> dict[str, object]:
        replay, board, fatal = self.replay, self.replay.board, self.fatal_guess
        return {
            **{name: getattr(board, name) for name in _OF_BOARD},
            **{name: getattr(replay, name) for name in _OF_REPLAY},
            **{name: getattr(self, name) for name in _OF_REVIEW},
            "mode": replay.mode.name,
            "mode_note": replay.mode.note,
            "zini": zini(board),
            "human_zini": zini(board, human=True),
            "islands": islands(board),
            "date": replay.date and replay.date.isoformat(),
            "loss_was_forced": fatal and fatal.verdict == "forced",
            "guesses": [guess.to_dict() for guess in self.guesses],
            **self.clicks.to_dict(),
            "pauses": [pause.to_dict() for pause in self.pauses],
            "board": None if replay.resumable else board.to_text(),
        }


def check_strategy(strategy: str) -> None:
    """Refuse one that cannot judge a game. A function of the user's knows no best move."""
    if ":" in strategy.partition(",")[0] and not strategy.lower().endswith(".toml"):
        advice = "to see your own play a board, use `mstools play --strategy`"
        raise InputError(f"a review takes only built-in strategies: {advice}")
    Strategy.parse(strategy)


def review_replay(path: StrPath, strategy: str = DEFAULT_STRATEGY) -> Review:
    """Judge a saved game, or an .avf, .evf, .mvf, .rmv or .rawvf file."""
    return Review(read_replay(path), strategy)


def _doubtful_moves(replay: Replay) -> list[int]:
    """The indices of the moves that may be guesses: never the first, and always the last.

    Only these get an analysis. Logic that follows the game clears the others far sooner.
    """
    if len(replay.moves) < 2:
        return []
    build_logic()
    until, aims = replay.hidden_until, np.array([move.cell for move in replay.moves])
    order, numbers = until.argsort(axis=None), neighbour_counts(replay.board.mined)
    doubtful = np.zeros(len(aims), np.bool_)
    records = as_array(scratch(Logic)), as_array(scratch(View)), as_array(scratch(Verdicts))
    _prefilter(
        *records, numbers, replay.board.mines, np.ascontiguousarray(until), order, aims, doubtful
    )
    return [*doubtful.nonzero()[0].tolist(), len(aims) - 1]


@kernel
def _prefilter(
    logic_array: AsArray,
    view_array: AsArray,
    verdicts_array: AsArray,
    numbers: npt.NDArray[np.int8],
    mines: int,
    hidden_until: Numbers,
    order: Numbers,
    aims: Numbers,
    doubtful: npt.NDArray[np.bool_],
) -> None:
    """Show the cells in their `order`, and before each move try to prove those that it clicks."""
    logic, view, verdicts = logic_array[0], view_array[0], verdicts_array[0]
    rows, cols = numbers.shape
    clear_view(view, rows, cols, mines)
    forget(logic.facts, view)
    for move in range(1, len(aims) - 1):
        row, col = divmod(order[view.opened], cols)
        while hidden_until[row, col] < move:
            show(view, index_of(view.grid, row, col), numbers[row, col])
            row, col = divmod(order[view.opened], cols)
        aim_row, aim_col = aims[move, 0], aims[move, 1]
        radius = int(view.shown[index_of(view.grid, aim_row, aim_col)] != HIDDEN)  # 1 for a chord
        for row in range(max(aim_row - radius, 0), min(aim_row + radius + 1, rows)):
            for col in range(max(aim_col - radius, 0), min(aim_col + radius + 1, cols)):
                if hidden_until[row, col] == move:
                    cell = index_of(view.grid, row, col)
                    doubtful[move] |= judge_click(view, logic, cell, verdicts)
