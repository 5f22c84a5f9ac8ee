import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from mstools import InputError
from mstools.play import saves
from mstools.review.judging import Review, review_replay

BOARD = ".*../..../..../*..*"


def lose(player):
    for cell in (0, 0), (1, 0), (0, 1):
        player("open", cell)
    return player.session


def test_a_finished_game_is_kept_with_the_time_of_each_move(seat, match_on, monkeypatch):
    now, player = [100.0], seat(match_on(BOARD))
    monkeypatch.setattr("mstools.play.match.monotonic", lambda: now[0])
    for kind, cell in ("click", (0, 0)), ("flag", (3, 3)), ("click", (1, 0)), ("click", (0, 1)):
        with pytest.raises(InputError, match="no game has been kept"):
            saves.kept_files()
        with pytest.raises(InputError, match="once it has ended"):
            player.session.replay()
        player("move", kind, cell)
        now[0] += 1.5
    [file] = saves.kept_files()
    assert json.loads(file.read_text())["times"] == [0, 1.5, 3, 4.5]
    for review in review_replay(file), Review(player.session.replay()):
        turns = [(turn.move.time, turn.verdict) for turn in review.turns]
        assert turns == [(0, "first"), (3, "forced"), (4.5, "needless")]


def test_each_end_is_kept_once(seat, match_on, tmp_path):
    lose(seat(match_on(BOARD))).save(tmp_path / "lost.json")
    player = seat(saves.load(tmp_path / "lost.json"))
    player("open", (3, 1))
    assert len(saves.kept_files()) == 1
    player("undo")
    player("open", (3, 0))
    cells = [review_replay(file).fatal_guess.move.cell for file in saves.kept_files()]
    assert cells == [(0, 1), (3, 0)]


def test_games_that_end_at_once_are_all_kept(seat, match_on):
    game = saves.as_saved(lose(seat(match_on(BOARD))).match)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(saves.keep, [game] * 40))
    assert len(saves.kept_files()) == 41


@pytest.mark.slow
def test_a_kill_in_mid_write_spoils_nothing(seat, match_on, environment, data_folder):
    lose(seat(match_on(BOARD)))
    [file] = saves.kept_files()
    program = (
        "import os, sys; from mstools.play import saves;"
        "from mstools.formats.codecs.saved_game import parse_saved_game;"
        "os.fsync = lambda _: os._exit(9); saves.keep(parse_saved_game(sys.stdin.buffer.read()))"
    )
    environment = environment | {"MSTOOLS_DATA_DIR": str(data_folder)}
    killed = subprocess.run(
        [sys.executable, "-c", program], input=file.read_bytes(), env=environment
    )
    assert (killed.returncode, len(list(file.parent.iterdir()))) == (9, 2)
    assert saves.kept_files() == [file]
    assert saves.clear_history() == 1
    assert list(file.parent.iterdir()) == []


def test_a_game_that_cannot_be_kept_says_so(seat, match_on, data_folder):
    data_folder.mkdir()
    (data_folder / "games").touch()
    assert "The game was not kept: cannot write" in lose(seat(match_on(BOARD))).outcome


def test_keeping_is_switched_off_and_cleared(run, data_folder):
    def play_and_count():
        run("play", "--seed", 1, input="solve")
        return len(list(data_folder.glob("games/*")))

    assert play_and_count() == 1
    run("play", "--history", "off")
    assert play_and_count() == 1
    assert "no game was kept since" in run("review", "--last").stderr
    (data_folder / "games" / "mine.json").touch()
    assert run("play", "--history", "clear").stdout == "Deleted 1 kept game.\n"
    assert "--history on" in run("review", "--last").stderr
    run("play", "--history", "on")
    assert play_and_count() == 2


def test_line_mode_reviews_a_loss_at_once_and_after_a_restart(run, tmp_path):
    (tmp_path / "board.txt").write_text("4 4\n" + BOARD.replace("/", "\n"))
    assert "Error: no game has been kept" in run("play", input="review").stderr
    first = run("play", "board.txt", input="c 0 0\nc 1 0\nc 0 1\nreview")
    assert "Type review" in first.stderr
    for result in first, run("play", input="review"):
        assert "The fatal click at (0, 1) was not forced" in result.stdout
