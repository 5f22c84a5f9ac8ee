"""The layering of the package."""

import ast
import subprocess
import sys
from pathlib import Path

import mstools

PACKAGE = Path(mstools.__file__).parent
# A part may import those after it.
LAYERS = [
    "__main__",
    "cli",
    "play",
    "review",
    "views",
    "simulation",
    "generation",
    "formats",
    "solver",
    "model",
    "engine",
    "parallel",
    "documents",
    "files",
    "records",
    "jit",
    "cache",
    "linking",
    "rules",
    "errors",
]
LATE_IMPORTS_THAT_POINT_UP = {
    ("model.board", "formats"),
    ("model.position", "formats"),
    ("solver.analysis", "views"),
}


def imports():
    """Pairs of a module and a module that it imports, without the package's name."""
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("mstools."):
                yield module, node.module.removeprefix("mstools.")


def layer(module):
    return module.split(".")[0]


def test_imports_point_down():
    upward = {
        (module, layer(imported))
        for module, imported in imports()
        if module != "__init__" and LAYERS.index(layer(module)) > LAYERS.index(layer(imported))
    }
    assert upward == LATE_IMPORTS_THAT_POINT_UP


def test_the_solver_imports_nothing_that_knows_the_mines():
    used = {imported for module, imported in imports() if layer(module) == "solver"}
    seen = {module for module in used if layer(module) in ("engine", "model")}
    assert seen == {"engine.grid", "engine.random", "engine.view", "model.position"}


def test_help_loads_no_heavy_library():
    program = (
        "import sys; from mstools.cli.main import cli; cli(['--help'], standalone_mode=False); "
        "sys.exit(' '.join({'numba', 'numpy', 'pandas', 'textual'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=PACKAGE.parent, check=True)
