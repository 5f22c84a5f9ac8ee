"""What is only assumed or doubtful makes no cell certain."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given

from mstools import InputError, Position, analyze
from mstools.model.assumptions import Given, settled
from mstools.model.cells import EDGES, cells_where
from mstools.views.heat_map import heat_map
from tests import oracle

# With one mine the last two cells are safe, and with three they are mines.
ROW = "1 4 1 assumed total\n1...\n"


def misleading(random):
    """A part of a board that is taken for a whole one, with a wrong total and misread cells."""
    mined = random.random((7, 8)) < 0.2
    opened = cells_where(~mined & (random.random(mined.shape) < 0.7))
    top, bottom, left, right = cuts = random.integers(0, 2, 4) * random.integers(1, 3, 4)
    part = slice(top, 7 - bottom), slice(left, 8 - right)
    shown, mined = oracle.position_on(mined, opened).cells[part], mined[part]
    assumed = [edge for edge, cut in zip(EDGES, cuts, strict=True) if cut or random.random() < 0.3]
    error = random.integers(-1, 2) * (0 < mined.sum() < mined.size)
    assumed += ["total"] * bool(error or random.random() < 0.5)
    doubts = random.random(shown.shape) < random.choice([0, 0.1])
    read = np.where(doubts, random.integers(0, 11, shown.shape), shown)
    total = int(mined.sum() + error)
    return Position(read, total, assumed=assumed, doubtful=cells_where(doubts)), shown, mined


@pytest.mark.slow
@given(oracle.generators())
def test_nothing_false_is_certain_and_no_open_cell_is_offered(random):
    position, shown, mined = misleading(random)
    found = analyze(position)
    assert not any(mined[cell] for cell in found.safe)
    assert all(mined[cell] for cell in found.mines)
    for proof in found.proofs():
        seen = [(r, c) for r, c in proof.cells if 0 <= r < position.rows and 0 <= c < position.cols]
        assert all(mined[cell] == proof.is_mine for cell in seen)
    offered = [*found.safe, *found.safe_if_assumed, *(move.cell for move in found.moves)]
    assert all(shown[cell] == Position.HIDDEN and cell not in found.doubtful for cell in offered)
    assert found.best_move in (found.safe or offered or [None])
    assert (found.reason == "safe") == bool(found.safe)
    assert set(analyze(position, cropped="all").safe) <= set(found.safe)
    assert (
        Position.from_text(position.to_text()) == position == pickle.loads(pickle.dumps(position))
    )
    assert ("S?" in str(found).splitlines()[position.rows + 4]) == bool(found.safe_if_assumed)


@given(oracle.generators())
def test_a_condition_is_enough_and_has_nothing_to_spare(random):
    found = analyze(misleading(random)[0])

    def proves(cell, held):
        edges = [name for name in found.assumed if name not in (*held, "total")]
        has_total = "total" in held or "total" not in found.assumed
        total = found.position.mines if has_total else None
        position = Position(found.position.cells, total, (*edges, *found.cropped))
        return analyze(position).probabilities[cell] in (0, 1)

    for cell in (found.safe_if_assumed + found.mines_if_assumed)[:2]:
        needed = found.assumed_for(cell)
        assert proves(cell, needed)
        assert not any(proves(cell, set(needed) - {name}) for name in needed)


def test_a_cell_that_rests_on_the_total(run):
    found = json.loads(run("analyze", "--json", input=ROW).stdout)
    assert (found["safe"], found["mines"], found["assumed"]) == ([], [[0, 1]], ["total"])
    assert (found["safe_if_assumed"], found["reason"]) == ([[0, 2], [0, 3]], "safe-if-assumed")
    assert (found["exact"], found["win_probability"], found["easiest_safe"]) == (False, None, None)
    result = run("analyze", input=ROW)
    assert "(0, 2), which is safe only if the board has 1 mine." in result.stdout
    assert "If all that is assumed holds, perfect play wins 100%" in result.stdout
    assert "confirm it with --mines 1" in result.stderr
    assert "(0, 3) is safe only if" in run("analyze", "--why", "0,3", input=ROW).stdout
    assert b"assume that the board has 1 mine" in heat_map(analyze(Position.from_text(ROW)), "svg")


def test_one_option_confirms_each_kind_of_assumption(run):
    def found(*options):
        text = "1 4 1 assumed total,right\n1...\n"
        fields = json.loads(run("analyze", "--json", *options, input=text).stdout)
        return fields["assumed"], len(fields["safe"])

    assert found() == (["total", "right"], 0)
    assert found("--mines", 1) == (["right"], 0)
    assert found("--cropped", "none") == (["total"], 0)
    assert found("--mines", 1, "--cropped", "none") == ([], 2)
    text = run("analyze", input="1 4 1 assumed total,right\n1...\n").stdout.replace("\n", " ")
    assert "safe only if the board ends on the right, and has 1 mine" in text


def test_an_assumption_that_the_numbers_rule_out_is_dropped():
    found = analyze(Position.from_text("1 3 3 assumed total,left\n1.."))
    assert (found.assumed, found.position.mines, found.mines_if_assumed) == (
        ["left"],
        None,
        [(0, 1)],
    )
    found = analyze(Position.from_text("1 3 2 assumed total,left\n2.."))
    assert (found.assumed, found.cropped, found.mines) == ([], ["left"], [(0, 1)])


@pytest.mark.parametrize(
    ("seen", "total", "assumed"),
    [
        ({"counter": 2}, 3, ()),
        ({"counter": -1}, 0, ()),
        ({"counter": 2, "doubtful": [(0, 0)]}, 3, ("total",)),
        ({"counter": 2, "assumed": ["top"]}, 3, ("total", "top")),
        ({"counter": 2, "cropped": ["top"]}, None, ()),
        ({"counter": 40}, 4, ("total",)),
        ({}, 4, ("total",)),
    ],
)
def test_the_total_of_a_picture(seen, total, assumed):
    position = settled(Position([[1, 10, 9, 9, 9]], None, **seen), Given(), usual_total=4)
    assert (position.mines, position.assumed) == (total, assumed)


def test_only_text_can_keep_an_assumption(run):
    assert run("convert", "-", input=ROW).stdout == ROW
    assert "cannot say what is assumed" in run("convert", "-", "--format", "mine", input=ROW).stderr
    assert (
        run("convert", "-", "--format", "mine", "--mines", 1, input=ROW).stdout == "4x1x1\n1HHH\n"
    )


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("1 2 1 assumed totl", "did you mean 'total'"),
        ("1 2 1 assumed", "unknown assumption"),
        ("1 2 1 density 0.2", "not both"),
        ("1 2 density lots", "not 'lots'"),
        ("1 2 density nan", "between 0 and 1"),
        ("1 2 1 doubtful 0,2", "off the board"),
        ("1 2 1 xp-start 0,1", "must be open"),
        ("1 2 1 no-guess please", "not 'please'"),
    ],
)
def test_a_bad_note_is_named(header, cause):
    with pytest.raises(InputError, match=f"line 1.*{cause}"):
        Position.from_text(f"{header}\n1.\n")
