"""The options that commands share, and their completion in a shell."""

import pytest
from click.testing import CliRunner

from mstools.cli.main import cli


@pytest.mark.parametrize(
    ("options", "size", "mines"),
    [
        ("--rows 5 --cols 4 --mines 3", "5 4", 3),
        ("--preset beginner --rows 5", "5 9", 10),
        ("--mines 3", "16 30", 3),
    ],
)
def test_numbers_replace_those_of_a_preset(run, options, size, mines):
    board = run("gen", *options.split()).stdout
    assert (board.splitlines()[0], board.count("*")) == (size, mines)


@pytest.mark.parametrize("command", ["gen", "play", "simulate"])
def test_half_a_size_is_refused(run, command):
    result = run(command, "--rows", 5, "--mines", 3)
    assert (result.exit_code, "needs --cols, or --preset" in result.stderr) == (2, True)


def test_a_bad_cell_names_its_option(run):
    assert "'--start': '3' is not a cell" in run("gen", "--start", 3).stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sim", "plain,simulate"),
        ("gen --pres", "plain,--preset"),
        ("play --preset ex", "plain,expert"),
        ("simulate --strategy loo", "plain,lookahead"),
        ("compare safest mi", "file,mi"),
        ("analyze po", "file,po"),
        ("simulate --boards bo", "file,bo"),
    ],
)
def test_completion(typed, offered):
    asked = {
        "_MSTOOLS_COMPLETE": "bash_complete",
        "COMP_WORDS": f"mstools {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert CliRunner().invoke(cli, prog_name="mstools", env=asked).stdout.strip() == offered
