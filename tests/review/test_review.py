import csv
import gc
import json
import sys

import ms_toollib
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mstools import (
    Analysis,
    Board,
    Game,
    Position,
    Rules,
    analyze,
    generate,
    read_boards,
    read_position,
)
from mstools.formats.codecs.saved_game import SavedGame
from mstools.model.cells import neighbour_counts
from mstools.review.files import read_replay
from mstools.review.judging import Review, Turn, review_replay
from mstools.review.replay import Reveal, replay_of
from mstools.review.summary import GameFigures
from mstools.views.analysis import close_ups
from mstools.views.marks import marks_of
from mstools.views.review import review_drawing
from tests import oracle

BOARD = Board.from_text("4 4\n.*..\n....\n....\n*..*")
WON = [("l", *cell) for cell in np.argwhere(~BOARD.mined).tolist()]
NEEDLESS_LOSS = [("l", 0, 0), ("l", 1, 0), ("l", 0, 1)]
_BUTTONS = {"l": ["lc", "lr"], "r": ["rc", "rr"], "c": ["lc", "cc", "lr", "rr"]}


def record(path, moves, player="Ann"):
    """Play left clicks, right clicks and chords on BOARD into an EVF file."""
    numbers = np.where(BOARD.mined, -1, neighbour_counts(BOARD.mined).astype(int))
    video = ms_toollib.BaseVideo(numbers.tolist(), 16)
    for kind, row, col in moves:
        for button in _BUTTONS[kind]:
            video.step(button, (16 * row + 8, 16 * col + 8))
    video.player_identifier = player
    video.generate_evf_v4_raw_data()
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(bytes(video.raw_data))
    return path


def peer_video(path):
    video = getattr(ms_toollib, f"{path.suffix[1:].title()}Video")(str(path))
    video.parse()
    video.analyse()
    video.current_time = video.rtime + 1
    return video


def test_a_needless_loss_shows_the_missed_deduction(run, tmp_path):
    file = record(tmp_path / "a.evf", NEEDLESS_LOSS)
    text = " ".join(run("review", file).stdout.split())
    assert (
        "The fatal click at (0, 1) was not forced: it risked 50.0%, while (2, 0) was safe" in text
    )
    assert "gives the 1 at (1, 0)" in text
    found = json.loads(run("review", file, "--json").stdout)
    assert (found["result"], found["loss_was_forced"]) == ("lost", False)
    assert [(guess["cell"], guess["verdict"]) for guess in found["guesses"]] == [
        ([1, 0], "forced"),
        ([0, 1], "needless"),
    ]


def test_a_forced_loss(run, tmp_path):
    file = record(tmp_path / "a.evf", [("l", 0, 0), ("l", 0, 1)])
    assert "was a forced guess: it risked 33.3%" in run("review", file).stdout
    assert json.loads(run("review", file, "--json").stdout)["loss_was_forced"] is True


def test_a_chord_on_a_guessed_flag_is_a_guess(tmp_path):
    review = review_replay(record(tmp_path / "a.evf", [("l", 0, 0), ("r", 1, 1), ("c", 0, 0)]))
    (guess,) = review.guesses
    assert guess is review.fatal_guess
    assert guess.is_chord
    assert guess.risk == pytest.approx(2 / 3)


@settings(max_examples=200)
@given(oracle.positions(most_hidden=10), st.data())
def test_the_risk_of_a_chord_matches_brute_force(position, data):
    numbers = np.argwhere((position.cells > 0) & (position.cells <= 8)).tolist()
    assume(numbers)
    number, cells = tuple(data.draw(st.sampled_from(numbers))), position.cells.copy()
    around = data.draw(st.permutations(sorted(oracle.around(number) & set(position.hidden))))
    for flag in around[: cells[number]]:
        cells[flag] = Position.FLAGGED
    opened = set(around[cells[number] :])
    truth = np.mean([bool(opened & mines) for mines in oracle.layouts(position)])
    chord = Reveal(0.0, number, lambda: Position(cells, position.mines))
    assert Turn(chord).risk == (pytest.approx(truth) if truth else 0)


