"""The games of `play` as replays."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mstools
from mstools import Board, Rules
from mstools.model.game import Move
from mstools.play.match import Match
from mstools.play.saves import as_saved
from mstools.play.setup import Setup
from mstools.review.judging import Review, review_replay
from mstools.review.replay import replay_of
from tests import oracle

RULES = Rules(4, 4, 3)


def sloppy_game(seed):
    """A match of random moves, and the position before each that opened something."""
    random, board = np.random.default_rng(seed), mstools.generate(RULES, seed)
    opening = board.start if seed % 2 else None
    match = Match(Setup(RULES, board=Board(board.mined), opening=opening))
    positions = [match.position] if opening else []
    match.lay(match.setup.board)
    for _ in range(random.integers(1, 150)):
        kind, cell = random.choice(["click", "flag", "chord"]), tuple(random.integers(4, size=2))
        if kind == "click" and board.mined[cell] and random.random() < 0.8:
            continue
        before = match.position
        if match.play(Move(str(kind), cell)) and kind != "flag":
            positions.append(before)
    return match, positions


def risk_by_brute_force(position, cell):
    around = [other for other in oracle.around(cell) if other in position.hidden]
    opened = {cell} if cell in position.hidden else set(around) - set(position.flags)
    return np.mean([bool(opened & mines) for mines in oracle.layouts(position)])


@pytest.mark.slow
@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_a_replay_shows_what_the_player_saw_and_misses_no_guess(seed):
    match, positions = sloppy_game(seed)
    review = Review(replay_of(as_saved(match)))
    assert [turn.move.position for turn in review.turns] == positions
    assert review.result == match.status.replace("playing", "unfinished")
    later = review.turns[1:]
    truth = [risk_by_brute_force(turn.move.position, turn.move.cell) for turn in later]
    assert [turn.risk for turn in later] == pytest.approx(truth)
    assert review.guesses == [turn for turn, risk in zip(later, truth, strict=True) if risk]


def test_the_prefilter_drops_no_guess_of_a_real_replay(shared_data):
    for path in (shared_data / "files").glob("*.avf"):
        review = review_replay(path)
        assert review.guesses == [turn for turn in review.turns if turn.risk]
