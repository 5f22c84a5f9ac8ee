"""Training examples: positions met in self-play, with the values of their rival guesses.

A value is the network's score plus the mean TD errors of playouts, as `mstools.playouts.playing`
explains. Each file of examples is played from its own seed.
"""

import math
import threading
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from mstools.autoplay import play_on
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, allocate, array, layout, scratch
from mstools.engine.kernels import store_view
from mstools.engine.minefield import MINED, Minefield
from mstools.engine.moves import click, cover
from mstools.engine.placement import Deal, deal_game
from mstools.engine.random import FOR_GUESSES, draw_below, start_stream
from mstools.engine.view import View
from mstools.playouts.playing import (
    RIVALS,
    SCORING_SETTINGS,
    TURNS,
    Playouts,
    evaluate_guess,
    play_batch,
    was_scored,
)
from mstools.rules import Rules
from mstools.solver.endgame.search import GAVE_UP, wins_after
from mstools.solver.guessing import Solver, choose_guess, search_board, solver_with
from mstools.solver.logic.facts import forget
from mstools.solver.logic.prove import MINE_TOTAL, STALLED
from mstools.solver.logic.sampling import BATCH, draw_fraction
from mstools.solver.lookahead.rivals import choose_rivals
from mstools.solver.lookahead.scoring import prepare_scoring
from mstools.solver.strategies import MAX_RIVALS, Settings
from mstools.solver.weights import Weights
from mstools.storage.files import atomic_write

EXAMPLES_A_FILE = 2000
# NumPy parses a header with `ast`, which is not safe on threads in Python 3.11.7.
_LOADING = threading.Lock()
_FIRST_SEED = 1_000_000  # far from the seeds that results are reported on

_BATCHES = 4  # of playouts, for each rival
_FEWEST_LAYOUTS = 500  # below this no strategy asks a network
_ANY_GAP = 1.0
_LATE_UNKNOWN = 120  # with so few cells left, positions seldom repeat
_MOST_GAMES = 1000  # for each example, in case a board seldom needs a guess

_PLAYING_OUT = Settings(
    endgame_layouts=150,
    narrow_layouts=0,
    reach=0.985,
    margin=0.93,
    outside_margin=0.965,
    blur=0.045,
)
_SEARCHING = Settings(endgame_layouts=3000, endgame_nodes=1_000_000)


class Example(Record):
    kept: float  # the share of such positions that become examples
    rival_count: int
    cells: Array[int] = array(np.int64, RIVALS)
    scores: Array[float] = array(np.float64, RIVALS)
    td_errors: Array[float] = array(np.float32, RIVALS, TURNS)


class Examples(NamedTuple):
    examples: npt.NDArray[np.void]
    positions: npt.NDArray[np.int8]
    mines: int
    games: int  # that were played to find them


def rules_of(seed: int) -> Rules:
    """Mostly expert, with enough other boards that a network does not learn just one."""
    random = np.random.default_rng(seed)
    draw, first_click = random.random(), str(random.choice(["safe", "zero"]))
    if draw < 0.85:
        return Rules.preset("expert", "safe" if draw < 0.6 else "zero")
    if draw < 0.91:
        preset = random.choice(["intermediate", "intermediate", "beginner", "beginner8"])
        return Rules.preset(str(preset), first_click)
    rows, cols = int(random.integers(9, 27)), int(random.integers(9, 33))
    return Rules(rows, cols, round(rows * cols * random.uniform(0.15, 0.255)), first_click)


def play_examples(rules: Rules, seed: int, count: int, weights: Weights) -> Examples:
    examples = np.zeros(count, layout(Example))
    positions = np.zeros((count, rules.rows, rules.cols), np.int8)
    playouts = allocate(Playouts)  # a new one, since it caches guesses made with other weights
    records = scratch(Minefield), scratch(View), solver_with(weights), playouts
    count, games = collect(*records, Deal.of(rules), seed, examples, positions)
    return Examples(examples[:count], positions[:count], rules.mines, games)


def example_file(folder: Path, weights: Weights, number: int) -> Examples:
    """Played with the given weights, unless the folder has the file already."""
    path, seed = folder / f"examples-{number}.npz", _FIRST_SEED + number
    if not path.exists():
        played = play_examples(rules_of(seed), seed, EXAMPLES_A_FILE, weights)
        with atomic_write(path, sync=False) as file:
            np.savez_compressed(file, **played._asdict())
    with _LOADING, np.load(path) as file:
        examples = file["examples"].astype(layout(Example))  # by the fields' order, not their names
        return Examples(examples, file["positions"], int(file["mines"]), int(file["games"]))


