"""Crops, unknown totals and unread numbers."""

import json
import pickle
from itertools import product

import numpy as np
import pytest

from mstools import (
    ImpossiblePositionError,
    InputError,
    Position,
    Rules,
    analyze,
    generate,
    read_position,
)
from tests import oracle
from tests.analysis.proofs.test_search import stalls

EDGES = ["top", "bottom", "left", "right"]


def window(position, random, most_rows, most_cols):
    """A crop of a position, and the slices that cut it."""
    rows, cols = random.integers(1, most_rows + 1), random.integers(1, most_cols + 1)
    top, left = random.integers(position.rows - rows + 1), random.integers(position.cols - cols + 1)
    cut = top > 0, top + rows < position.rows, left > 0, left + cols < position.cols
    place = np.s_[top : top + rows, left : left + cols]
    edges = [edge for edge, is_cut in zip(EDGES, cut, strict=True) if is_cut]
    return Position(position.cells[place], None, edges), place


def unknown_cells(crop):
    rows = range(-("top" in crop.cropped), crop.rows + ("bottom" in crop.cropped))
    cols = range(-("left" in crop.cropped), crop.cols + ("right" in crop.cropped))
    opened = {cell for cell, shown in np.ndenumerate(crop.cells) if shown <= 8}
    return sorted(set(product(rows, cols)) - opened)


def brute_force(crop, density):
    cells = unknown_cells(crop)
    ways = np.arange(2 ** len(cells))[:, None] >> np.arange(len(cells)) & 1
    for number, shown in np.ndenumerate(crop.cells):
        if shown <= 8 and number not in crop.unread:
            near = [cell in oracle.around(number) for cell in cells]
            ways = ways[ways[:, near].sum(axis=1) == shown]
    if crop.mines is not None:
        ways = ways[ways.sum(axis=1) == crop.mines]
    weights = (density / (1 - density)) ** ways.sum(axis=1)
    return {
        cell: weights[mined == 1].sum() / weights.sum()
        for cell, mined in zip(cells, ways.T, strict=True)
    }


def check_against_brute_force(position, density):
    analysis, truth = analyze(position, density=density), brute_force(position, density or 0.5)
    for cell in position.hidden:
        assert analysis.probabilities[cell] == pytest.approx(truth[cell], abs=1e-12)
    certain = {cell: bool(chance) for cell, chance in truth.items() if chance in (0, 1)}
    assert {c: proof.is_mine for proof in analysis.proofs() for c in proof.cells} == certain
    assert set(analysis.safe + analysis.mines) == certain.keys() & set(position.hidden)
    if playable := [truth[cell] for cell in position.hidden if truth[cell] < 1]:
        assert truth[analysis.best_move] == pytest.approx(min(playable))


@pytest.mark.slow
def test_small_crops_match_brute_force():
    random, tried = np.random.default_rng(0), 0
    while tried < 300:
        mined = random.random((4, 6)) < 0.3
        opened = np.argwhere(~mined & (random.random(mined.shape) < 0.7)).tolist()
        crop, _ = window(oracle.position_on(mined, map(tuple, opened)), random, 4, 5)
        if len(unknown_cells(crop)) <= 14:
            check_against_brute_force(crop, random.uniform(0.02, 0.9))
            tried += 1


def test_unread_numbers_are_open_but_say_nothing():
    random = np.random.default_rng(1)
    for has_total in [True, False] * 50:
        mined = random.random((3, 5)) < 0.3
        opened = [tuple(cell) for cell in random.permutation(np.argwhere(~mined)).tolist()[:6]]
        cells = oracle.position_on(mined, opened).cells.copy()
        cells[opened[0]] = random.integers(9)
        total, density = (int(mined.sum()), None) if has_total else (None, 0.3)
        check_against_brute_force(Position(cells, total, unread=opened[:2]), density)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_nothing_false_is_certain_in_windows_of_real_games(seed):
    random, certain = np.random.default_rng(seed), 0
    mined = generate(Rules.preset("expert"), seed=seed).mined
    for position in stalls(seed):
        for _ in range(8):
            crop, place = window(position, random, 9, 12)
            analysis, (top, left) = analyze(crop), (place[0].start, place[1].start)
            assert all(mined[place][cell] for cell in analysis.mines)
            assert not any(mined[place][cell] for cell in analysis.safe)
            assert analysis.best_move in [None, *crop.hidden]
            assert analysis.easiest_safe in (analysis.safe or [None])
            for proof in analysis.proofs():
                assert not proof.needs_total
                assert all(mined[top + r, left + c] == proof.is_mine for r, c in proof.cells)
            certain += len(analysis.safe + analysis.mines)
    assert certain > 200


def test_a_tangled_position_without_a_total_is_estimated():
    random = np.random.default_rng(0)
    mined = random.random((60, 60)) < 0.3
    mined[::2, ::2], opened = False, product(range(0, 60, 2), repeat=2)
    analysis = analyze(oracle.position_on(mined, opened), density=0.3)
    assert not analysis.exact
    assert not any(mined[cell] for cell in analysis.safe)
    for row, col in product(range(2, 58, 2), repeat=2):
        near = np.s_[row - 1 : row + 2, col - 1 : col + 2]
        assert analysis.probabilities[near].sum() == pytest.approx(mined[near].sum(), abs=0.1)


