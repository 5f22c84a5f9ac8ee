"""The efficient player's actions, against every layout that fits."""

import numpy as np
import pytest
from hypothesis import given, settings

from mstools import Board, Game, ImpossiblePositionError, Position, Rules, analyze, generate
from mstools.analysis.efficient import Action, Chord, efficient_action
from mstools.model.cells import EDGES
from tests import oracle


def with_random_flags(position, random):
    flagged = (position.cells == Position.HIDDEN) & (random.random(position.cells.shape) < 0.3)
    cells = np.where(flagged, Position.FLAGGED, position.cells)
    return Position(cells, position.mines, trust_flags=bool(random.integers(2)))


def check(action, position, safe, mines):
    """That an action is sound, if only these cells are known to be safe, and to be mines."""
    flags, hidden = set(position.flags), set(position.hidden)
    if action.chord:
        number, to_flag, opens = action.chord
        closed = oracle.around(number) & hidden
        assert set(opens) == closed & safe == closed - mines
        assert set(to_flag) == closed & mines - flags
        assert len(closed & mines) == position.cells[number]
        assert not flags.intersection(opens)
        assert action[:2] in ([("flag", cell) for cell in to_flag] or [("chord", number)])
    else:
        assert action.kind == ("flag" if action.cell in flags else "click")
        assert action.cell in (safe or hidden - mines)
    assert action.is_certain == bool(safe)


@pytest.mark.slow
@settings(max_examples=400)
@given(oracle.positions(), oracle.generators())
def test_it_takes_no_risk_that_it_need_not_and_trusts_no_flag(position, random):
    risks = oracle.probabilities(position)
    safe, mines = ({cell for cell in position.hidden if risks[cell] == p} for p in (0, 1))
    flagged = with_random_flags(position, random)
    action = efficient_action(flagged)
    if mines == set(position.hidden):
        assert action is None
        return
    check(action, flagged, safe, mines)
    if not safe:
        assert action.cell == analyze(position).best_move


@pytest.mark.parametrize("seed", range(6))
def test_it_finishes_a_game_in_which_a_player_left_wrong_flags(seed):
    random, game = np.random.default_rng(seed), Game(generate(Rules(9, 12, 16, "zero"), seed))
    for cell in random.integers((9, 12), size=(25, 2)).tolist():
        game.flag(*cell)
    chords = 0
    while game.status == "playing":
        position = game.position
        action, analysis = efficient_action(position), analyze(position)
        if len(position.hidden) < position.cells.size:
            check(action, position, set(analysis.safe), set(analysis.mines))
        assert getattr(game, action.kind)(*action.cell)
        assert len(game.moves) < 25 + 3 * 9 * 12
        chords += action.kind == "chord"
    assert game.status == "won" or not action.is_certain


def test_a_chord_is_explained_by_its_flags_and_its_cells():
    game = Game(Board.from_text("3 3 1\n*..\n...\n...\n"))
    game.click(1, 1)
    game.click(0, 1)
    game.click(1, 0)
    opens = [(0, 2), (1, 2), (2, 0), (2, 1), (2, 2)]
    cells = game.position.cells
    dense = Position(np.pad(cells, (0, 3), constant_values=Position.HIDDEN), 12)
    assert efficient_action(dense) == Action("flag", (0, 0), True, Chord((1, 1), [(0, 0)], opens))


@pytest.mark.parametrize("seed", range(30))
def test_in_a_crop_it_touches_only_what_it_can_see(seed):
    random, board = np.random.default_rng(seed), generate(Rules(12, 12, 26), seed)
    opened = [tuple(cell) for cell in np.argwhere(~board.mined) if random.random() < 0.45]
    cells = oracle.position_on(board.mined, opened).cells[2:9, 3:10].copy()
    numbers, closed = (np.argwhere(chosen).tolist() for chosen in (cells < 9, cells >= 9))
    for _ in range(4):
        crop = Position(cells, None, EDGES, numbers[:2], doubtful=closed[:2])
        action, analysis = efficient_action(crop), analyze(crop)
        check(action, crop, set(analysis.safe), set(analysis.mines))
        touched = oracle.around(action.chord.number) if action.chord else {action.cell}
        assert all(0 <= row < 7 and 0 <= col < 7 for row, col in touched)
        assert touched.isdisjoint(crop.doubtful)
        if action.kind != "flag":
            break
        cells[action.cell] = Position.FLAGGED


def test_what_is_safe_only_if_the_total_is_as_assumed_is_not_certain():
    position = Position.from_text("1 4 1\n.1..\n")
    assert efficient_action(position) == Action("click", (0, 3), True)
    assert efficient_action(position.replace(assumed=["total"])) == Action("click", (0, 3), False)


@pytest.mark.parametrize("side", [30, 60])
def test_a_position_too_tangled_to_count_gets_a_sound_action(side):
    mined = generate(Rules(side, side, side * side // 3), seed=1).mined
    lattice = [(row, col) for row in range(0, side, 2) for col in range(0, side, 2)]
    position = oracle.position_on(mined, [cell for cell in lattice if not mined[cell]])
    analysis = analyze(position)
    assert not analysis.exact
    check(efficient_action(position), position, set(analysis.safe), set(analysis.mines))


def test_an_impossible_position_is_refused():
    with pytest.raises(ImpossiblePositionError):
        efficient_action(Position.from_text("1 3 1\n.2.\n"))
