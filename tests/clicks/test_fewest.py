import json
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mstools import Board, Game, InputError, Position, Rules, fewest_clicks, generate
from mstools.clicks import api
from mstools.clicks.api import can_clear_in, fewest_from, fewest_left
from mstools.clicks.zini import zini
from mstools.model.cells import cells_where

EXPERT = Rules.preset("expert")


def play(game, moves):
    for kind, cell in moves:
        assert getattr(game, kind)(*cell), "a move did nothing"
    return game


def checked(start):
    """The answer, once its moves have won a game."""
    best = fewest_clicks(start)
    game = copy(start) if isinstance(start, Game) else Game(start)
    assert play(game, best.moves).status == "won"
    assert best.clicks == len(best.moves)
    return best


def by_search(game):
    """Breadth first over every click, flag, unflag and chord that does not lose."""
    board, shown = game.board, game.position.cells.ravel()
    cells = list(product(range(board.rows), range(board.cols)))

    def bits(chosen):
        return sum(1 << index for index, is_in in enumerate(chosen) if is_in)

    around = [bits(max(abs(r - row), abs(c - col)) == 1 for r, c in cells) for row, col in cells]
    mines, safe = bits(board.mined.ravel()), bits(~board.mined.ravel())
    numbers = [(near & mines).bit_count() for near in around]

    def flood(opened, flags, new):
        while new := new & ~opened & ~flags:
            cell = new.bit_length() - 1
            opened |= 1 << cell
            new |= 0 if numbers[cell] else around[cell]
        return opened

    def successors(opened, flags):
        for cell, near in enumerate(around):
            if not opened >> cell & 1:
                yield opened, flags ^ 1 << cell
                yield flood(opened, flags, 1 << cell), flags
            elif (near & flags).bit_count() == numbers[cell]:
                yield flood(opened, flags, near), flags

    layer = {(bits(shown < Position.HIDDEN), bits(shown == Position.FLAGGED))}
    seen, clicks = set(layer), 0
    while not any(opened == safe for opened, _ in layer):
        layer = {new for old in layer for new in successors(*old) if not new[0] & mines} - seen
        seen |= layer
        clicks += 1
    return clicks


@st.composite
def tiny_games(draw):
    rows, cols = draw(st.sampled_from([(1, 7), (2, 4), (4, 2), (3, 3), (2, 5)]))
    chance = np.random.default_rng(draw(st.integers(0, 2**32)))
    mined = chance.permutation(rows * cols).reshape(rows, cols) < chance.integers(1, 4)
    return meddled(Game(Board(mined)), chance, draw(st.integers(0, 6)))


def meddled(game, chance, moves):
    """Flags go anywhere, so that some stop floods, and some are lifted again after that."""
    for kind in chance.choice(["click", "flag", "flag", "chord"], moves):
        cell = chance.integers(game.board.mined.shape).tolist()
        getattr(game, kind)(*cell)
        if game.status == "lost":
            game.undo()
        if game.position.flags and chance.random() < 0.2:
            game.flag(*game.position.flags[0])
    return game


@settings(max_examples=150)
@given(tiny_games())
def test_tiny_games_match_a_search_over_real_clicks(game):
    best = checked(game)
    assert (best.clicks, best.exact) == (by_search(game), True)


@pytest.mark.parametrize("seed", range(25))
def test_the_best_of_all_next_moves_saves_exactly_one_click(seed):
    """Bellman's equation, on games too large to search."""
    chance = np.random.default_rng(seed)
    board = generate(Rules(7, 8, int(chance.integers(6, 16))), seed)
    game, after = meddled(Game(board), chance, int(chance.integers(25))), []
    for move, row, col in product([game.click, game.flag, game.chord], range(7), range(8)):
        if move(row, col):
            after += [] if game.status == "lost" else [game.position]
            game.undo()
    assert checked(game).clicks == 1 + min(fewest_left(board, after), default=-1)


def test_published_and_shared_optima(shared_data):
    for line in (shared_data / "fewest-clicks.jsonl").read_text().splitlines():
        known = json.loads(line)
        cells = np.arange(known["rows"] * known["cols"]).reshape(known["rows"], -1)
        best = checked(Board(np.isin(cells, known["mines"])))
        assert (best.clicks, best.exact) == (known["clicks"], True)


def test_chords_beat_eight_clicks():
    """Open an edge cell, flag the mine, and chord three times."""
    assert checked(Board.from_text("3 3\n...\n.*.\n...")).clicks == 5