def test_a_cut_edge_takes_away_what_a_wall_would_prove():
    position = Position.from_text("3 5 2\n.....\n11211\n00000")
    assert analyze(position, cropped="top").safe == [(0, 0), (0, 2), (0, 4)]
    assert analyze(Position.from_text("2 3 1\n...\n11."), density=0.2).safe == [(0, 2), (1, 2)]
    assert analyze(Position.from_text("2 3 1\n...\n11."), cropped="left").safe == []


def test_a_clash_suggests_a_crop_only_if_that_would_help():
    with pytest.raises(ImpossiblePositionError, match=r"beyond the top: .* `cropped`"):
        analyze(Position.from_text("2 3 2\n.3.\n1.1"))
    with pytest.raises(ImpossiblePositionError) as clash:
        analyze(Position.from_text("3 3 1\n000\n03.\n000"))
    assert "--cropped" not in str(clash.value)


def test_the_counter_gives_the_total_with_the_flags():
    position = Position.from_text("F1...", "unknown")
    assert analyze(position, mines_left=1).position.mines == 2
    assert analyze(position, mines_left=0).safe == [(0, 3), (0, 4)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cropped": "lfet"}, "did you mean 'left'"),
        ({"cropped": True}, "must name edges"),
        ({"density": 20}, "between 0 and 1"),
        ({"density": 10**400}, "between 0 and 1"),
        ({"density": float("nan")}, "between 0 and 1"),
        ({"density": 0.2, "mines_left": 1}, "not both"),
        ({"mines_left": -1}, "at least 0"),
        ({"mines_left": 3}, "the mines left must be at most 2"),
        ({"cropped": "all", "strategy": "basic"}, "needs a whole board"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        analyze(Position.from_text("1 3 1\n1.."), **options)


@pytest.mark.parametrize(
    ("position", "header"),
    [
        (Position([[1, 9], [2, 9]], None, "top,left", [(1, 0)]), "2 2 cropped top,left unread 1,0"),
        (Position([[1, 9], [2, 9]], 1, (), [(1, 0), (0, 0)]), "2 2 1 unread 0,0 1,0"),
        (Position([[1, 0], [1, 1]], None, "left"), "2 2 cropped left"),
        (Position(np.full((5, 7), 9), None, "all"), "5 7 cropped top,bottom,left,right"),
    ],
)
def test_the_text_keeps_cut_edges_and_unread_cells(run, position, header):
    text = position.to_text()
    assert text.splitlines()[0] == header
    assert Position.from_text(text) == position == eval(repr(position))
    assert run("convert", "-", input=text).stdout == text


def test_options_override_the_edges_in_a_header(run):
    text = "1 3 cropped top\n1..\n"
    assert "cropped at the top" in run("analyze", "--mines", 99, input=text).stdout
    assert "cropped at the left" in run("analyze", "--cropped", "left", input=text).stdout
    assert "2 mines in all" in run("analyze", "--cropped", "none", "--mines", 2, input=text).stdout


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ("cropped tpo", "unknown edge 'tpo'"),
        ("cropped", "unknown edge ''"),
        ("1 unread 0;0", "ROW,COL"),
        ("1 unread 0,1", "must be open"),
        ("1 unread 5,5", r"\(5, 5\)"),
    ],
)
def test_a_slip_in_a_header_is_refused(notes, message):
    with pytest.raises(InputError, match=f"line 1.*{message}"):
        Position.from_text(f"1 3 {notes}\n1..")


def test_a_crop_survives_pickle_and_repr():
    crop = Position([[1, 9], [2, 9]], 99, "Left, top", [(1, 0)])
    assert (crop.mines, crop.cropped) == (None, ("top", "left"))
    assert eval(repr(crop)) == crop != Position(crop.cells, None)
    analysis = analyze(crop, density=0.1)
    assert pickle.loads(pickle.dumps(analysis)).to_dict() == analysis.to_dict()


@pytest.mark.parametrize("header", ["", "2 3\n", "2 3 99\n"])
def test_the_command_reads_a_crop_and_states_its_density(run, header):
    text = f"{header}.3.\n1.1\n"
    assert "density of 20.6% (expert's)" in run("analyze", "--cropped", "top", input=text).stdout
    options = "--cropped", "all", "--density", "0.1", "--json"
    found = json.loads(run("analyze", *options, input=text).stdout)
    assert (found["cells"], found["cropped"], found["density"]) == ([".3.", "1.1"], EDGES, 0.1)
    assert found["win_probability"] is None


@pytest.mark.parametrize("header", ["", "2 4 3\n", "2 4 cropped left\n"])
def test_the_reader_takes_the_cut_edges_whatever_the_file_says(tmp_path, header):
    (tmp_path / "crop.txt").write_text(f"{header}4.2.\n.21.\n")
    crop = read_position(tmp_path / "crop.txt", cropped="top")
    assert (crop.cropped, crop.mines) == (("top",), None)


def test_a_total_that_does_not_apply_leaves_a_crop_its_own_density(run):
    text = "2 3 cropped right density 0.4\n...\n1.."
    own, with_total = (run("analyze", "--json", *more, input=text) for more in ([], ["--mines", 5]))
    assert json.loads(with_total.stdout)["probabilities"] == json.loads(own.stdout)["probabilities"]
