"""What a strategy would play in a position: with its reasons, or just the clicks of a run."""

from typing import Literal, NamedTuple, cast

import numpy as np
import numpy.typing as npt

from mstools.analysis.risks import believed_cells
from mstools.analysis.starts import searched_starts, usual_start
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import AsArray, Record, as_array, layout, scratch
from mstools.custom.calling import StrategyCaller
from mstools.custom.loading import AnyStrategy
from mstools.custom.strategy import OwnStrategy
from mstools.engine.grid import cell_at, index_of
from mstools.engine.random import FOR_GUESSES, start_stream
from mstools.engine.view import HIDDEN, View
from mstools.model.cells import Mask, cells_where, neighbour_counts, with_unseen_border
from mstools.model.position import Position, known_total
from mstools.rules import Cell
from mstools.solver.building import build_strategy
from mstools.solver.endgame.search import GAVE_UP, Endgame, wins_after
from mstools.solver.guessing import UNSOLVED, Solver, choose_guess, solve_endgame, solver_with
from mstools.solver.logic.facts import CLEAR
from mstools.solver.logic.prove import MINE_TOTAL, ONE_NUMBER, Logic, prove_all
from mstools.solver.lookahead.candidates import candidate_at
from mstools.solver.lookahead.outcomes import try_click
from mstools.solver.lookahead.paths import can_probe
from mstools.solver.lookahead.probe import ROUNDING, start_probing
from mstools.solver.lookahead.rivals import deepened
from mstools.solver.lookahead.scoring import prepare_scoring, score_candidate
from mstools.solver.stages import FIFTY_FIFTY, FOLLOW_UP, NEAR_ENDGAME, STAGES
from mstools.solver.strategies import DEFAULT_STRATEGY, Settings, Strategy

Reason = Literal[
    "finished",  # there is no move: every hidden cell in sight is a mine, or doubtful
    "opening",  # nothing is open yet: the best start if `win_probability` is known, else the usual
    "safe",  # the cell is certainly safe
    "safe-if-assumed",  # no cell is, but this one is safe if the position's assumptions hold
    "random",
    "own",  # a function of the user's chose it
    "safest",  # the least risk
    "endgame",  # a search of the whole remaining game
    "isolated",  # a search of a region that nothing else can tell about
    "near-endgame",  # a search of the remaining game that tries only the likeliest moves
    "fifty-fifty",  # a 50/50 that cannot be avoided is best taken early
    "follow-up",  # the best chance to survive this click and the next
]

_SHORTLIST = 64  # of the safest cells, rated beside the strategy's own candidates


class RatedMove(NamedTuple):
    cell: Cell
    risk: float
    score: float | None = None  # the strategy's value of it, if it was a candidate
    win_probability: float | None = None  # with perfect play after it, if known
    dead: bool = False  # it can show only one number, so opening it teaches nothing


class Advice(NamedTuple):
    moves: list[RatedMove]  # the strategy's move, then the other candidates from better to worse
    reason: Reason
    win_probability: float | None


class RandomState(NamedTuple):
    """Where a random guess comes from: a game of a seed, and the draws that it has made so far."""

    seed: int = 0
    game: int = 0
    drawn: int = 0


class Choice(NamedTuple):
    cells: list[Cell]  # all that the strategy proves safe, in reading order, or else its guess
    is_guess: bool
    random_state: RandomState  # for the next guess of the game


class _Rating(Record):
    """What the solver found out about one cell: zero where it found nothing."""

    score: float
    win_chance: float
    dead: bool


def advise(
    position: Position,
    risks: npt.NDArray[np.float64],
    strategy: AnyStrategy,
    first_click: str,
    trust_flags: bool,
) -> Advice:
    """The moves of a possible position, whose `risks` were found with the same `trust_flags`."""
    hidden = position.cells >= HIDDEN
    if not is_complete(position):
        return _by_risk_alone(position, risks)
    if not (hidden & (risks < 1)).any():
        return Advice([], "finished", 1.0)
    if hidden.all() and not (trust_flags and position.flags):
        return _opening(position, risks, first_click)
    if isinstance(strategy, OwnStrategy):
        unflagged = Position(believed_cells(position, trust_flags=False), position.mines)
        cell = StrategyCaller(strategy, seed=0, game=0).move(unflagged)
        rated = _rated(position, risks, Strategy.named(DEFAULT_STRATEGY), trust_flags)
        return _led_by(cell, "own", rated, risks)
    rated = _rated(position, risks, strategy, trust_flags)
    if strategy.settings.counting:
        return rated
    cells = believed_cells(position, trust_flags)
    choice = choice_in(cells, known_total(position), strategy, RandomState())
    return _led_by(choice.cells[0], "random" if choice.is_guess else "safe", rated, risks)


def quick_move(
    position: Position, risks: npt.NDArray[np.float64], strategy: Strategy
) -> Cell | None:
    """The move that `advise` puts first, if it can be had without rating the others."""
    hidden = position.cells >= HIDDEN
    if hidden.all() or not (is_complete(position) and (hidden & (risks < 1)).any()):
        return None
    cells = believed_cells(position, position.trust_flags)
    return choice_in(cells, known_total(position), strategy, RandomState()).cells[0]


