import json
import pickle
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given

from mstools import InputError, Position, Rules, analyze, generate, simulate
from mstools.analysis.chances import WinEstimate
from mstools.analysis.result import chances_of
from mstools.model.cells import neighbour_counts
from mstools.play.coach import hint
from mstools.playouts.evaluator import MoveEvaluator
from mstools.views.chances import outlook
from tests import oracle
from tests.solver.stalls import stalled_positions, stalls

SAFEST_IS_NOT_BEST = Path(__file__).parents[2] / "boards/positions/safest-is-not-best.txt"


def corner(number, rows=9, cols=9, mines=15):
    cells = np.full((rows, cols), Position.HIDDEN)
    cells[0, 0] = number
    return Position(cells, mines)


def closed(rows, cols, mines):
    return Position(np.full((rows, cols), Position.HIDDEN), mines)


def words(analysis):
    return " ".join(str(analysis).split())


@pytest.fixture
def no_search(monkeypatch):
    """With the strategy `safest`, which has none of its own, all chances come from playouts."""
    monkeypatch.setattr(MoveEvaluator, "search", lambda *_: {})


@given(stalled_positions(most_hidden=9))
def test_a_search_gives_what_perfect_play_wins(position):
    wins, layouts = oracle.wins_by_move(position), len(oracle.layouts(position))
    analysis = analyze(position, "safest", first_click="any")
    for cell in position.hidden:
        chance = pytest.approx(wins[cell] / layouts)
        assert analysis.win_estimate_after(cell) == (chance, chance, chance, 0)
    assert analysis.win_estimate.chance == pytest.approx(max(wins.values()) / layouts)


@pytest.mark.slow
def test_playouts_are_unbiased_and_their_intervals_cover(no_search):
    errors, covered = [], []
    for position in set(stalls(Rules(5, 5, 6), 150, most_hidden=14)):
        estimated = analyze(position, "safest")
        for move in analyze(position).moves[:3]:
            if move.win_probability is not None:
                chance, low, high, playouts = estimated.win_estimate_after(move.cell)
                assert playouts
                errors.append(chance - move.win_probability)
                covered.append(low <= move.win_probability <= high)
    assert len(errors) > 200
    assert np.mean(errors) == pytest.approx(0, abs=0.003)
    assert np.mean(covered) > 0.92


def test_a_needless_guess_is_worth_the_layouts_that_it_spares_played_perfectly():
    position = Position.from_text("3 4 3\n01..\n....\n....")
    analysis, fitting = analyze(position, playouts=4000), oracle.layouts(position)
    cell = 2, 3
    opened = [cell, *analysis.safe]
    outcomes = set()
    for mines in (mines for mines in fitting if cell not in mines):
        cells = position.cells.copy()
        for each in opened:
            cells[each] = len(oracle.around(each) & mines)
        outcomes.add(Position(cells, position.mines))
    won = sum(max(oracle.wins_by_move(outcome).values()) for outcome in outcomes)
    assert analysis.win_estimate_after(cell).chance == pytest.approx(won / len(fitting), abs=0.02)
    assert analysis.win_estimate.chance > won / len(fitting) + 0.05


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["safe", "zero", "any"])
def test_the_chance_of_a_start_is_the_win_rate(rule):
    estimate = analyze(closed(9, 9, 15), first_click=rule, playouts=3000).win_estimate
    rate = simulate(Rules(9, 9, 15, rule), n=5000, seed=1, jobs=1).win_rate
    assert estimate.chance == pytest.approx(rate, abs=0.03)
    assert estimate.high - estimate.low < 0.035


def test_small_boards_are_solved_from_the_start():
    wins = oracle.wins_by_move(closed(3, 3, 2))
    assert analyze(closed(3, 3, 2)).win_estimate.chance == max(wins.values()) / 28
    full = analyze(closed(3, 3, 5), first_click="zero")
    assert full.win_estimate == (1, 1, 1, 0)
    assert full.win_estimate_after((1, 1)) is None  # no zero fits there


@pytest.mark.slow
def test_the_answer_depends_neither_on_the_cores_nor_on_what_was_asked_before(monkeypatch):
    def answer(cores, *earlier):
        monkeypatch.setattr("mstools.parallel.core_count", lambda: cores)
        analysis = analyze(corner(2, 16, 16, 50), playouts=203)
        for cell in earlier:
            analysis.win_estimate_after(cell)
        return analysis.to_dict((15, 15))

    assert answer(1) == answer(3, (15, 15), (15, 0)) == answer(2)


def test_trusted_flags_count_and_leave_no_trace_in_later_answers():
    cells = corner(1).cells.copy()
    cells[8, :5] = Position.FLAGGED
    flagged = Position(cells, 15)
    before = analyze(flagged).win_estimate
    assert analyze(flagged, trust_flags=True).win_estimate.low > before.high
    assert analyze(flagged).win_estimate == before == analyze(corner(1)).win_estimate


@pytest.mark.slow
@given(stalled_positions(most_hidden=10))
def test_the_chance_to_free_a_cell(position):
    fitting, analysis = oracle.layouts(position), analyze(position, first_click="any")
    for move in analysis.moves:
        others, union = set(position.hidden) - {move.cell}, frozenset.union
        parts = oracle.outcomes(fitting, move.cell).values()
        freeing = sum(len(part) for part in parts if len(part) == 1 or others - union(*part))
        expected = None if len(parts) == 1 else pytest.approx(freeing / len(fitting), abs=0.01)
        assert chances_of(analysis).to_free(move.cell) == expected