def test_unreadable_files_are_named_and_the_others_reviewed(run, tmp_path):
    good = record(tmp_path / "games" / "z 扫雷.EVF", WON)
    (tmp_path / "games" / "cut.evf").write_bytes(good.read_bytes()[:30])
    for suffix in ("avf", "mvf", "rmv"):
        (tmp_path / "games" / f"empty.{suffix}").touch()
    (tmp_path / "games" / "notes.txt").touch()
    (tmp_path / "bare").mkdir()
    result = run("review", "gone.avf", "games/notes.txt", "bare", "games", "--json")
    assert result.exit_code == 2
    assert json.loads(result.stdout)["result"] == "won"
    errors = [line for line in result.stderr.splitlines() if line.startswith("Error")]
    names = ["bare", "gone.avf", "notes.txt", "cut.evf", "empty.avf", "empty.mvf", "empty.rmv"]
    assert all(name in error for name, error in zip(names, errors, strict=True))


def test_a_damaged_replay_leaves_the_current_folder_alone(run, tmp_path):
    (tmp_path / "crash.log").write_text("mine")
    (tmp_path / "empty.avf").touch()
    assert run("review", "empty.avf").exit_code == 2
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {
        "crash.log": "mine",
        "empty.avf": "",
    }


def test_a_replay_on_standard_input(run, tmp_path):
    file = record(tmp_path / "a.evf", NEEDLESS_LOSS)
    piped = json.loads(run("review", "-", "--json", input=file.read_bytes()).stdout)
    assert piped == json.loads(run("review", file, "--json").stdout) | {"file": "-"}
    assert "Error: standard input: cannot read it" in run("review", "-", input="words").stderr


def test_other_commands_send_a_replay_here(run, tmp_path):
    assert "mstools review" in run("check", record(tmp_path / "a.evf", WON)).stderr


def test_a_name_stays_text_and_out_of_exports(run, tmp_path):
    name = "Eve\x1b[2J\nResult won\u202e"
    file = record(tmp_path / "a.evf", NEEDLESS_LOSS, player=name)
    assert r"Eve\x1b[2J\nResult won\u202e" in run("review", file).stdout
    assert json.loads(run("review", file, "--json").stdout)["player"] == name
    assert "Eve" not in run("review", file, "--board", "--format", "jsonl").stdout


def test_exports(run, tmp_path):
    file = record(tmp_path / "a.evf", NEEDLESS_LOSS)
    run("review", file, "--guess", 2, "--out", "p.mine")
    assert read_position("p.mine").to_text() == "4 4 3\n1...\n1...\n....\n....\n"
    run("review", file, file, "--board", "--out", "boards.txt")
    assert list(read_boards("boards.txt")) == [Board(BOARD.mined, (0, 0))] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--guess", 3], "there is no guess 3: the game has 2"),
        (["--guess", 0], "there is no guess 0"),
        (["a.evf", "--guess", 1], "takes one replay"),
        (["--board", "--json"], "choose one of"),
        (["--out", "b.txt"], "--out goes with --guess, --board or --summary"),
        (["--summary", "--format", "mbf"], "--format goes with --guess or --board"),
        (["--summary", "--board"], "choose one of --summary"),
        (["--plot", "a.png"], "--plot goes with --summary"),
        (["--last"], "give one of REPLAY, --last and --history"),
        (["--strategy", "best"], "Error: unknown strategy"),
        (["--strategy", "mine.py:choose"], "Error: a review takes only built-in strategies"),
    ],
)
def test_bad_options(run, tmp_path, options, message):
    result = run("review", record(tmp_path / "a.evf", NEEDLESS_LOSS), *options)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_missing_library_is_named(run, tmp_path, monkeypatch):
    (tmp_path / "a.avf").touch()
    monkeypatch.setitem(sys.modules, "ms_toollib", None)
    assert "pip install ms_toollib" in run("review", "a.avf").stderr


@pytest.mark.slow
def test_real_replays_give_their_published_figures(run, shared_data):
    with (shared_data / "files" / "SOURCES.tsv").open(encoding="utf-8") as file:
        facts = {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}
    lines = run("review", shared_data / "files", "--json").stdout.splitlines()
    assert len(lines) == 12
    for found in map(json.loads, lines):
        row = next(row for name, row in facts.items() if found["file"].endswith(name))
        if not row["seconds"]:  # nothing is published of its play
            continue
        ours = [found[key] for key in ("cols", "rows", "mines", "bbbv", "openings", "seconds")]
        keys = ("width", "height", "mines", "3bv", "openings", "seconds")
        assert ours == [float(row[key]) for key in keys]
        assert found["won"] == (row["won"] == "yes")
        assert "{1},{0}".format(*found["start"]) == row["first_click_xy"]


def test_the_needless_guesses_of_a_real_replay(shared_data):
    guesses = review_replay(shared_data / "files" / "beginner-24.avf").guesses
    assert [guess.move.time for guess in guesses if guess.verdict == "needless"] == [0.8, 7.95]