def certain_moves_first(advice: Advice, risks: npt.NDArray[np.float64]) -> Advice:
    """Rank moves that are safe under some assumptions by their `risks` without those."""
    if certain := [move for move in advice.moves if risks[move.cell] == 0]:
        return advice._replace(moves=certain)
    moves = sorted(advice.moves, key=lambda move: (move.risk, round(risks[move.cell], 9)))
    return Advice(moves, "safe-if-assumed", advice.win_probability)


def for_uneven_layouts(advice: Advice, no_guess: bool) -> Advice:
    """A search counts the layouts that it wins, which is then the chance only if it wins all.

    A game that was dealt to need no guess is won by opening safe cells.
    """
    is_won = no_guess and advice.reason in ("opening", "safe")

    def chance(counted: float | None, risk: float = 0.0) -> float | None:
        return 1.0 if counted == 1 or (is_won and not risk) else None

    moves = [m._replace(win_probability=chance(m.win_probability, m.risk)) for m in advice.moves]
    return Advice(moves, advice.reason, chance(advice.win_probability))


def is_complete(position: Position) -> bool:
    """Whether a strategy can play it: looking ahead takes every number, and the total."""
    return position.mines is not None and not (position.unread or position.doubtful)


def surely_hidden(position: Position) -> Mask:
    """The cells that can be offered as moves: a doubtful one may be open already."""
    hidden = position.cells >= HIDDEN
    for cell in position.doubtful:
        hidden[cell] = False
    return hidden


def _by_risk_alone(position: Position, risks: npt.NDArray[np.float64]) -> Advice:
    """The safest cells in sight. Of equals, one with few hidden neighbours opens the most."""
    playable = surely_hidden(position) & (risks < 1)
    if not playable.any():
        return Advice([], "finished", None if position.cropped or position.doubtful else 1.0)
    if safe := cells_where(playable & (risks == 0)):
        return Advice([RatedMove(cell, 0.0) for cell in safe], "safe", None)
    cells, (top, left) = with_unseen_border(position.cells, position.cropped)
    crowding = neighbour_counts(cells >= HIDDEN)[top:, left:][: position.rows, : position.cols]
    order = np.lexsort((crowding[playable], risks[playable].round(9)))
    best = np.argwhere(playable)[order[:_SHORTLIST]].tolist()
    return Advice([RatedMove((r, c), float(risks[r, c])) for r, c in best], "safest", None)


def _led_by(cell: Cell, reason: Reason, rated: Advice, risks: npt.NDArray[np.float64]) -> Advice:
    """The advice of a strategy that does not see all that the solver does."""
    moves = {move.cell: move for move in rated.moves}
    first = moves.pop(cell, RatedMove(cell, float(risks[cell])))
    others = sorted(moves.values(), key=_from_better_to_worse)
    return Advice([first, *others], reason, rated.win_probability)


def _rated(
    position: Position, risks: npt.NDArray[np.float64], strategy: Strategy, trust_flags: bool
) -> Advice:
    playable = (position.cells >= HIDDEN) & (risks < 1)
    build_strategy(strategy.settings)
    safest_first = np.argsort(risks[playable].round(9), kind="stable")
    shortlist = np.argwhere(playable)[safest_first[:_SHORTLIST]]
    ratings = np.zeros(risks.shape, layout(_Rating))
    records = solver_with(strategy.weights), scratch(View)
    cells = believed_cells(position, trust_flags)
    chosen, stage, chance = _rate(
        *records, cells, known_total(position), strategy.settings, shortlist, ratings
    )
    win_probability = None if chance == UNSOLVED else chance
    if safe := cells_where(playable & (risks == 0)):
        return Advice(
            [RatedMove(cell, 0.0, None, win_probability) for cell in safe], "safe", win_probability
        )

    def move(cell: Cell) -> RatedMove:
        score, win_chance, dead = ratings[cell].tolist()
        win_chance = win_probability if cell == chosen else win_chance
        return RatedMove(cell, float(risks[cell]), score or None, win_chance or None, dead)

    others = {(row, col) for row, col in shortlist.tolist()} | {*cells_where(ratings["score"] > 0)}
    ranked = sorted(map(move, others - {chosen}), key=_from_better_to_worse)
    return Advice([move(chosen), *ranked], cast(Reason, STAGES[stage]), win_probability)


def _opening(position: Position, risks: npt.NDArray[np.float64], first_click: str) -> Advice:
    """Every start from the best down if they can be searched, or else only the usual one."""
    rules = position.rows, position.cols, known_total(position), first_click
    usual = usual_start(*rules)
    risk = float(risks[usual]) if first_click == "any" else 0.0
    if position.no_guess or not (chances := searched_starts(*rules)):
        return Advice([RatedMove(usual, risk)], "opening", None)
    starts = sorted(chances, key=lambda start: (-chances[start], start != usual, start))
    moves = [RatedMove(start, risk, None, float(chances[start])) for start in starts]
    return Advice(moves, "opening", moves[0].win_probability)


