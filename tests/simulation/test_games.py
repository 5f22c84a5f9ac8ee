from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest

from mstools import Board, Game, Rules, analyze, generate
from mstools.compiled.records import layout, scratch
from mstools.engine.minefield import Minefield
from mstools.engine.placement import Deal
from mstools.engine.view import View
from mstools.rules import FIRST_CLICKS
from mstools.simulation.games import Result, play_games
from mstools.simulation.trajectories import Step
from mstools.solver.guessing import solver_with
from mstools.solver.memo import Memo, memo_for
from mstools.solver.strategies import STRATEGIES, Strategy
from tests import oracle

WITHOUT_ENDGAME = [
    "lookahead,endgame_layouts=0",
    "lookahead,endgame_layouts=0,narrow_layouts=0",
    "deep,endgame_layouts=0,narrow_layouts=0",
]


def play(rules, strategy, n=None, boards=None, game=None):
    results = np.zeros(n or len(boards), layout(Result))
    results["game"] = np.arange(len(results)) if game is None else game
    boards = np.empty((0, 0, 0), bool) if boards is None else boards
    records, player = (
        (scratch(Minefield), scratch(View), solver_with(None)),
        Strategy.parse(strategy),
    )
    trajectories = np.zeros((len(results), 0), layout(Step))
    games = Deal.of(rules), boards, 1, results, trajectories
    play_games(*records, memo_for(player), player.settings, *games, True)
    return results


def every_board(rules):
    """Those that leave the first cell free."""
    layouts = np.array(list(combinations(range(1, rules.rows * rules.cols), rules.mines)))
    boards = np.zeros((len(layouts), rules.rows * rules.cols), bool)
    np.put_along_axis(boards, layouts, True, axis=1)
    return boards.reshape(-1, rules.rows, rules.cols)


@pytest.mark.slow
@pytest.mark.parametrize("strategy", [*STRATEGIES, *WITHOUT_ENDGAME])
def test_boards_that_give_the_same_position_get_the_same_move(strategy):
    """The view's log has every cell opened, in order: games may part only at a number."""
    rules, view, next_cells = Rules(4, 4, 3), scratch(View), defaultdict(set)
    for mined in every_board(rules):
        play(rules, strategy, boards=mined[None], game=0)
        cells = np.asarray(view.log)[: view.opened].tolist()
        seen = list(zip(cells, np.asarray(view.shown)[cells].tolist(), strict=True))
        for step, cell in enumerate([*cells, int(view.exploded)]):
            next_cells[tuple(seen[:step])].add(cell)
    assert len(next_cells) > 500
    assert all(len(cells) == 1 for cells in next_cells.values())


@pytest.mark.parametrize("strategy", ["safest", "lookahead", "deep"])
def test_analyze_gives_the_guesses_that_a_simulation_plays(strategy):
    rules = Rules.preset("expert")
    for result in play(rules, strategy, 25):
        game, guesses = Game(generate(rules, 1, result["game"])), 0
        game.click(*rules.start)
        while game.status == "playing":
            analysis = analyze(game.position, strategy)
            guesses += not analysis.safe
            for cell in analysis.safe or [analysis.best_move]:
                game.click(*cell)
        assert (guesses, game.opened) == (result["guesses"], result["opened"])


@pytest.mark.parametrize(
    "strategy", ["safest", "lookahead,endgame_layouts=30", "lookahead", WITHOUT_ENDGAME[-1]]
)
def test_the_adjusted_estimate_is_unbiased(strategy):
    """Over every layout once, the luck must cancel exactly."""
    rules = Rules(4, 5, 4)
    results = play(rules, strategy, boards=every_board(rules))
    assert results["adjusted_win"].sum() == pytest.approx(results["won"].sum(), abs=1e-6)
    assert results["adjusted_win"].var() < results["won"].var()


@pytest.mark.slow
@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("first_click", FIRST_CLICKS)
def test_odd_boards_end_and_never_on_a_cell_called_safe(strategy, first_click):
    for rows, cols in [(1, 1), (1, 2), (1, 40), (40, 1), (2, 2), (2, 25), (3, 3), (7, 9), (20, 20)]:
        room = rows * cols - Rules(rows, cols, 0, first_click).protected_cells
        for density in (0, 0.1, 0.2, 0.3, 0.5, 0.9, 1):
            rules = Rules(rows, cols, round(room * density), first_click)
            results = play(rules, strategy, 20)
            assert not results["lost_on_safe_cell"].any()
            assert ((results["opened"] == rows * cols - rules.mines) == results["won"]).all()


@pytest.mark.parametrize("strategy", ["lookahead", "deep"])
def test_remembered_guesses_change_no_result(strategy):
    rules, keys = Rules.preset("intermediate"), np.asarray(scratch(Memo).keys)
    afresh = []
    for game in range(200):
        keys[:] = 0
        afresh.append(play(rules, strategy, 1, game=game))
    play(rules, "lookahead,learned=off", 200)
    play(rules, strategy, 200)
    assert play(rules, strategy, 200).tolist() == np.concatenate(afresh).tolist()
    assert keys.any()


def test_logic_guesses_only_where_safest_must_and_then_at_random():
    rules = Rules.preset("beginner")
    logic, safest = play(rules, "logic", 500), play(rules, "safest", 500)
    assert ((logic["guesses"] == 0) == (safest["guesses"] == 0)).all()
    boards = np.array([[[0, 1, 0], [0, 0, 0], [0, 0, 1]]] * 300, bool)
    results = play(Rules(3, 3, 2), "logic", boards=boards)
    fatal_at_once = (results["opened"] == 1).mean()
    assert fatal_at_once == pytest.approx(2 / 8, abs=0.07)


def test_no_expert_game_is_lost_on_a_cell_called_safe():
    results = play(Rules.preset("expert"), "safest", 20_000)
    assert not results["lost_on_safe_cell"].any()
    assert results["won"].mean() > 0.38


def test_a_game_without_guesses_is_won():
    results = play(Rules.preset("intermediate", "zero"), "safest", 2000)
    assert results["won"][results["guesses"] == 0].all()
    assert (results["guesses"] == 0).sum() > 1000


@pytest.mark.slow
@pytest.mark.parametrize("size", [(3, 3, 2), (2, 5, 3), (3, 4, 3)])
def test_small_boards_win_as_many_layouts_as_plain_recursion(size):
    rules = Rules(*size)
    untouched = Game(Board(every_board(rules)[0])).position
    wins = play(rules, "lookahead", boards=every_board(rules))["won"].sum()
    assert wins == oracle.wins_by_move(untouched)[0, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "strategy", ["deep", "lookahead,endgame_layouts=65536,endgame_nodes=1000000000"]
)
def test_reference_boards_are_played_perfectly(shared_data, strategy):
    table = np.loadtxt(shared_data / "small-boards.csv", int, delimiter=",", skiprows=1)
    for *size, wins, layouts in table:
        won = play(Rules(*size), strategy, boards=every_board(Rules(*size)))["won"]
        assert (won.sum(), len(won)) == (wins, layouts)