@kernel
def collect(
    field: Minefield,
    view: View,
    solver: Solver,
    playouts: Playouts,
    deal: Deal,
    seed: int,
    examples: npt.NDArray[np.void],
    positions: npt.NDArray[np.int8],
) -> tuple[int, int]:
    """Play the seed's games until the arrays are full. Returns the examples and games."""
    count = game = 0
    while count < len(examples) and game < _MOST_GAMES * len(examples):
        cell = deal_game(field, deal, seed, game)
        start_stream(solver.stream, seed, game, FOR_GUESSES)
        cover(field, view)
        forget(solver.logic.facts, view)
        game += 1
        while count < len(examples) and _needs_network_after(field, view, solver, cell):
            cell = choose_guess(solver, SCORING_SETTINGS)
            if was_scored(solver) and _make_example(view, solver, playouts, examples[count]):
                store_view(view, positions[count])
                count += 1
    return count, game


@helper
def _needs_network_after(field: Minefield, view: View, solver: Solver, cell: int) -> bool:
    if field.ground[cell] == MINED:
        return False
    click(field, view, cell)
    is_stalled = play_on(field, view, solver.logic, MINE_TOTAL) == STALLED
    return is_stalled and solver.logic.total.log_layouts > math.log(_FEWEST_LAYOUTS)


@helper
def _make_example(view: View, solver: Solver, playouts: Playouts, example: Example) -> bool:
    example.kept = _share_kept(view.opened, solver.logic.facts.unknown)
    if draw_fraction(solver.stream) >= example.kept:
        return False
    _pick_rivals(solver, playouts)
    if playouts.rival_count < 2:
        return False
    evaluate_rivals(playouts, view, solver, _BATCHES)
    example.rival_count = playouts.rival_count
    for rival in range(playouts.rival_count):
        example.cells[rival] = playouts.rivals[rival].cell
        example.scores[rival] = playouts.rivals[rival].score
        for turn in range(TURNS):
            example.td_errors[rival, turn] = playouts.td_errors[rival, turn]
    return True


@helper
def _share_kept(opened: int, unknown: int) -> float:
    """Early positions often repeat, so only some are kept."""
    if opened >= 40 or unknown <= _LATE_UNKNOWN:
        return 1.0
    return 0.35 if opened >= 4 else 0.05


@helper
def _pick_rivals(solver: Solver, playouts: Playouts) -> None:
    """The best few, and one more at random, so that a network also sees poor guesses."""
    rivals = solver.tree.rivals
    choose_rivals(rivals, solver.ahead.candidates, MAX_RIVALS, _ANY_GAP)
    playouts.rival_count = min(rivals.count, RIVALS)
    for place in range(playouts.rival_count):
        skipped = draw_below(solver.stream, rivals.count - place) if place == RIVALS - 1 else 0
        playouts.rivals[place].cell = rivals.entries[place + skipped].cell


@kernel
def evaluate_rivals(playouts: Playouts, view: View, solver: Solver, batches: int) -> None:
    """Fill in the mean `td_errors` of the rivals, whose cells are given, in a stalled position."""
    prepare_scoring(solver.ahead, solver.logic, SCORING_SETTINGS)
    for index in range(playouts.rival_count):
        evaluate_guess(playouts.rivals[index], solver, playouts.rivals[index].cell)
    if _search_rivals(playouts, solver):
        return
    _clear_td_errors(playouts)
    for _ in range(batches):
        play_batch(playouts, view, solver, _PLAYING_OUT)
    for rival in range(playouts.rival_count):
        for turn in range(TURNS):
            playouts.td_errors[rival, turn] /= batches * BATCH


@helper
def _clear_td_errors(playouts: Playouts) -> None:
    for rival in range(playouts.rival_count):
        for turn in range(TURNS):
            playouts.td_errors[rival, turn] = 0.0


@helper
def _search_rivals(playouts: Playouts, solver: Solver) -> bool:
    """With few layouts the exact values are cheaper than playouts, and stand in for them."""
    if search_board(solver, _SEARCHING) == GAVE_UP:
        return False
    _clear_td_errors(playouts)
    for index in range(playouts.rival_count):
        rival, endgame = playouts.rivals[index], solver.endgame
        playouts.td_errors[index, 0] = (
            wins_after(endgame, rival.cell) / endgame.layout_count - rival.score
        )
    return solver.endgame.budget >= 0
