import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from mstools import Board, Game, InputError

AROUND = np.ones((3, 3), int)
grids = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=8))


def game_on(*rows):
    return Game(Board([[symbol == "*" for symbol in row] for row in rows]))


def picture(game):
    return game.position.to_text().split()[3:]


def numbers(mined):
    return ndimage.convolve(mined.astype(int), AROUND, mode="constant")


@pytest.mark.slow
@given(grids, st.data())
def test_a_click_opens_the_group_of_zeros_and_its_border(mined, data):
    cell = tuple(data.draw(st.integers(0, side - 1)) for side in mined.shape)
    mined[cell] = False
    groups, _ = ndimage.label(numbers(mined) == 0, AROUND)
    opened = ndimage.binary_dilation((groups == groups[cell]) & (groups > 0), AROUND)
    opened[cell] = True
    game = Game(Board(mined))
    game.click(*cell)
    assert (game.position.cells == np.where(opened, numbers(mined), game.position.HIDDEN)).all()


@given(grids)
def test_3bv_is_openings_plus_lone_cells(mined):
    zeros = numbers(mined) == 0
    openings = ndimage.label(zeros, AROUND)[1]
    lone_cells = (~mined & ~ndimage.binary_dilation(zeros, AROUND)).sum()
    assert (Board(mined).bbbv, Board(mined).openings) == (openings + lone_cells, openings)


@pytest.mark.parametrize("shape", [(1000, 1000), (1, 1_000_000), (1_000_000, 1)])
def test_one_click_opens_a_million_cells(shape):
    mined = np.zeros(shape, bool)
    mined[-1, -1] = True
    game = Game(Board(mined))
    game.click(0, 0)
    assert (game.status, game.opened) == ("won", 999_999)


def test_a_flag_stops_clicks_and_floods():
    game = game_on(".....*")
    game.flag(0, 2)
    assert not game.click(0, 2)
    game.click(0, 0)
    assert picture(game) == ["00F..."]


def test_flags_neither_win_nor_are_needed_to():
    game = game_on("..*.")
    game.click(0, 0)
    for col in (2, 3, 2, 3):
        game.flag(0, col)
        assert game.status == "playing"
    game.click(0, 3)
    assert game.status == "won"


@pytest.mark.parametrize(
    ("flags", "status"),
    [([], "playing"), ([(0, 0), (2, 2)], "playing"), ([(0, 0)], "won"), ([(2, 2)], "lost")],
)
def test_a_chord_trusts_the_right_number_of_flags(flags, status):
    game = game_on("*..", "...", "...")
    game.click(1, 1)
    for cell in flags:
        game.flag(*cell)
    assert game.chord(1, 1) == (status != "playing")
    assert game.status == status


def test_a_lost_game_is_frozen():
    game = game_on("*..")
    game.click(0, 0)
    assert game.exploded == (0, 0)
    assert not game.click(0, 2)
    assert not game.flag(0, 2)


@pytest.mark.slow
@given(grids, st.data())
def test_undo_retraces_every_move(mined, data):
    game, before = Game(Board(mined)), []
    cells = [st.integers(0, side - 1) for side in mined.shape]
    moves = st.tuples(st.sampled_from([game.click, game.flag, game.chord]), *cells)
    for move, row, col in data.draw(st.lists(moves)):
        state = game.position, game.status
        if move(row, col):
            before.append(state)
    game = pickle.loads(pickle.dumps(game))
    for state in reversed(before):
        assert game.undo()
        assert (game.position, game.status) == state
    assert not game.undo()


def test_negative_cells_do_not_wrap_around():
    with pytest.raises(InputError, match="off the board"):
        game_on("..*").click(0, -1)


def test_only_the_moves_that_stand_are_kept():
    game = game_on("*..", "...", "..*")
    for move, cell in [(game.click, (0, 1)), (game.chord, (0, 1)), (game.flag, (0, 0))] * 2:
        move(*cell)
    game.undo()
    assert game.moves == [("click", (0, 1)), ("flag", (0, 0)), ("chord", (0, 1))]
