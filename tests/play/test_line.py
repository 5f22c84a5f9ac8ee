import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from mstools import Board, Game, Rules, generate
from mstools.formats.codecs.boxed import draw, position_symbols
from mstools.play import saves
from mstools.play.line import play_lines
from mstools.play.match import Match
from mstools.play.setup import Setup

BOARD = "4 4\n....\n...*\n*..*\n.*.*\n"
WINNING = ["f 2 0", "F 3 1", "c 0 0", "c 0 3", "click 2 1", "C 2 2", "c 3 0", "c 3 2"]
WON = """\
    0   1   2   3
  +---+---+---+---+
0 | ▢ | ▢ | 1 | 1 |
  +---+---+---+---+
1 | 1 | 1 | 2 |   |
  +---+---+---+---+
2 | ⚑ | 2 | 4 |   |
  +---+---+---+---+
3 | 2 | ⚑ | 3 |   |
  +---+---+---+---+
"""


@pytest.fixture
def typed(run):
    Path("board.txt").write_text(BOARD)
    return lambda *lines: run("play", "board.txt", input="\n".join(lines))


def picture_after(board, cell):
    game = Game(board)
    game.click(*cell)
    return draw(position_symbols(game.position))


def test_eight_commands_draw_the_picture_and_win(typed):
    result = typed(*WINNING)
    assert result.exit_code == 0
    assert result.stdout.count("    0   1   2   3\n") == 1 + len(WINNING)
    assert f"{WON}You won" in result.stdout


