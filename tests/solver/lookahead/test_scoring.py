from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings

from mstools import InputError, Position, Rules, analyze
from mstools.compiled.records import scratch
from mstools.engine.grid import NO_CELL, cell_at
from mstools.solver.features import FEATURES
from mstools.solver.guessing import Solver
from mstools.solver.lookahead.fifty_fifties import CHAIN
from tests import oracle
from tests.solver.stalls import first_stall, stalled_positions, stalls

NO_SEARCH = "lookahead,endgame_layouts=0,narrow_layouts=0"
PLAIN_SCORE = (
    f"{NO_SEARCH},learned=off,influence=0,dead_cells=off,fifty_fifties=off,"
    "margin=0,outside_margin=0,reach=0"
)


def two_click_score(position, fitting, clicked):
    """From its definition. An untouched outside cell stands for many, so it counts twice."""
    opened = {cell for cell, shown in np.ndenumerate(position.cells) if shown <= 8} | {clicked}
    others = [cell for cell in position.hidden if cell != clicked]
    others += [cell for cell in others if not oracle.around(cell) & opened]
    score = 0
    for part in oracle.outcomes(fitting, clicked).values():
        survivors = [sum(cell not in mines for mines in part) for cell in others]
        second, best = sorted([1, 1, *survivors])[-2:]
        score += Fraction(4 * best + second, 5 * len(fitting))
    return score


@pytest.mark.slow
@settings(max_examples=200)
@given(stalled_positions())
def test_two_click_scores_match_brute_force(position):
    fitting, moves = oracle.layouts(position), analyze(position, PLAIN_SCORE).moves
    assume(len(fitting) < 400)  # or an outcome could be rare enough to be skipped
    for move in moves:
        if 8 in oracle.outcomes(fitting, move.cell):  # a probe has no lane for it
            continue
        truth = two_click_score(position, fitting, move.cell)
        # Scores have single precision, and a tie-break adds up to 0.1%.
        assert truth - 1e-6 <= move.score <= truth * 1.001 + 1e-6
        assert move.dead == (len(oracle.outcomes(fitting, move.cell)) == 1)


@settings(max_examples=200)
@given(stalled_positions())
def test_a_dead_cell_is_not_guessed_while_one_is_live(position):
    moves = analyze(position, f"{NO_SEARCH},margin=0").moves
    assert not moves[0].dead or all(move.dead for move in moves)


@pytest.mark.parametrize(
    ("rows", "reason", "cells"),
    [
        ("0001... 1233... 1...3.. 13..... 01.....", "fifty-fifty", [(3, 2), (4, 2)]),
        ("01..... 023.... 13..... ....... 13.....", "isolated", [(3, 0), (3, 1)]),
    ],
)
def test_a_coin_that_must_be_tossed_is_tossed_before_a_safer_guess(rows, reason, cells):
    position = Position.from_text("\n".join(rows.split()), mines=8)
    analysis = analyze(position, "lookahead,narrow_layouts=0")
    assert (analysis.reason, analysis.moves[0].risk) == (reason, pytest.approx(0.5))
    assert analysis.best_move in cells
    assert min(move.risk for move in analysis.moves) < 0.2


def test_every_chain_called_a_coin_toss_is_one():
    """Swapping its sides changes no number that any free cell off the chain could show."""
    checked = 0
    for position in stalls(Rules(4, 5, 6), 300, most_hidden=16):
        if analyze(position, f"{NO_SEARCH},isolated=off").reason != "fifty-fifty":
            continue
        threats, grid = scratch(Solver).ahead.candidates.threats, scratch(Solver).logic.facts.grid
        for shape in np.asarray(threats.shapes)[: threats.count]:
            if shape["kind"] == CHAIN and shape["guard"] == NO_CELL:
                members = shape["members"]["cells"][: shape["members"]["length"]]
                assert_twins(position, {cell_at(grid, cell) for cell in members})
                checked += 1
    assert checked >= 5


def assert_twins(position, chain):
    layouts = [set(mines) for mines in oracle.layouts(position)]
    for mines in layouts:
        assert mines ^ chain in layouts
        for cell in set(position.hidden) - mines - chain:
            assert len(oracle.around(cell) & mines) == len(oracle.around(cell) & (mines ^ chain))


def test_the_network_is_told_every_feature_that_has_a_name():
    features = np.asarray(scratch(Solver).ahead.network.features)["lane"]
    features[:] = np.nan
    assert analyze(Position.from_text("4 9 9\n1.......1" + "\n........." * 3)).reason == "follow-up"
    assert not np.isnan(features[:FEATURES]).all(axis=1).any()


def test_a_turned_position_gets_the_same_score():
    compared = 0
    for game in range(40):
        position = first_stall(Rules.preset("expert", "zero"), game).position
        if analyze(position).reason == "follow-up":
            turned = Position(position.cells.T[::-1], position.mines)
            assert analyze(turned).moves[0].score == pytest.approx(analyze(position).moves[0].score)
            compared += 1
    assert compared > 10


def test_a_promised_zero_moves_to_the_corner_where_the_mines_need_the_room():
    untouched = Position.from_text("3 3 5\n...\n...\n...")
    assert analyze(untouched, first_click="zero").best_move == (0, 0)


def test_a_first_click_rule_that_no_board_can_follow_is_refused():
    untouched = Position.from_text("2 2 3\n..\n..")
    assert analyze(untouched).best_move == (0, 0)
    with pytest.raises(InputError, match="holds at most 0"):
        _ = analyze(untouched, first_click="zero").best_move