def test_shared_layouts_tell_moves_apart_but_not_mirror_images():
    chances = chances_of(analyze(corner(1), playouts=2000))
    assert chances.compare((0, 8), (8, 0)) == 0
    assert (chances.compare((0, 8), (1, 1)), chances.compare((1, 1), (0, 8))) == (1, -1)


def test_nothing_is_played_until_it_is_read(monkeypatch):
    monkeypatch.setattr("mstools.playouts.evaluator.MoveEvaluator", None)
    assert "win_estimate" not in analyze(corner(1)).to_dict()
    assert analyze(corner(1), playouts=100).best_move


def test_the_json_has_an_estimate_for_the_position_each_move_and_the_cell_asked_about(run):
    result = run("analyze", "--json", "--playouts", "100", "--why", "4,4", input=str(corner(1)))
    answer = json.loads(result.stdout)
    assert answer["win_probability"] is answer["win_estimate_withheld"] is None
    assert answer["win_estimate"] == answer["moves"][0]["win_estimate"]
    assert answer["win_estimate"]["playouts"] == answer["why"]["win_estimate"]["playouts"] == 100
    for move in answer["moves"]:
        estimate = move["win_estimate"]
        assert 0 < estimate["low"] < estimate["chance"] < estimate["high"] <= 1 - move["risk"]


@pytest.mark.parametrize("playouts", ["0", "-1", "1000001", "many"])
def test_a_bad_number_of_playouts_is_refused(run, playouts):
    result = run("analyze", "--playouts", playouts, input=str(corner(1)))
    assert result.exit_code == 2
    assert "playouts" in result.stderr


def test_one_playout_an_open_cell_and_a_pickle():
    analysis = analyze(corner(0), playouts=1)
    assert analysis.win_estimate[1:] == (0, 1, 1)
    assert pickle.loads(pickle.dumps(analysis)).win_estimate == analysis.win_estimate
    with pytest.raises(InputError, match="open already"):
        analysis.win_estimate_after((0, 0))


def test_the_text_and_the_hint_say_whose_play_is_assumed_and_what_is_too_close_to_call(run):
    chance = analyze(corner(1)).win_estimate.chance
    for text in words(analyze(corner(1))), hint(corner(1), 2).text:
        assert f"The strategy lookahead wins about {chance:.1%} from here" in text
        assert "The playouts cannot tell" in text
    own = analyze(corner(1)).win_estimate_after((4, 5)).chance
    lines = run("analyze", "--why", "4,5", input=str(corner(1))).stdout.splitlines()
    assert lines[-1].split()[:4] == ["(4,", "5)", "18.2%", f"{own:.1%}"]


@pytest.mark.parametrize(("chance", "told"), [(1, "over 99.9%"), (0.0004, "under 0.1%")])
def test_an_estimate_near_certainty_is_told_as_a_bound(chance, told):
    chances = SimpleNamespace(here=WinEstimate(chance, 0, 1, 256), position=corner(1))
    assert f"wins {told} from here" in outlook(chances)


def test_a_riskier_guess_is_explained_by_what_it_frees_and_wins():
    text = words(analyze(Position.from_text(SAFEST_IS_NOT_BEST.read_text())))
    assert "less often frees a cell, 33.3% against 50.0%, and wins 33.3% against 41.7%" in text
    assert "win just as often as" in text


def test_a_strategy_is_told_of_a_better_move():
    analysis = analyze(Position.from_text(SAFEST_IS_NOT_BEST.read_text()), "safest")
    assert f"(2, 1) win more often than {analysis.best_move}" in words(analysis)


def scattered(rules, share):
    mined = generate(rules, 1).mined
    hidden = mined | (np.random.default_rng(0).random(mined.shape) > share)
    return Position(np.where(hidden, Position.HIDDEN, neighbour_counts(mined)), rules.mines)


@pytest.mark.parametrize(
    ("position", "options", "code", "reason"),
    [
        (corner(1), {"cropped": "right"}, "incomplete", "takes the whole board"),
        (corner(1), {"density": 0.2}, "incomplete", "takes the whole board"),
        (closed(9, 9, 10), {"first_click": "xp"}, "uneven", "likelier than others"),
        (corner(1, 2, 50_001, 10_000), {}, "huge", "more than 100,000 cells"),
        (scattered(Rules(60, 60, 1200), 0.3), {}, "tangled", "too tangled to play out"),
    ],
)
def test_a_chance_is_withheld_with_the_reason(position, options, code, reason):
    analysis = analyze(position, playouts=10, **options)
    assert analysis.win_estimate is analysis.win_estimate_after(analysis.best_move) is None
    assert analysis.win_estimate_withheld == code
    assert reason in outlook(chances_of(analysis))


def test_a_quick_estimate_is_bounded_but_playouts_may_be_asked_for():
    assert 32 <= analyze(corner(1, 100, 100, 1500)).win_estimate.playouts < 256
    large = corner(1, 250, 250, 9000)
    assert "too large or tangled for a quick estimate" in outlook(chances_of(analyze(large)))
    assert analyze(large, playouts=8).win_estimate.playouts == 8
