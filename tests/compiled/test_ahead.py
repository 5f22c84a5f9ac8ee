"""Kernels compiled ahead, on a small package of their own."""

import importlib
import sys
import time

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

@kernel
def double(n: int) -> int:
    return 2 * n
"""


@pytest.fixture
def parts(tmp_path, monkeypatch):
    (tmp_path / "parts.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MSTOOLS_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(ahead, "core_count", lambda: 2)
    ahead.compile_ahead.cache_clear()
    monkeypatch.setattr(ahead, "KERNELS", kernels := [])
    monkeypatch.setattr(jit, "KERNELS", kernels)
    yield importlib.import_module("parts")
    del sys.modules["parts"]


@pytest.mark.slow
def test_another_process_compiles_what_this_one_then_only_loads(parts, monkeypatch):
    compile_alone, compiled_here = jit.compile_alone, []

    def compile_last(function, signature):
        compiled_here.append(function.__name__)
        deadline = time.monotonic() + 120
        while not parts.double.is_ready() and time.monotonic() < deadline:
            time.sleep(0.05)
        return compile_alone(function, signature)

    monkeypatch.setattr(jit, "compile_alone", compile_last)
    ahead.compile_ahead("parts")
    counter = scratch(parts.Counter)
    assert parts.both(counter) == (60, 60.5)
    assert (counter.count, compiled_here) == (6, ["factorial"])


def test_all_is_compiled_even_if_the_other_processes_fail(parts, monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    ahead.compile_ahead("parts")
    assert parts.double.is_ready()
    assert parts.both(scratch(parts.Counter)) == (60, 60.5)
