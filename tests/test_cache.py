"""The cache of compiled kernels, tried on a copy of the package with its quickest kernel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mstools


@pytest.fixture
def gen(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(mstools.__file__).parent, tmp_path / "mstools", ignore=ignored)

    def run(cache=tmp_path / "cache"):
        command = [sys.executable, "-B", "-m", "mstools", "gen", "--seed", "1"]
        environment = os.environ | {"MSTOOLS_CACHE_DIR": str(cache)}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )

    return run


def test_only_the_first_run_compiles_until_a_callee_changes(gen, tmp_path):
    installed = set((tmp_path / "mstools").rglob("*"))
    first, second = gen(), gen()
    assert "Compiling" in first.stderr
    assert "Compiling" not in second.stderr
    assert second.stdout == first.stdout
    assert set((tmp_path / "mstools").rglob("*")) == installed  # so it may be read-only

    callee = tmp_path / "mstools" / "engine" / "random.py"
    callee.write_text(callee.read_text().replace("stream.drawn += 1", "stream.drawn += 2"))
    assert gen().stdout != first.stdout


def test_it_runs_where_no_cache_can_be_written(gen, tmp_path):
    (tmp_path / "file").touch()
    result = gen(cache=tmp_path / "file" / "cache")
    assert "MSTOOLS_CACHE_DIR" in result.stderr
    assert result.stdout.count("*") == 99
