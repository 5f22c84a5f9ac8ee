import numpy as np
import pytest

from mstools import Position, Rules, analyze
from mstools.compiled.records import layout, scratch
from mstools.engine.grid import cell_at
from mstools.solver.deep.tree import Tree
from mstools.solver.features import FEATURES, NODE_FEATURES
from mstools.solver.guessing import Solver, solver_with
from mstools.solver.lookahead.scoring import Lookahead
from mstools.solver.weights import shipped_weights
from tests import oracle
from tests.solver.stalls import first_stall, grown, stalls


@pytest.mark.slow
def test_each_node_is_as_likely_as_the_layouts_that_lead_to_it():
    depths = []
    for position in stalls(Rules(4, 5, 4), 150, most_hidden=17):
        _, nodes = grown(position)
        grid, leading = scratch(Solver).logic.facts.grid, {-1: oracle.layouts(position)}
        for index, node in enumerate(nodes):
            cell = cell_at(grid, node["cell"])
            leading[index] = [
                mines
                for mines in leading[node["parent"]]
                if cell not in mines and len(oracle.around(cell) & mines) == node["number"]
            ]
            assert node["chance"] == pytest.approx(len(leading[index]) / len(leading[-1]))
        depths.extend(nodes["depth"])
    assert depths.count(3) > 100


def test_the_scores_are_those_of_the_weights_in_the_file():
    tree, nodes = grown(Position.from_text("6 9 12\n1.......1" + "\n........." * 5))
    judged = nodes[nodes["is_followed"] | (nodes["depth"] == 0)]
    values = judged["features"]
    for weights in shipped_weights().networks["tree"]:
        summed = values @ weights[:-1] + weights[-1]
        values = np.maximum(summed, 0)
    corrections = judged["chance"] * judged["value"] * np.expm1(summed[:, 0])
    leader = np.asarray(tree.rivals.entries)["score"][: tree.rivals.count].argmax()
    rival = tree.rivals.entries[leader]
    assert nodes["depth"].max() >= 3
    assert rival.score - rival.first_score == pytest.approx(
        corrections[judged["rival"] == leader].sum(), abs=1e-5
    )


def test_each_network_has_weights_for_all_that_it_is_told():
    solver = solver_with(None)
    assert solver.ahead.network.first.input_count == FEATURES
    assert solver.tree.network.first.input_count == NODE_FEATURES


def test_the_lanes_lie_on_cache_lines():
    solver, tree = layout(Solver).fields, layout(Tree).fields
    ahead = layout(Lookahead).fields
    places = (
        solver["ahead"],
        solver["tree"],
        tree["network"],
        ahead["score_terms"],
        ahead["network"],
    )
    assert [offset % 32 for _, offset in places] == [0] * 5


def test_the_move_has_the_highest_score_shown_and_is_not_always_the_look_aheads():
    changed = 0
    for game in range(80):
        position = first_stall(Rules.preset("expert", "zero"), game).position
        analysis = analyze(position, "deep")
        if analysis.reason == "follow-up":
            best, *others = analysis.moves
            assert all(best.score > (move.score or 0) - 1e-8 for move in others)
            changed += best.cell != analyze(position, "deep,rivals=0").best_move
    assert changed > 3
