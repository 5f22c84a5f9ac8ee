"""The counts of clicks, their costs, the better lines, and the pauses."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mstools import Board, Rules, analyze, fewest_clicks, generate
from mstools.formats.codecs.saved_game import parse_saved_game
from mstools.model.game import Move
from mstools.play import saves
from mstools.play.match import Match, practice_from
from mstools.play.setup import Setup
from mstools.review.judging import Review, review_replay
from mstools.review.replay import played, replay_of
from tests.clicks.test_fewest import by_search
from tests.review.test_mouse import in_mode, rawvf
from tests.review.test_review import BOARD, NEEDLESS_LOSS, WON, peer_video, record

COUNTS = ("left_clicks", "right_clicks", "chords", "wasted_clicks", "unused_flags")
# An idle click, an idle chord, a wrong flag and its lifting, a right flag, and a chord.
SLOPPY = [("l", 0, 0), ("l", 0, 0), ("c", 0, 0), ("r", 1, 1), ("r", 1, 1), ("r", 0, 1), ("c", 0, 0)]


def typed(moves):
    words = {"l": "c", "r": "f", "c": "chord"}
    return "".join(f"{words[kind]} {row} {col}\n" for kind, row, col in moves)


def sloppy_match(rules, seed):
    """Random clicks of every kind, and some undone, until the game ends."""
    random, board = np.random.default_rng(seed), generate(rules, seed)
    match = Match(Setup(rules, board=board, opening=board.start if seed % 3 == 0 else None))
    match.lay(board)
    while match.status == "playing":
        cell = int(random.integers(rules.rows)), int(random.integers(rules.cols))
        is_wrong_flag = match.position.cells[cell] == 10 and not board.mined[cell]
        kind = "flag" if is_wrong_flag else random.choice(["click", "chord", "chord", "flag"])
        is_mistake = kind == ("click" if board.mined[cell] else "flag") and not is_wrong_flag
        if not is_mistake or random.random() < 0.05:
            match.play(Move(str(kind), cell))
        if random.random() < 0.03 and len(match.moves) > 3 and match.status == "playing":
            match.undo()
    return match


def review_of(match):
    return Review(replay_of(saves.as_saved(match)))


@pytest.mark.slow
def test_real_replays_have_the_counts_of_ms_toollib(shared_data):
    files = [*shared_data.glob("files/*.[aemr][vm][fv]"), *shared_data.glob("replays/*.[er]??")]
    assert len(files) == 12
    for file in files:
        ours, theirs = review_replay(file).clicks.figures, peer_video(file)
        assert ours[:3] == (theirs.left, theirs.right, theirs.double)
        if file.name != "marks-won.rmv":  # it takes the question mark there for a flag
            assert ours.wasted_clicks == theirs.cl - theirs.ce
            assert (ours.correctness, ours.throughput) == pytest.approx((theirs.corr, theirs.thrp))


def test_the_costs_of_a_real_win_add_up(shared_data):
    review = review_replay(shared_data / "files" / "arbiter_exp.avf")
    assert sum(review.clicks.costs) == 235 - fewest_clicks(review.replay.board).clicks


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_each_cost_is_that_of_a_search_over_real_clicks(seed):
    review = review_of(sloppy_match(Rules(2, 4, 2), seed))
    board, moves, clicks = review.replay.board, review.replay.log.moves, review.clicks
    for click, cost in zip(clicks.clicks, clicks.costs, strict=True):
        before, after = (played(board, moves[:at]) for at in (click.moves.start, click.moves.stop))
        assert cost == (
            None if after.status == "lost" else 1 + by_search(after) - by_search(before)
        )


@pytest.mark.slow
@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_costs_add_up_and_each_better_line_begins_a_shortest_win(seed):
    match = sloppy_match(Rules(7, 9, 11), seed)
    review = review_of(match)
    board, log, clicks = review.replay.board, review.replay.log, review.clicks
    given = int(match.setup.opening is not None)
    fewest = fewest_clicks(played(board, log.moves[:given])).clicks
    made = match.clicks - (match.status == "lost")
    assert sum(filter(None, clicks.costs)) == made + clicks.fewest_before[-1] - fewest
    assert sum(clicks.figures[:3]) == match.clicks
    shortest = clicks.shortest_game()
    assert (shortest.status, len(shortest.moves) - given) == ("won", fewest)
    for place in clicks.places:
        first, last = (clicks.clicks[place.clicks[end]].moves for end in (0, -1))
        start, theirs = log.moves[: first.start], played(board, log.moves[: last.stop])
        better = played(board, start + place.better_line)
        assert set(better.position.hidden) <= set(theirs.position.hidden)
        saved = len(place.clicks) + fewest_clicks(theirs).clicks
        assert saved - len(place.better_line) - fewest_clicks(better).clicks == place.cost > 0


def test_our_own_game_is_counted_as_another_program_s(run, tmp_path):
    Path("board.txt").write_text(BOARD.to_text())
    run("play", "board.txt", input=typed(SLOPPY[:3]))
    run("play", "--resume", input=typed(SLOPPY[3:] + WON))
    ours = json.loads(run("review", "--last", "--json").stdout)
    theirs = json.loads(run("review", record(tmp_path / "a.evf", SLOPPY + WON), "--json").stdout)
    assert [ours[name] for name in COUNTS] == [theirs[name] for name in COUNTS]
    for found in ours, theirs:
        moves = found["moves"][: len(SLOPPY)]
        assert [move["wasted"] for move in moves] == [False, True, True, True, True, False, False]
        assert [move["cost"] for move in moves[1:5]] == [1, 1, 2, 0]
        assert found["unused_flags"] == 1


def test_an_older_save_gives_null_for_what_it_cannot_tell(run):
    Path("board.txt").write_text(BOARD.to_text())
    run("play", "board.txt", input=typed(SLOPPY + WON))
    new = json.loads(run("review", "--last", "--json").stdout)
    fields = json.loads(saves.kept_files()[-1].read_text())
    del fields["idle_clicks"]
    Path("old.json").write_text(json.dumps(fields))
    old = json.loads(run("review", "old.json", "--json").stdout)
    assert [old[name] for name in COUNTS] == [None, None, None, new["wasted_clicks"], 1]
    lost = f"You lost {new['clicks'] - new['fewest_clicks']}: {new['wasted_clicks']} to wasted"
    assert lost in " ".join(run("review", "old.json").stdout.split())


@pytest.mark.parametrize("entry", [[99, 0, "flag", [0, 0]], [0, 0, "undo", [0, 0]], [0, 0], 1])
def test_a_damaged_idle_click_is_refused(run, entry):
    run("play", "--seed", 1, input="c 0 0\nsave a.json")
    fields = json.loads(Path("a.json").read_text()) | {"idle_clicks": [entry]}
    with pytest.raises(ValueError, match="the game is damaged"):
        parse_saved_game(json.dumps(fields).encode())


def test_a_game_that_goes_on_tells_nothing_of_its_mines(run):
    """The two boards look alike after the first click, and the flag is right on only one."""
    reviews = []
    for rows in "..*.\n*...", ".**.\n....":
        Path("board.txt").write_text(f"2 4\n{rows}")
        run("play", "board.txt", input="c 0 0\nf 0 1\nsave a.json")
        reviews.append(json.loads(run("review", "a.json", "--json").stdout))
        assert "once the game has ended" in run("review", "a.json").stdout
    for found in reviews:
        assert [found[name] for name in COUNTS] == [1, 1, 0, None, 1]
        assert (found["correctness"], found["fewest_left"]) == (None, None)
        assert [(move["wasted"], move["cost"]) for move in found["moves"]] == [(None, None)] * 2


def test_an_automatic_chord_belongs_to_the_click_that_caused_it(tmp_path):
    moves = [("l", 0, 0), ("r", 0, 1), ("r", 3, 0), ("r", 3, 3), ("c", 0, 0)]
    clicks = in_mode(tmp_path / "a.evf", moves, 11).clicks
    assert [click.kind for click in clicks.clicks] == ["click", "flag", "flag", "flag", "chord"]
    assert sum(clicks.costs) == 5 - fewest_clicks(BOARD).clicks


def test_a_board_too_wide_to_prove_gets_no_costs(run, monkeypatch, tmp_path):
    monkeypatch.setattr("mstools.clicks.api.MAX_WORK", 1)
    file = record(tmp_path / "a.evf", WON)
    text, found = run("review", file).stdout, json.loads(run("review", file, "--json").stdout)
    assert ("not proved" in text, "too large to count" in text) == (True, True)
    assert {move["cost"] for move in found["moves"]} == {None}


def test_the_better_line_is_drawn(run):
    Path("board.txt").write_text("3 3\n...\n.*.\n...")
    cells = np.argwhere(~Board.from_text("3 3\n...\n.*.\n...").mined)
    run("play", "board.txt", input=typed(("l", *cell) for cell in cells))
    text = run("review", "--last").stdout
    assert "You took 8 clicks, where 5 would do. You lost 3 to left clicks." in text
    assert "hindsight" in text
    letter = next(line.split()[-4] for line in text.splitlines() if line.endswith("flag (1, 1)"))
    assert text.splitlines()[-4].split()[2] == letter
    assert "mstools play FILE --from-click" in text.splitlines()[-1]


def test_a_pause_has_the_deduction_that_was_on_offer(run):
    data = rawvf(NEEDLESS_LOSS).replace(b"\n0.4 lc", b"\n4.4 lc").replace(b"\n0.5 lr", b"\n4.5 lr")
    Path("a.rawvf").write_bytes(data)
    (pause,) = json.loads(run("review", "a.rawvf", "--json").stdout)["pauses"]
    assert (pause["seconds"], pause["cell"], pause["safe_cell"]) == (4.2, [0, 1], [2, 0])
    assert [2, 0] in pause["proofs"][-1]["cells"]
    assert "4.2 s before click 3, at 4.4 s. Of 2 safe cells" in run("review", "a.rawvf").stdout


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.data())
def test_playing_on_with_the_same_clicks_gives_the_same_game(seed, data):
    replay = review_of(sloppy_match(Rules(5, 5, 4), seed)).replay
    clicks = replay.log.clicks
    at = data.draw(st.integers(0, max(len(clicks) - 1, 0)))
    match = practice_from(replay, at)
    match.lay(replay.board)
    assert (match.clicks, bool(match.why_no_record)) == (at, True)
    for click in (click for click in clicks[at:] if click.moves):
        assert match.play(Move(click.kind, click.cell))
    again = review_of(match).replay.log
    assert again.moves == replay.log.moves
    assert again.clicks[:at] == clicks[:at]


@pytest.mark.parametrize("option", [("--from-guess", 2), ("--from-click", 3)])
def test_play_goes_on_from_a_review_and_sets_no_record(run, tmp_path, option):
    file = record(tmp_path / "a.evf", NEEDLESS_LOSS)
    run("play", file, *option, input="save a.json")
    assert run("convert", "a.json", "--mines", 3).stdout == run("review", file, "--guess", 2).stdout
    assert "sets no record" in run("play", file, *option, input=typed(WON)).stdout
    assert json.loads(run("review", "--last", "--json").stdout)["level"].endswith("practice")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a.evf --from-click 4", "a.evf: there is no click 4: the game has 3"),
        ("a.evf --from-click 0", "there is no click 0"),
        ("a.evf --from-guess 3", "there is no guess 3"),
        ("a.evf --from-click 1 --from-guess 1", "one of --from-click and --from-guess"),
        ("--from-click 1", "give a replay"),
        ("a.evf --from-click 1 --seed 1", "--seed cannot be used with a replay"),
        ("a.evf", "add --from-click N or --from-guess N"),
        ("position.txt", "give its replay and --from-guess"),
    ],
)
def test_bad_ways_to_play_on(run, tmp_path, words, message):
    record(tmp_path / "a.evf", NEEDLESS_LOSS)
    Path("position.txt").write_text("4 4 3\n1...\n1...\n....\n....\n")
    result = run("play", *words.split())
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize("seed", range(4))
def test_the_coach_calls_its_own_costly_clicks_bad_luck(seed):
    board = generate(rules := Rules(12, 12, 22, "zero"), seed)
    match = Match(Setup(rules, board=board))
    match.lay(board)
    match.play(Move("click", rules.start))
    while match.status == "playing":
        match.play(Move(*analyze(match.position, "efficient").best_action))
    clicks = review_of(match).clicks
    assert set(clicks.advice) == {at for at, cost in enumerate(clicks.costs) if cost and at}
    assert all(advice.is_followed for advice in clicks.advice.values())


def test_the_coach_prices_its_move_in_hindsight():
    clicks = review_of(match := sloppy_match(Rules(9, 9, 12, "zero"), 1)).clicks
    priced = [(at, advice) for at, advice in clicks.advice.items() if advice.cost is not None]
    assert not all(advice.is_followed for _, advice in priced)
    for at, advice in priced:
        game = played(match.game.board, match.moves[: clicks.clicks[at].moves.start])
        before = fewest_clicks(game).clicks
        assert analyze(game.position, "efficient").best_action == advice.action[:2]
        for kind, cell in advice.action.moves:
            assert getattr(game, kind)(*cell)
        assert advice.cost == len(advice.action.moves) + fewest_clicks(game).clicks - before