@pytest.mark.slow
def test_real_replays_show_the_positions_that_ms_toollib_does(shared_data):
    for path in (shared_data / "files").glob("*.[aemr][vm][fv]"):
        video, seen = peer_video(path), []
        peer = ms_toollib.MinesweeperBoard(video.board)
        for event in (each.event for each in video.events if each.event.is_mouse()):
            if (mouse := event.unwrap_mouse()).mouse != "mv":
                row, col = mouse.y // video.pix_size, mouse.x // video.pix_size
                is_on_board = row < video.row and col < video.column
                before = np.array(peer.game_board)
                peer.step(mouse.mouse, (row, col) if is_on_board else (video.row, video.column))
                if not np.isin(peer.game_board, (10, 11))[np.isin(before, (10, 11))].all():
                    seen.append(np.where(before >= 10, before - 1, before).tolist())
        assert [move.position.cells.tolist() for move in read_replay(path).moves] == seen


def test_the_board_is_drawn_at_the_mistakes(run, tmp_path):
    text = run("review", record(tmp_path / "a.evf", NEEDLESS_LOSS)).stdout
    assert "1 !33% 33% 17% 17%\n2  17% 17% 17% 17%\n3  17% 17% 17%>17%" in text
    assert "0   1 !50% 20% 20%\n1   1  50% 20% 20%\n2  >S   S  20% 20%" in text


@settings(max_examples=60)
@given(oracle.positions(most_hidden=9), st.data())
def test_the_cost_of_a_click_is_that_under_perfect_play(position, data):
    wins, layouts = oracle.wins_by_move(position), len(oracle.layouts(position))
    assume(layouts > 1 and len(position.hidden) < position.cells.size)
    cell = data.draw(st.sampled_from(position.hidden))
    turn = Turn(Reveal(0.0, cell, lambda: position))
    error = 0.1 if turn.verdict == "needless" else 1e-9  # which is found by playouts
    assert turn.cost == pytest.approx((max(wins.values()) - wins[cell]) / layouts, abs=error)


def test_the_cost_of_a_chord_is_that_under_perfect_play(monkeypatch):
    position = Position.from_text("3 4 3\n1...\n.F..\n....")
    fitting = oracle.layouts(position)
    best = max(oracle.wins_by_move(position).values())
    monkeypatch.setattr(
        oracle, "layouts", lambda _: [mines for mines in fitting if (1, 1) in mines]
    )
    chord = oracle.wins_by_move(position)[0, 1]
    cost = Turn(Reveal(0.0, (0, 0), lambda: position)).cost
    assert cost == pytest.approx((best - chord) / len(fitting))


@pytest.mark.parametrize(
    ("best", "parts"),
    [
        ((59, 53), [(range(55, 60), range(47, 57))]),
        ((0, 0), [(range(55, 60), range(47, 54)), (range(4), range(4))]),
    ],
)
def test_a_large_board_is_drawn_around_the_guess_and_the_best_move(best, parts):
    cells = np.full((60, 90), Position.HIDDEN)
    cells[59, 50] = 1
    marks = marks_of(analyze(Position(cells, 900), "safest"), played=(58, 50))
    text = "".join(part.text for part in close_ups(marks, (58, 50), best, 80))
    grids = [block.splitlines() for block in text.split("\n\n") if block.startswith("  ")]
    drawn = [([int(row[:2]) for row in rows], list(map(int, top.split()))) for top, *rows in grids]
    assert drawn == [(list(rows), list(cols)) for rows, cols in parts]
    assert grids[0][4].index("!") == grids[0][0].index("50") - 1
    assert text.endswith("of the 60x90 board.\n")


@pytest.mark.slow
def test_a_review_keeps_few_analyses_however_many_guesses_it_has(run):
    board = generate(rules := Rules(12, 12, 40), seed=1)
    game = Game(board)
    for cell in [rules.start, *np.argwhere(~board.mined)[::3].tolist()]:
        game.click(*cell)
    times = [0.0] * len(game.moves)
    review = Review(
        replay_of(SavedGame(rules, True, board, None, game.moves, times, 1, 1, None, 0))
    )

    def alive():
        gc.collect()
        return sum(isinstance(each, Analysis | Position) for each in gc.get_objects())

    before = alive()
    GameFigures.of(review, ""), review.to_dict(), list(review_drawing(review, 100))
    assert len(review.guesses) > 25
    assert alive() - before <= 10
