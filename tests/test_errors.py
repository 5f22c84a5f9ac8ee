"""Errors and notices are data, which each front end words."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import mstools
from mstools.cli import flag_for
from mstools.errors import InputError, Notice, Phrase, error_context
from mstools.formats.reading import find_position
from mstools.model.assumptions import Given


def test_python_is_told_of_a_parameter_and_the_command_line_of_a_flag(run, tmp_path):
    (tmp_path / "{a}--b.txt").write_text("")
    with pytest.raises(InputError) as caught:
        mstools.write_boards([], "{a}--b.txt")
    assert str(caught.value) == "{a}--b.txt exists: add `force=True` to replace it"
    printed = run("gen", "--out", "{a}--b.txt").stderr
    assert printed.endswith("Error: {a}--b.txt exists: add --force to replace it\n")


def test_an_error_keeps_its_parts_through_its_places_and_a_pickle():
    hint = Phrase("add {zero_symbol}", zero_symbol=" ")
    with pytest.raises(InputError) as caught, error_context("a.txt"), error_context("line 2"):
        raise InputError("spaces may be cells", hint=hint)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.place, error.cause) == ("a.txt: line 2", "spaces may be cells")
    assert error.worded(flag_for) == "a.txt: line 2: spaces may be cells: add --zero-symbol ' '"


def test_a_notice():
    notice = Notice("Resuming", Phrase("{restart} would start afresh", restart=True))
    assert notice.worded(flag_for) == "Resuming (--restart would start afresh)."
    assert str(notice) == "Resuming (`restart=True` would start afresh)."


PACKAGE = Path(mstools.__file__).parent
COMMAND = re.compile(r"mstools [a-z]+ [^`]*")  # to the end of the string, or of its quotation
COMMANDS_IN_PIECES = {"play/match.py", "play/saves.py", "play/session.py"}


def strings_in(file):
    """All but the docstrings."""
    nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    values = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
    return [value for value in values if isinstance(value, str)]


@pytest.mark.slow
def test_only_the_command_line_names_a_flag_outside_a_command_to_run():
    files = {file.relative_to(PACKAGE).as_posix(): file for file in PACKAGE.rglob("*.py")}
    naming = {
        name
        for name, file in files.items()
        if any(re.search("--[a-z]", COMMAND.sub("", text)) for text in strings_in(file))
    }
    assert "cli/format_options.py" in naming
    assert not {name for name in naming if not name.startswith("cli/")} - COMMANDS_IN_PIECES


def test_a_reader_returns_its_notices_and_logs_them(tmp_path, caplog):
    caplog.set_level("INFO", "mstools")
    (tmp_path / "a").write_text("  1.\n  1.")
    (notice,) = find_position(tmp_path / "a", Given(1), {}).notices
    assert notice.hint.parameters == {"zero_symbol": " "}
    assert [record.msg for record in caplog.records] == [notice]


def test_a_notice_is_logged_before_the_board_that_it_is_about(tmp_path, caplog):
    caplog.set_level("INFO", "mstools")
    (tmp_path / "a").write_text("1 2\nx.\n1 2\nx.")
    boards = mstools.read_boards(tmp_path / "a")
    next(boards)
    assert caplog.messages == ["Reading 'X' as a mine (`mine_symbol` changes that)."]
