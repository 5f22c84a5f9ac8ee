import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mstools import Board, InputError, Rules, generate, read_boards, write_boards
from mstools.formats.codec import Batch

TEXT = "2 3\n*.S\n...\n"
BOARD = Board.from_text(TEXT)


def untouchable():
    pytest.fail("a board was taken")
    yield


@pytest.mark.parametrize("format", ["text", "jsonl"])
def test_a_batch_is_written_like_its_boards(tmp_path, format):
    mined = np.random.default_rng(1).random((5, 3, 4)) < 0.3
    mined[:, 1, 2] = False
    assert write_boards([Batch(mined, (1, 2)), BOARD], tmp_path / "out", format) == 6
    assert list(read_boards(tmp_path / "out")) == [*(Board(m, (1, 2)) for m in mined), BOARD]


@pytest.mark.parametrize("out", ["board-000000.txt", "board-000000.txt/below", ".", "a.rawvf"])
def test_a_bad_target_is_refused_before_any_work(tmp_path, out):
    (tmp_path / "board-000000.txt").write_text("kept")
    with pytest.raises(InputError):
        write_boards(untouchable(), tmp_path / out)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"]


def test_one_board_formats_refuse_many(tmp_path):
    with pytest.raises(InputError, match="write to a folder"):
        write_boards([BOARD] * 2, tmp_path / "two.mbf")
    assert not list(tmp_path.iterdir())


def test_mbf_refuses_a_wide_board(tmp_path):
    with pytest.raises(InputError, match="at most 255"):
        write_boards([Board([[0] * 256])], tmp_path / "wide.mbf")


def test_convert_goes_by_the_extension_and_keeps_what_exists(run):
    assert run("convert", "-", "--out", "a.mine", input=TEXT).exit_code == 0
    assert Path("a.mine").read_text() == "3x2x1\nMH0\nHHH\n"
    refused = run("convert", "a.mine", "--out", "a.mine", "--format", "text")
    assert refused.exit_code == 2
    assert "--force" in refused.stderr
    run("convert", "a.mine", "--out", "a.mine", "--format", "text", "--force")
    assert Path("a.mine").read_text() == TEXT


def test_convert_to_a_folder_and_back_warns_once_of_the_lost_start(run):
    result = run("convert", "-", "--format", "mbf", "--out", "many/", input=TEXT + "1 2\nS*\n")
    assert result.stderr.count("drops the start cell") == 1
    assert run("convert", "many").stdout == "2 3\n*..\n...\n1 2\n.*\n"


def test_convert_takes_positions(run):
    result = run("convert", "-", "--mines", 1, "--format", "mine", input="1?\n??")
    assert result.stdout == "2x2x1\n1H\nHH\n"
    assert "'?' as a hidden cell" in result.stderr
    assert run("convert", "-", input=result.stdout).stdout == "2 2 1\n1.\n..\n"
    assert "holds boards" in run("convert", "-", "--format", "mbf", input=result.stdout).stderr


def test_convert_takes_the_options_for_reading(run):
    assert run("convert", "-", "--mine-symbol", "#", input="#.S\n...").stdout == TEXT
    assert "hex digit" in run("convert", "-", "--input-format", "mbf-hex", input=TEXT).stderr


def test_convert_names_a_missing_file(run):
    result = run("convert", "absent.txt")
    assert result.exit_code == 2
    assert "cannot read absent.txt" in result.stderr


def test_a_gz_name_is_compressed_and_read_back(run):
    run("convert", "-", "--out", "a.jsonl.GZ", input=TEXT)
    packed = Path("a.jsonl.GZ").read_bytes()
    assert gzip.decompress(packed).startswith(b'{"format":"mstools-board"')
    assert run("convert", "a.jsonl.GZ").stdout == TEXT
    Path("cut.gz").write_bytes(packed[:-9])
    assert "cut.gz: its gzip is damaged" in run("convert", "cut.gz").stderr


@pytest.mark.parametrize("name", ["a.gz", "a.pdf", "a.png", "a.svg", "a.xlsx"])
def test_text_under_any_name_is_read(tmp_path, name):
    (tmp_path / name).write_text(TEXT)
    assert list(read_boards(tmp_path / name)) == [BOARD]


@pytest.mark.parametrize(
    ("options", "warned"),
    [
        (["a.xlsx"], True),
        (["a.csv.gz"], True),
        (["a.pdf", "--format", "text"], True),
        (["a.txt.gz"], False),
        (["a.json"], False),
        (["a.boards"], False),
    ],
)
def test_a_name_that_promises_something_else(run, options, warned):
    result = run("convert", "-", "--out", *options, input=TEXT)
    assert (result.exit_code, "is written as" in result.stderr) == (0, warned)


def test_a_json_file_is_one_list_and_comes_back(run):
    run("convert", "-", "--out", "b.json", input=TEXT * 3)
    text = Path("b.json").read_text()
    assert [board["grid"] for board in json.loads(text)] == [["*..", "..."]] * 3
    assert run("convert", "b.json").stdout == TEXT * 3
    assert "cut off" in run("convert", "-", input=text.removesuffix("]\n")).stderr


def test_a_data_set_is_called_one(run):
    run("dataset", "--preset", "beginner", "--n", 3, "--positions", "all", "--out", "a.jsonl")
    assert "a data set of mstools" in run("convert", "a.jsonl").stderr


def test_spoilers_hide_all_but_the_start(run):
    assert run("convert", "-", "--format", "discord", input=TEXT).stdout == (
        "||:bomb:||||:one:||:zero:\n||:one:||||:one:||||:zero:||\n"
    )
    assert "Discord message holds 2000" in run("gen", "--format", "discord").stderr


def test_help_lists_the_formats(run):
    help = " ".join(run("convert", "--help").stdout.split())
    assert re.search(
        r"--format NAME discord, json, jsonl, .* --input-format NAME boxed, discord", help
    )


@pytest.mark.slow
@pytest.mark.parametrize("words", [["--help"], ["4x2:3,0,u41"], ["-", "--mines", "1"]])
def test_convert_needs_no_numba(words):
    code = (
        f"import sys; from mstools.cli.main import cli; cli(['convert', *{words}], "
        "standalone_mode=False); sys.exit('numba' in sys.modules)"
    )
    root, typed = Path(__file__).parents[2], b"..1*\n..1*\n"
    subprocess.run([sys.executable, "-c", code], cwd=root, input=typed, check=True)


def test_the_command_loads_no_numpy():
    code = "import sys, mstools.cli.commands.convert; sys.exit('numpy' in sys.modules)"
    root = str(Path(__file__).parents[2])
    subprocess.run([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": root}, check=True)


def test_gzip_is_known_by_its_content(run):
    packed = gzip.compress(TEXT.encode())
    Path("boards.txt").write_bytes(packed)
    assert run("convert", "-", input=packed).stdout == run("convert", "boards.txt").stdout == TEXT


def test_a_board_that_begins_as_gzip_does(run):
    board = generate(Rules(139, 31, 2048), 0)
    write_boards([board], "a.mbf")
    assert Path("a.mbf").read_bytes().startswith(b"\x1f\x8b\x08")
    assert (next(read_boards("a.mbf")).mined == board.mined).all()
