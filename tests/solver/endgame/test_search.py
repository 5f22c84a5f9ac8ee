import json

import pytest
from hypothesis import assume, given, settings

from mstools import Position, Rules, analyze
from tests import oracle
from tests.solver.stalls import stalls


@pytest.mark.slow
@settings(max_examples=300)
@given(oracle.positions(most_hidden=9))
def test_the_search_agrees_with_plain_recursion(position):
    assume(position.mines < len(position.hidden))
    wins, layouts = oracle.wins_by_move(position), len(oracle.layouts(position))
    analysis = analyze(position)
    assert analysis.win_probability == max(wins.values()) / layouts
    assert wins[analysis.best_move] == max(wins.values())
    assert all(move.win_probability == wins[move.cell] / layouts for move in analysis.moves)


def test_the_narrow_search_comes_near_perfect_play_and_never_promises_more():
    found = possible = 0
    for position in stalls(Rules(4, 4, 4), 80, most_hidden=12):
        analysis = analyze(position, "lookahead,endgame_layouts=0,isolated=off")
        if analysis.reason == "near-endgame":
            wins, layouts = oracle.wins_by_move(position), len(oracle.layouts(position))
            assert analysis.win_probability is None
            best, *others = analysis.moves
            assert all(round(move.score * layouts) <= wins[move.cell] for move in [best, *others])
            assert all(move.score <= best.score for move in others)
            found += analysis.moves[0].score
            possible += max(wins.values()) / layouts
    assert found > 0.99 * possible > 10


def test_reference_endgames(shared_data):
    for case in map(json.loads, (shared_data / "endgames.jsonl").read_text().splitlines()):
        analysis = analyze(Position.from_text(case["position"]))
        assert analysis.win_probability == case["wins"] / case["layouts"]
        assert list(analysis.best_move) in case["best_moves"]


def test_a_search_that_runs_out_of_nodes_claims_nothing():
    position = Position.from_text("4 4 3\n1...\n....\n....\n....")
    assert analyze(position).win_probability is not None
    assert analyze(position, "lookahead,endgame_nodes=10").win_probability is None


def test_the_near_endgame_among_rivals_scores_mirror_images_alike():
    analysis = analyze(Position.from_text("6 6 3\n1....." + "\n......" * 5))
    scores = {move.cell: move.score for move in analysis.moves}
    assert analysis.reason == "near-endgame"
    assert scores[0, 5] == pytest.approx(scores[5, 0], abs=0.002)  # ties fall otherwise
    assert analysis.moves[0].score == max(filter(None, scores.values()))