@pytest.mark.parametrize(("mined", "clicks"), [([[1]], 0), ([[0]], 1), ([[1, 1], [1, 0]], 1)])
def test_boards_without_a_choice(mined, clicks):
    assert checked(Board(mined)).clicks == clicks


def test_the_start_cell_does_not_bind():
    assert checked(Board([[0, 0, 1]], start=(0, 1))).moves == [("click", (0, 0))]


def test_a_flood_that_a_flag_stopped_goes_on_by_one_chord():
    game = Game(Board([[0, 0, 0, 0, 0]]))
    play(game, [("flag", (0, 1)), ("flag", (0, 3)), ("click", (0, 2))])
    assert checked(game).moves == [("flag", (0, 1)), ("flag", (0, 3)), ("chord", (0, 2))]
    assert len(game.moves) == 3


@pytest.mark.parametrize("seed", range(30))
def test_a_game_has_the_same_count_when_turned(seed):
    """The candidates, their order and the states all differ then."""
    chance = np.random.default_rng(seed)
    board = generate(Rules(14, 20, int(chance.integers(15, 110))), seed)
    game = meddled(Game(board), chance, int(chance.integers(150)))
    turned = Position(np.rot90(game.position.cells), board.mines)
    best = checked(game)
    assert best.exact
    assert fewest_from(Board(np.rot90(board.mined)), turned).clicks == best.clicks


@pytest.mark.parametrize("seed", range(3))
def test_each_best_move_leaves_one_click_fewer(seed):
    board = generate(EXPERT, seed)
    best, game = checked(board), Game(board)
    positions = [game.position, *(play(game, [move]).position for move in best.moves)]
    assert list(fewest_left(board, positions)) == list(range(best.clicks, -1, -1))
    assert best.clicks <= zini(board)


@pytest.mark.slow
def test_a_board_too_wide_beats_zini_unproved():
    board = generate(Rules(60, 60, 740), 1)
    best = checked(board)
    assert not best.exact
    assert best.clicks < zini(board)
    game = meddled(Game(board), np.random.default_rng(1), 40)
    wrong_flags = sum(not board.mined[cell] for cell in game.position.flags)
    assert wrong_flags
    assert checked(game).clicks < zini(board) + wrong_flags


def test_windows_come_within_a_click_of_the_fewest(monkeypatch):
    boards = [generate(EXPERT, seed) for seed in range(5)]
    fewest = [fewest_clicks(board).clicks for board in boards]
    monkeypatch.setattr(api, "MAX_WORK", 1)
    for board, clicks in zip(boards, fewest, strict=True):
        best = checked(board)
        assert not best.exact
        assert clicks <= best.clicks <= clicks + 1


def test_a_replay_has_counts_only_where_they_are_proved():
    board = generate(Rules(60, 60, 740), 1)
    game = Game(board)
    first = game.position
    for cell in cells_where(~board.mined):
        game.click(*cell)
    last = game.position
    game.undo()
    assert list(fewest_left(board, [last, game.position, first])) == [0, 1]


def test_threads_agree():
    boards = [generate(EXPERT, seed) for seed in range(20)]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(fewest_clicks, boards)) == list(map(fewest_clicks, boards))


@pytest.mark.parametrize("level", ["beginner", "expert"])
def test_the_filter_passes_a_board_at_its_fewest_and_not_below(level):
    for seed in range(40):
        board = generate(Rules.preset(level), seed)
        clicks = fewest_clicks(board).clicks
        limits = clicks - 20, clicks - 1, clicks, clicks + 20
        passed = [can_clear_in(board, limit)[0] for limit in limits]
        assert passed == [False, False, True, True]


def test_a_million_cells_are_refused():
    board = Board(np.zeros((1000, 1000), bool))
    with pytest.raises(InputError, match="up to 65,536 cells, and 1000x1000 has 1,000,000"):
        fewest_clicks(board)
    assert list(fewest_left(board, [Game(board).position])) == []


def test_bad_input_is_named():
    board = Board([[1, 0]])
    with pytest.raises(InputError, match="the game is lost"):
        fewest_clicks(play(Game(board), [("click", (0, 0))]))
    with pytest.raises(InputError, match="a Board or a Game, not Position"):
        fewest_clicks(Game(board).position)
    with pytest.raises(InputError, match=r"does not fit the board at \(0, 1\)"):
        fewest_from(board, Position([[Position.HIDDEN, 2]], 1))
    with pytest.raises(InputError, match="differ in size"):
        next(fewest_left(board, [Position([[0]], 0)]))
