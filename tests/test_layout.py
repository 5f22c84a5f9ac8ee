"""The layers of the package. Their order is in pyproject.toml."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import mstools

PACKAGE = Path(mstools.__file__).parent


def lint_imports(folder):
    program = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    options = ["--no-cache", "--config", PACKAGE.parent / "pyproject.toml"]
    command = [sys.executable, "-c", program, *options]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def test_imports_point_down_and_the_solver_cannot_reach_the_mines():
    result = lint_imports(PACKAGE.parent)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "import mstools.simulation.games",
        "from mstools import Board",
        "from mstools.engine import minefield",
        "from .. import guessing",
        "def late(): from mstools.model.board import Board",
    ],
)
def test_every_form_of_a_wrong_import_is_noticed(package_copy, line):
    (package_copy / "solver" / "logic" / "spy.py").write_text(line)
    result = lint_imports(package_copy.parent)
    assert result.returncode == 1
    assert "mstools.solver.logic.spy" in result.stdout


def test_the_docstring_of_a_package_names_all_its_modules():
    for index in PACKAGE.glob("*/**/__init__.py"):
        names = {path.stem for path in index.parent.glob("[!_]*.py")}
        if index.parent.name not in ("commands", "codecs"):  # one file each, of one pattern
            docstring = ast.get_docstring(ast.parse(index.read_text("utf-8")))
            assert {name for name in names if f"`{name}`" not in docstring} == set(), index


def test_help_loads_no_heavy_library():
    program = (
        "import sys; from mstools.cli.main import cli; cli(['--help'], standalone_mode=False); "
        "sys.exit(' '.join({'numba', 'numpy', 'pandas', 'textual'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=PACKAGE.parent, check=True)


@pytest.mark.slow
def test_a_run_loads_no_pandas(tmp_path):
    program = (
        "import sys; from mstools.cli.main import cli; "
        "cli(['simulate', '--n', '1', '--out', sys.argv[1]], standalone_mode=False); "
        "sys.exit('pandas' in sys.modules)"
    )
    command = [sys.executable, "-c", program, tmp_path / "runs.csv"]
    subprocess.run(command, cwd=PACKAGE.parent, check=True)
