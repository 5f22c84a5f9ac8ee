"""An edit changes a kernel's fingerprint by whatever route it reaches the kernel."""

import importlib
import sys

import pytest

from mstools.compiled.fingerprint import fingerprint

LEAF = """
import numpy as np
from mstools.compiled.jit import helper, kernel
STEP, STEPS = 1, np.array([10])

@helper
def bump(x):
    "Adds."
    return x + STEP + STEPS[0] + 100 + 1000

@kernel
def whole(x: int) -> int:
    return bump(x)
"""
ROUTES = {
    "from room.inner.leaf import bump": "bump",
    "from room.inner.leaf import bump as other": "other",
    "from room.inner.leaf import *": "bump",
    "from room.inner import leaf": "leaf.bump",
    "from room.inner import handed_on": "handed_on",
    "import room.inner.leaf": "room.inner.leaf.bump",
    "import room.inner.leaf as far": "far.bump",
    "from .inner import leaf": "leaf.bump",
    "if True: from .inner.leaf import bump": "bump",
    "import importlib; bump = importlib.import_module('room.inner.leaf').bump": "bump",
}
EDITS = {
    "STEPS = 1,": "STEPS = 2,",
    "[10]": "[20]",
    "+ 100 ": "+ 200 ",
    "1000": "2000",
    "x +": "x -",
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    """The kernel of a small package, imported afresh."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("MSTOOLS_CACHE_DIR", str(tmp_path / "cache"))
    inner = tmp_path / "room" / "inner"
    inner.mkdir(parents=True)
    (inner / "__init__.py").write_text("from .leaf import bump as handed_on")

    def load(route, callee, leaf=LEAF):
        (inner / "leaf.py").write_text(leaf)
        top = f"from mstools.compiled.jit import kernel\n@kernel\ndef top(x): return {callee}(x)"
        (inner.parent / "top.py").write_text(f"{route}\n{top}")
        forget_the_room()
        return importlib.import_module("room.top").top

    yield load
    forget_the_room()


def forget_the_room():
    importlib.invalidate_caches()
    for name in [name for name in sys.modules if name.partition(".")[0] == "room"]:
        del sys.modules[name]


@pytest.mark.slow
@pytest.mark.parametrize("route", ROUTES.items(), ids=list(ROUTES))
def test_each_edit_of_a_callee_is_noticed(load, route):
    leaves = [LEAF, *(LEAF.replace(old, new) for old, new in EDITS.items())]
    assert len({fingerprint(load(*route, leaf).py_func) for leaf in leaves}) == len(leaves)


def test_comments_do_not_make_it_compile_again(load):
    route, reworded = next(iter(ROUTES.items())), "# A note.\n" + LEAF.replace("Adds.", "Sums.")
    assert fingerprint(load(*route).py_func) == fingerprint(load(*route, reworded).py_func)


def test_the_edited_code_runs_and_not_that_in_the_cache(load, tmp_path):
    route = "from room.inner import leaf", "leaf.bump"
    assert load(*route)(0) == 1111
    assert list((tmp_path / "cache").rglob("*top*"))
    assert load(*route, LEAF.replace("1000", "2000"))(0) == 2111


def test_an_object_that_cannot_be_followed_is_refused(load):
    with pytest.raises(TypeError, match="cannot tell when"):
        load("class Odd: pass\nodd = Odd()", "odd")(0)


def test_a_kernel_that_is_called_is_compiled_apart(load, tmp_path):
    route = "from room.inner.leaf import whole", "whole"
    assert load(*route)(0) == 1111
    assert load(*route, LEAF.replace("1000", "2000"))(0) == 2111
    kept = [path.name.partition("-")[0] for path in (tmp_path / "cache").rglob("*.kernel")]
    assert sorted(kept) == ["room.inner.leaf.whole", "room.inner.leaf.whole", "room.top.top"]


def test_a_fault_in_compiling_a_called_kernel_reaches_python(load):
    route = "from room.inner.leaf import whole", "whole"
    with pytest.raises(TypeError, match="whole returns float64"):
        load(*route, LEAF.replace("1000", "0.5"))(0)
