"""Compiled code does not check its indices. Here it does, so all is compiled a second time."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.bounds
def test_no_index_is_out_of_bounds(package_copy):
    # A check sees a record's capacity, not the board: so make the largest board a small one.
    rules = package_copy / "rules.py"
    source = rules.read_text()
    assert "MAX_CELLS = 1_000_000" in source
    rules.write_text(source.replace("MAX_CELLS = 1_000_000", "MAX_CELLS = 50 * 50"))

    result = subprocess.run(
        [sys.executable, Path(__file__).with_name("odd_boards.py")],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "PYTHONPATH": str(package_copy.parent)},
        capture_output=True,
        text=True,
    )
    print(*result.stdout.splitlines()[-1:])  # the counts, or the rules that failed
    assert result.returncode == 0, result.stderr