def test_a_loss_shows_every_mine_and_keeps_the_wrong_flags(typed):
    result = typed("c 0 0", "f 2 0", "f 3 0", "c 2 3", "c 2 2")
    assert result.stdout.splitlines()[-7:] == [
        "  +---+---+---+---+",
        "2 | ☠ |   |   | ☠ |",
        "  +---+---+---+---+",
        "3 | ⚑ | ☠ |   | ☠ |",
        "  +---+---+---+---+",
        "You lost: the click hit the mine at (2, 3). The flag at (3, 0) was wrong.",
        "A safe move existed: (2, 2).",
    ]
    assert "the game is over" in result.stderr


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("clik 0 0", "did you mean 'click'"),
        ("\x1b[2J", "unknown command '\\x1b[2J'"),
        ("c", "needs a row and a column"),
        ("f 1", "needs a row and a column"),
        ("c 1 2 3", "needs a row and a column"),
        ("c 1.5 2", "needs a row and a column"),
        ("c 1 " + "9" * 5000, "needs a row and a column"),
        ("c -1 0", "off the board"),
        ("chord 0 4", "off the board"),
        ("undo 3", "takes nothing"),
        ("save", "nothing to save"),
        ("resume 9", "needs the number of a game"),
        ("delete", "needs the number of a game"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_bad_input_gets_one_line_and_changes_nothing(typed, line, reason):
    clean, result = typed(*WINNING[:3]), typed(line, *WINNING[:3])
    assert (result.exit_code, result.stdout) == (0, clean.stdout)
    [message] = result.stderr.splitlines()
    assert reason in message


def test_quit_stops_reading_and_help_names_the_commands(typed):
    assert typed("", "QUIT", "c 0 0").stdout == typed().stdout
    assert "chord ROW COL" in typed("help").stdout


def test_hints_and_odds_are_printed(typed):
    printed = typed("c 0 0", "hint", "hint", "odds").stdout
    assert "There is a safe move. Ask again to see where.\n(2, 2) is safe." in printed
    assert "2 |60%|40%|ok |" in printed


def test_a_game_of_a_run_starts_with_its_start_cell_open(run):
    board = generate(Rules.preset("beginner", "zero"), 11, 4)
    result = run("play", "--first-click", "zero", "--seed", 11, "--game", 4, input="")
    assert result.stdout == picture_after(board, board.start)


def test_the_seed_is_printed_only_at_the_end_and_gives_the_board_as_the_recipe_does(run, seat):
    assert run("play", "--preset", "expert", input="c 5 6\nnew\nc 5 6\nsave").stderr == ""
    first = run("play", "--preset", "expert", input="c 5 6\nsolve")
    seed = first.stderr.split("Seed ")[1].split()[0]
    assert (
        picture_after(generate(Rules(16, 30, 99, start=(5, 6)), int(seed)), (5, 6)) in first.stdout
    )

    match = seat(Match(Setup(Rules.preset("casual", "zero"))))("open", (7, 2)).match
    again = run(*shlex.split(match.recipe)[1:], input="")
    assert again.stdout.startswith(picture_after(match.game.board, (7, 2)))


def test_game_picks_a_board_of_a_file(run):
    Path("two.txt").write_text(BOARD + "1 4\nS.*.\n")
    board = Board.from_text("1 4\nS.*.\n")
    assert run("play", "two.txt", "--game", 1, input="").stdout == picture_after(board, (0, 0))
    assert "has no board 2" in run("play", "two.txt", "--game", 2).stderr


@pytest.mark.parametrize(("save", "resume"), [("save", "--resume"), ("save a b", "a b")])
def test_a_saved_game_goes_on_where_it_stopped(typed, run, save, resume):
    typed(*WINNING[:4], save, WINNING[4], save)
    assert f"{WON}You won" in run("play", resume, input="\n".join(WINNING[5:])).stdout


def test_games_are_listed_resumed_and_deleted_by_their_numbers(typed, run):
    assert "no saved game" in typed("resume").stderr
    for moves in 1, 2, 3, 4:
        typed(*WINNING[2 : 2 + moves])
    result = run("play", input="games\ndelete 1\ndelete 1\nresume 3\n" + "\n".join(WINNING[4:]))
    titles = re.findall(r"(\d)  20[-\d :]+, 4x4/5: (\d) moves? in 0:", result.stdout)
    assert titles == [("1", "4"), ("2", "3"), ("3", "2"), ("4", "1")]
    assert "deleted since it was listed" in result.stderr
    assert "A resumed game sets no record" in result.stdout
    assert [len(saves.load(file).moves) for file in saves.unfinished()] == [3, 1]
    assert "Deleted 2 unfinished games.\nYou have no other" in typed("delete all", "games").stdout


def test_save_replaces_no_other_file(typed):
    assert "is not a saved game" in typed("c 0 0", "save board.txt").stderr
    assert Path("board.txt").read_text() == BOARD


@pytest.mark.parametrize(
    "damage",
    [
        {"moves": [["undo", 0, 0]]},
        {"moves": [["click", 9, 9]]},
        {"moves": None},
        {"board": "1 2\n.*\n"},
        {"rules": {}},
        {"opening": [4, 4]},
        {"seconds": float("nan")},
        {"version": 2},
    ],
)
def test_a_damaged_save_is_refused(typed, run, damage):
    typed("c 0 0", "save game.json")
    Path("game.json").write_text(json.dumps(json.loads(Path("game.json").read_text()) | damage))
    result = run("play", "game.json", input="")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("Error: game.json ")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--game 3", "needs the --seed"),
        ("--seed -1", "seed must be at least 0"),
        ("board.txt --no-guess", "--no-guess cannot be used"),
        ("board.txt --start 1,3", "holds a mine"),
        ("--resume --preset expert", "--preset cannot be used"),
        ("--no-guess --first-click any", "any"),
        ("--plain --web", "choose one"),
        ("--port 1", "need --web"),
        ("--web --rows 101 --cols 100 --mines 5", "too large"),
        ("missing.txt", "cannot read"),
    ],
)
def test_bad_options_are_refused(typed, run, options, reason):
    result = run("play", *options.split(), input="")
    assert result.exit_code == 2
    assert reason in result.stderr


@pytest.mark.slow
def test_plain_play_falls_back_to_ascii_and_never_loads_the_solver(typed, environment):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "mstools", "play", "board.txt"],
        input=b"\xff\xfe\n" + "\n".join(WINNING).encode(),
        env=environment | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert (
        WON.replace("▢", "0").replace("⚑", "F").splitlines()
        == (result.stdout.decode("ascii").splitlines()[-11:-1])
    )
    assert b"mstools.engine.view" in result.stderr
    assert b"mstools.solver.logic.prove" not in result.stderr


def test_a_game_that_is_interrupted_in_a_terminal_is_saved(match_on, monkeypatch, capsys):
    def interrupt_after_a_click(_prompt):
        if not commands:
            raise KeyboardInterrupt
        return commands.pop()

    commands = ["c 0 0"]
    monkeypatch.setattr("builtins.input", interrupt_after_a_click)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    with pytest.raises(KeyboardInterrupt):
        play_lines(match_on(".*/.."))
    assert saves.load(saves.find()).moves == [("click", (0, 0))]
    assert capsys.readouterr().err == "Saved. To go on later: mstools play --resume\n"
