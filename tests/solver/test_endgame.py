import csv
import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings

from mstools import Position, Rules, analyze
from mstools.simulation.chunks import Chunk, play_chunk
from mstools.solver.strategies import Strategy
from tests import oracle

UNLIMITED = "lookahead,endgame_layouts=65536,endgame_nodes=1000000000"


@settings(max_examples=300)
@given(oracle.positions(most_hidden=9))
def test_the_search_agrees_with_plain_recursion(position):
    assume(position.mines < len(position.hidden))
    wins, layouts = oracle.wins_by_move(position), len(oracle.layouts(position))
    analysis = analyze(position)
    assert analysis.win_probability == max(wins.values()) / layouts
    assert wins[analysis.best_move] == max(wins.values())


def test_reference_endgames(shared_data):
    for case in map(json.loads, (shared_data / "endgames.jsonl").read_text().splitlines()):
        analysis = analyze(Position.from_text(case["position"]))
        assert analysis.win_probability == case["wins"] / case["layouts"]
        assert list(analysis.best_move) in case["best_moves"]


def wins_on_every_layout(rules, strategy):
    layouts = list(combinations(range(1, rules.rows * rules.cols), rules.mines))
    boards = np.zeros((len(layouts), rules.rows * rules.cols), bool)
    np.put_along_axis(boards, np.array(layouts), True, axis=1)
    chunk = Chunk(range(len(layouts)), rules, boards.reshape(-1, rules.rows, rules.cols))
    return play_chunk((Strategy.parse(strategy),), 1, chunk).results["won"].sum(), len(layouts)


def test_small_boards_are_played_perfectly(shared_data):
    for row in csv.DictReader((shared_data / "small-boards.csv").read_text().splitlines()):
        rows, cols, mines, wins, layouts = map(int, row.values())
        assert wins_on_every_layout(Rules(rows, cols, mines), UNLIMITED) == (wins, layouts)


@pytest.mark.parametrize("size", [(3, 3, 2), (2, 5, 3), (3, 4, 3)])
def test_whole_games_win_as_many_layouts_as_plain_recursion(size):
    untouched = Position(np.full(size[:2], Position.HIDDEN), size[2])
    wins, _ = wins_on_every_layout(Rules(*size), "lookahead")
    assert wins == oracle.wins_by_move(untouched)[0, 0]


def test_a_search_that_runs_out_of_nodes_claims_nothing():
    position = Position.from_text("4 4 3\n1...\n....\n....\n....")
    assert analyze(position).win_probability is not None
    assert analyze(position, "lookahead,endgame_nodes=10").win_probability is None
