"""A script that takes every kernel over odd boards. `test_bounds.py` runs it with checks on."""

import pkgutil
import random
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from importlib.util import find_spec
from itertools import compress, product
from pathlib import Path
from unittest.mock import patch

import gymnasium
import numpy as np
import pytest

import mstools
from mstools import Game, ImpossiblePositionError, MstoolsError, Position, Rules
from mstools.clicks.api import can_clear_in
from mstools.compiled.jit import KERNELS
from mstools.compiled.records import allocate, as_array
from mstools.custom.loading import parse_strategies, parse_strategy
from mstools.custom.strategy import Conduct
from mstools.engine.kernels import GameState, deal_boards, make_move
from mstools.engine.minefield import Minefield
from mstools.engine.placement import Deal
from mstools.engine.view import CLICK
from mstools.formats.codecs.saved_game import SavedGame
from mstools.formats.paper import printed_cells
from mstools.model.cells import EDGES, cells_where, neighbour_counts
from mstools.review.judging import Review
from mstools.review.replay import replay_of
from mstools.rules import FIRST_CLICKS, MAX_CELLS
from mstools.simulation.chunks import Chunk, play_chunk
from mstools.simulation.datasets import blocks_of, samples_of
from mstools.solver.strategies import STRATEGIES

SIDE = round(MAX_CELLS**0.5)
SMALL = [(1, 1), (1, 2), (2, 1), (1, 9), (9, 1), (2, 2), (3, 3), (2, 31), (8, 8), (16, 30)]
LARGEST = [(1, MAX_CELLS), (MAX_CELLS, 1), (2, MAX_CELLS // 2), (SIDE, SIDE)]
DENSITIES = (0, 0.05, 0.2, 0.3, 0.5, 0.7, 0.9, 1)

chance = random.Random(0)
done = Counter()


def check_that_the_checks_are_on():
    """The faults are on fields of records. The first is by only three cells, the last below 0."""
    field, game = allocate(Minefield), as_array(allocate(GameState))
    too_long = Deal(1, MAX_CELLS + 1, 0, 0, 0, 0)
    with pytest.raises(IndexError):
        deal_boards(field, too_long, 0, 0, np.empty((1, 1, MAX_CELLS + 1), np.bool_))
    with pytest.raises(IndexError):
        make_move(game, CLICK, 0, 4 * MAX_CELLS)
    with pytest.raises(IndexError):
        make_move(game, CLICK, 0, -2)


def all_rules():
    """From no mines to as many as fit, with the start in the last corner or anywhere."""
    for (rows, cols), rule in product(SMALL + LARGEST, FIRST_CLICKS):
        anywhere = chance.randrange(rows), chance.randrange(cols)
        start = chance.choice([(rows - 1, cols - 1), anywhere])
        room = rows * cols - Rules(rows, cols, 0, rule, start).protected_cells
        for mines in sorted({min(round(density * rows * cols), room) for density in DENSITIES}):
            yield Rules(rows, cols, mines, rule, start)


def any_action(cells):
    return np.random.randint(-1, cells[0].size + 1, len(cells))


def scores_then_a_fault(cells):
    """The last cell first. Soon an illegal move ends a game that might take a million."""
    if np.random.rand() < 0.2:
        return any_action(cells) * cells[0].size
    return np.arange(cells.size, dtype=np.float32).reshape(cells.shape)


def simulate(rules):
    is_small = (rules.rows, rules.cols) in SMALL
    own = [lambda position: random.choice(position.hidden), mstools.batched(any_action, size=7)]
    names = [*STRATEGIES, *own * is_small, mstools.batched(scores_then_a_fault)]
    games = Chunk(range(30 if is_small else 2), rules, with_verdicts=True)
    results = play_chunk(
        tuple(parse_strategies(names, Conduct(illegal_loses=True))), 1, games
    ).results
    assert not results["lost_on_safe_cell"].any(), rules
    done["games"] += results.size
    if is_small:
        play_chunk((parse_strategy("basic"),), 1, Chunk(range(2), rules, with_grades=True))


def label_positions(rules):
    """Every click on a small board; on the largest, the first block of guesses."""
    is_small = (rules.rows, rules.cols) in SMALL
    games = Chunk(range(3 if is_small else 1), rules, with_trajectories=True)
    choose = (lambda position: random.choice(position.hidden)) if is_small else "basic"
    for name in {"basic", choose}:
        block = next(blocks_of(play_chunk((parse_strategy(name),), 1, games), not is_small))
        samples = samples_of(block, 1, not is_small)
        assert not (samples.mined & (samples.probabilities == 0)).any(), rules


def generate(rules):
    for method in "rejection", "repair":
        with suppress(MstoolsError):  # many of these rules allow no such board
            board = mstools.generate(rules, 1, no_guess=True, method=method, effort=5)
            assert mstools.check(board).no_guess, rules
            done["no-guess boards"] += 1
    with suppress(MstoolsError):
        assert mstools.generate(rules, 1, min_3bv=2, effort=5).bbbv >= 2, rules


def play_by_hand(board):
    game = Game(board)
    for move in chance.choices([game.click, game.flag, game.chord], k=20):
        move(chance.randrange(board.rows), chance.randrange(board.cols))
        if game.status == "lost":
            game.undo()
    return game


def count_clicks(game, rules):
    """From the start and from mid-game, by windows, and as a filter of boards."""
    board = game.board
    best = mstools.fewest_clicks(board)
    assert best.clicks <= board.bbbv, rules
    assert (mstools.fewest_clicks(game).clicks == 0) == (game.status == "won"), rules
    with patch("mstools.clicks.api.MAX_WORK", 0):
        assert not best.exact or mstools.fewest_clicks(board).clicks >= best.clicks, rules
    assert can_clear_in(board, board.bbbv)[0], rules
    done["clicks counted"] += 1


def review(game, rules):
    times = [0.0] * len(game.moves)
    saved = SavedGame(rules, False, game.board, None, game.moves, times, 20, 1.0, None, False)
    for guess in Review(replay_of(saved), "safest").guesses:
        assert 0 < guess.risk <= 1, rules
        done["guesses reviewed"] += 1


def step_environments(rules):
    """From the start, and then anywhere. The solver has met the largest boards in `simulate`."""
    is_small = (rules.rows, rules.cols) in SMALL
    labels = {"probabilities": True, "teacher": chance.choice(list(STRATEGIES))} if is_small else {}
    envs = gymnasium.make_vec("mstools.gym:mstools/Minesweeper-v0", 2, **asdict(rules), **labels)
    envs.reset(seed=1)
    for _ in range(10 if is_small else 2):
        cells, *_ = envs.step(
            [rules.rows * rules.cols - 1, chance.randrange(rules.rows * rules.cols)]
        )
        assert cells in envs.observation_space, rules


def scattered(board):
    """Numbers opened at random tangle far more than those of a game."""
    luck = np.random.default_rng(chance.randrange(2**32)).random(board.mined.shape)
    hidden = board.mined | (luck > chance.choice([0, 0.1, 0.3, 0.6, 0.9]))
    return Position(np.where(hidden, Position.HIDDEN, neighbour_counts(board.mined)), board.mines)


def estimate_chances(found):
    """From here, and after any hidden cell: a safe one, a guess or a mine."""
    cells = chance.sample(found.position.hidden, min(2, len(found.position.hidden)))
    for estimate in filter(None, [found.win_estimate, *map(found.win_estimate_after, cells)]):
        assert 0 <= estimate.low <= estimate.chance <= estimate.high <= 1, found.position
        done["moves played out"] += estimate.playouts > 0


def analyze(position, rule):
    strategy = chance.choice(list(STRATEGIES))
    found = mstools.analyze(position, strategy, first_click=rule, playouts=8)
    assert ((found.probabilities >= 0) & (found.probabilities <= 1)).all(), position
    assert found.best_move is None or position.cells[found.best_move] >= Position.HIDDEN, position
    assert (found.best_action is None) == (found.best_move is None), position
    estimate_chances(found)
    done["analyses"] += 1
    done["estimates"] += not found.exact


def analyze_a_crop(board):
    """Any part that leaves room for a line beyond it, with a number unread; and without a total."""
    whole, mined = scattered(board), board.mined
    assert mined[mstools.analyze(whole, density=0.99).probabilities == 1].all(), whole
    (top, bottom), (left, right) = (sorted(chance.sample(range(n + 1), 2)) for n in mined.shape)
    is_cut = top > 0, bottom < board.rows, left > 0, right < board.cols
    cells, mined = whole.cells[top:bottom, left:right], mined[top:bottom, left:right]
    crop = Position(cells, None, compress(EDGES, is_cut), cells_where(cells < Position.HIDDEN)[:1])
    found = mstools.analyze(crop, density=chance.choice([None, 1e-9, 0.5]))
    assert all(mined[cell] for cell in found.mines), crop
    assert not any(mined[cell] for cell in found.safe), crop
    done["crops"] += 1


def label_a_batch(board):
    """The last total is seldom possible."""
    totals = [board.mines, board.mines, chance.choice([0, board.mined.size])]
    cells = [scattered(board).cells for _ in totals]
    risks, status = mstools.probabilities(cells, totals, return_status=True)
    assert "impossible" not in status[:2], board
    assert (risks[:2, board.mined] > 0).all(), board
    done["labelled positions"] += len(totals)


def solve_whole_boards():
    """Narrow and wide, up to the last bit of each word."""
    for size in (1, 1, 0), (3, 4, 5), (1, 65, 2), (8, 8, 3), (9, 9, 79), (8, 16, 2):
        found = mstools.optimum(Rules(*size), strategy="safest")
        assert found.strategy_wins <= found.wins, size


def kernels_never_run():
    for module in pkgutil.walk_packages(mstools.__path__, "mstools."):
        if "@kernel" in Path(find_spec(module.name).origin).read_text():
            import_module(module.name)
    return {kernel.__name__ for kernel in KERNELS if not (kernel.overloads or kernel._address)}


def analyze_with_a_wrong_number(position):
    cells = position.cells.copy()
    cells[chance.randrange(position.rows), chance.randrange(position.cols)] = chance.randrange(9)
    try:
        analyze(Position(cells, position.mines), "any")
    except ImpossiblePositionError:
        done["impossible positions"] += 1


if __name__ == "__main__":
    check_that_the_checks_are_on()
    for rules in all_rules():
        print(rules, flush=True)
        simulate(rules)
        label_positions(rules)
        generate(rules)
        step_environments(rules)
        board = mstools.generate(rules, 1)
        mstools.check(board)
        assert (printed_cells(board)[board.mined] == Position.HIDDEN).all(), rules
        game = play_by_hand(board)
        if rules.first_click == "any":  # the count ignores the rule
            count_clicks(game, rules)
        review(game, rules)
        analyze(game.position, rules.first_click)
        analyze(scattered(board), rules.first_click)
        analyze_with_a_wrong_number(scattered(board))
        analyze_a_crop(board)
        label_a_batch(board)
        done["rules"] += 1
    solve_whole_boards()
    print(dict(done))
    assert len(+done) == 11, "some kind of case was never met"
    assert not kernels_never_run(), kernels_never_run()
