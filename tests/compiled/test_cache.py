"""The cache of compiled kernels, tried on a copy of the package with its quickest kernel."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def gen(package_copy, tmp_path):
    def run(cache=tmp_path / "cache"):
        command = [sys.executable, "-B", "-m", "mstools", "gen", "--seed", "1"]
        environment = os.environ | {"MSTOOLS_CACHE_DIR": str(cache)}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )

    return run


def test_only_first_runs_compile_even_two_at_once_until_a_callee_changes(gen, package_copy):
    installed = set(package_copy.rglob("*"))
    with ThreadPoolExecutor(2) as pool:
        first, rival = (run.result() for run in [pool.submit(gen), pool.submit(gen)])
    later = gen()
    assert "Compiling" in first.stderr + rival.stderr
    assert "Compiling" not in later.stderr
    assert first.stdout == rival.stdout == later.stdout
    assert set(package_copy.rglob("*")) == installed  # so it may be read-only

    callee = package_copy / "engine" / "random.py"
    callee.write_text(callee.read_text().replace("stream.drawn += 1", "stream.drawn += 2"))
    assert gen().stdout != first.stdout


def test_a_damaged_kernel_is_compiled_again_and_an_unused_one_goes(gen, tmp_path):
    first = gen()
    (kept,) = (tmp_path / "cache" / "kernels").iterdir()
    damaged = bytearray(kept.read_bytes())
    damaged[2000] ^= 1  # in the machine code, which unpickling would not notice
    kept.write_bytes(damaged)
    unused = kept.with_stem("unused")
    unused.touch()
    os.utime(unused, (0, time.time() - 15 * 24 * 3600))

    second = gen()
    assert "Compiling" in second.stderr
    assert second.stdout == first.stdout
    assert kept.read_bytes() != damaged
    assert not unused.exists()


def test_it_runs_where_no_cache_can_be_written(gen, tmp_path):
    (tmp_path / "file").touch()
    result = gen(cache=tmp_path / "file" / "cache")
    assert "MSTOOLS_CACHE_DIR" in result.stderr
    assert result.stdout.count("*") == 99
