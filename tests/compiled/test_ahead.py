"""Kernels compiled ahead, on a small package of their own."""

import importlib
import sys
from collections import deque

import pytest

from mstools.compiled import ahead, jit
from mstools.compiled.records import scratch

SOURCE = """
from mstools.compiled.jit import kernel
from mstools.compiled.records import Record

class Counter(Record):
    count: int

@kernel
def factorial(counter: Counter, n: int) -> int:
    counter.count += 1
    return n * factorial(counter, n - 1) if n else 1

@kernel
def halves(n: int) -> tuple[int, float]:
    return n // 2, n / 2

@kernel
def both(counter: Counter) -> tuple[int, float]:
    return halves(factorial(counter, 5) + 1)
"""


@pytest.fixture
def parts(tmp_path, monkeypatch):
    (tmp_path / "parts.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MSTOOLS_CACHE_DIR", str(tmp_path / "cache"))
    yield importlib.import_module("parts")
    del sys.modules["parts"]


def test_another_process_compiles_what_this_one_then_only_loads(parts, monkeypatch):
    assert not parts.factorial.is_ready()
    done = []
    ahead._compile_elsewhere(deque([parts.factorial, parts.halves]), lambda: done.append(True))
    assert len(done) == 2
    monkeypatch.delattr(jit, "compile_alone")
    counter = scratch(parts.Counter)
    assert parts.both(counter) == (60, 60.5)
    assert counter.count == 6


def test_all_is_compiled_even_if_the_other_processes_fail(parts, monkeypatch):
    monkeypatch.setattr(ahead, "_KERNELS_A_PROCESS", 1)
    monkeypatch.setattr(ahead, "_BOOT", "print(flush=True); input()")
    ahead.compile_ahead("parts")
    assert parts.both(scratch(parts.Counter)) == (60, 60.5)