def _from_better_to_worse(move: RatedMove) -> tuple[object, ...]:
    worth = move.win_probability or move.score or 0.0
    return -round(worth, 9), move.dead, round(move.risk, 9), move.cell


@kernel
def _rate(
    solver: Solver,
    view: View,
    cells: npt.NDArray[np.int8],
    mines: int,
    settings: Settings,
    shortlist: npt.NDArray[np.int64],
    ratings: npt.NDArray[np.void],
) -> tuple[Cell, int, float]:
    """Fill the ratings. Returns the guess, the stage that chose it, and the chance to win."""
    logic, ahead, grid = solver.logic, solver.ahead, view.grid
    prove_all(logic, view, cells, mines, MINE_TOTAL)
    if logic.facts.safe.length:
        return cell_at(grid, solve_endgame(solver, settings)), logic.stage, solver.win_chance
    start_stream(solver.stream, 0, 0, FOR_GUESSES)
    chosen = choose_guess(solver, settings)
    if logic.stage in (FIFTY_FIFTY, FOLLOW_UP) and can_probe(logic):
        _rate_candidates(solver, settings, chosen, ratings)
    solver.endgame.budget = settings.endgame_nodes
    if logic.stage == NEAR_ENDGAME:  # first, in case the nodes run out
        ratings[cell_at(grid, chosen)].score = _share_won(solver.endgame, chosen)
    if can_probe(logic):
        start_probing(ahead.probe, logic)
    for index in range(len(shortlist)):
        row, col = shortlist[index, 0], shortlist[index, 1]
        cell, rating = index_of(grid, row, col), ratings[row, col]
        rating.dead = can_probe(logic) and not try_click(ahead.probe, logic, cell)
        if solver.win_chance != UNSOLVED:
            rating.win_chance = _share_won(solver.endgame, cell)
        elif logic.stage == NEAR_ENDGAME and cell != chosen:
            best = ratings[cell_at(grid, chosen)].score  # scores are lower bounds, and so is this
            rating.score = min(_share_won(solver.endgame, cell), best)
    return cell_at(grid, chosen), logic.stage, solver.win_chance


@helper
def _share_won(endgame: Endgame, cell: int) -> float:
    wins = wins_after(endgame, cell)
    return 0.0 if wins == GAVE_UP else wins / endgame.layout_count


@helper
def _rate_candidates(
    solver: Solver, settings: Settings, chosen: int, ratings: npt.NDArray[np.void]
) -> None:
    """Score those that the strategy passed over too, for a person to compare.

    The network was not trained on such guesses, so a score above the best is not believed.
    """
    candidates, grid = solver.ahead.candidates, solver.logic.facts.grid
    best = deepened(solver.tree.rivals, candidate_at(candidates, chosen).score)
    prepare_scoring(solver.ahead, solver.logic, settings)
    for index in range(candidates.count):
        candidate = candidates.entries[index]
        score_candidate(solver.ahead, solver.logic, settings, candidate, 0.0)
        score = deepened(solver.tree.rivals, candidate.score)
        if score < best + ROUNDING:
            ratings[cell_at(grid, candidate.cell)].score = score


def choice_in(
    cells: npt.NDArray[np.int8], mines: int, strategy: Strategy, random_state: RandomState
) -> Choice:
    """For the believed cells of a position that is possible, and not yet won."""
    build_strategy(strategy.settings)
    chosen = np.zeros(cells.shape, np.bool_)
    records = as_array(solver_with(strategy.weights)), as_array(scratch(View))
    is_guess, drawn = _choose(*records, cells, mines, strategy.settings, random_state, chosen)
    return Choice(cells_where(chosen), is_guess, random_state._replace(drawn=drawn))


@kernel
def _choose(
    solver_array: AsArray,
    view_array: AsArray,
    cells: npt.NDArray[np.int8],
    mines: int,
    settings: Settings,
    random_state: RandomState,
    chosen: Mask,
) -> tuple[bool, int]:
    solver, view = solver_array[0], view_array[0]
    prove_all(solver.logic, view, cells, mines, MINE_TOTAL if settings.counting else ONE_NUMBER)
    if _mark_safe_cells(solver.logic, view, chosen):
        return False, random_state.drawn
    start_stream(solver.stream, random_state.seed, random_state.game, FOR_GUESSES)
    solver.stream.drawn = random_state.drawn
    chosen[cell_at(view.grid, choose_guess(solver, settings))] = True
    return True, solver.stream.drawn


@helper
def _mark_safe_cells(logic: Logic, view: View, chosen: Mask) -> bool:
    """Says whether there are any."""
    found = False
    for row in range(view.grid.rows):
        for col in range(view.grid.cols):
            cell = index_of(view.grid, row, col)
            if view.shown[cell] == HIDDEN and logic.facts.state[cell] == CLEAR:
                chosen[row, col] = found = True
    return found
