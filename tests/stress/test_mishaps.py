"""Real processes that run short of memory, lose their reader, or are stopped at once."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import mstools
from mstools.parallel import BYTES_PER_JOB

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs sh, /proc and ulimit -v")

SIMULATE = "simulate --preset beginner --n 500 --seed 1"


@pytest.fixture
def start(tmp_path):
    """Start the program after some lines of Python."""

    def started(command, before="", **pipes):
        program = f"{before}\nfrom mstools.__main__ import main\nmain()"
        return subprocess.run(
            [sys.executable, "-c", program, *command.split()],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(Path(mstools.__file__).parents[1])},
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | pipes,
        )

    return started


def leaving(megabytes):
    """Lines that limit the address space to what the libraries need and so much more."""
    return (
        "import resource, mstools.simulation.api\n"
        "used = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()\n"
        f"resource.setrlimit(resource.RLIMIT_AS, (used + {megabytes} * 10**6,) * 2)"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [f"{SIMULATE} --games-out -", "gen --no-guess --n 300 --seed 1"]
)
def test_fewer_jobs_run_where_memory_is_limited(run, start, command):
    expected = run(*command.split()).stdout
    result = start(f"{command} --jobs 8", leaving(BYTES_PER_JOB // 10**6 + 200))
    assert "running 1 of 8 jobs" in result.stderr
    assert (result.returncode, result.stdout) == (0, expected)


@pytest.mark.slow
def test_no_room_for_one_job(start):
    result = start(SIMULATE, leaving(400))
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("Error: out of memory: cannot reserve ")


def test_no_room_for_a_thread(start):
    result = start("gen", "import threading; threading.stack_size(2**50)")
    assert result.returncode == 1
    assert result.stderr.endswith("ask for fewer --jobs\n")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["gen --n 1000000000", f"{SIMULATE} --games-out -"])
def test_a_closed_pipe_ends_it_quietly(start, command):
    reader, writer = os.pipe()
    os.close(reader)
    result = start(command, stdout=writer)
    os.close(writer)
    assert result.returncode == 1
    assert "Error" not in result.stderr


def test_ctrl_c_while_the_program_loads(start):
    before = (
        "import sys\n"
        "def interrupt(event, details):\n"
        "    if event == 'import' and details[0] == 'click':\n"
        "        raise KeyboardInterrupt\n"
        "sys.addaudithook(interrupt)"
    )
    result = start("gen", before)
    assert (result.returncode, result.stderr) == (130, "")


def test_ctrl_c_leaks_nothing_where_processes_are_spawned(start):
    """As on macOS, and from Python 3.14 everywhere."""
    before = (
        "import multiprocessing; multiprocessing.set_start_method('spawn')\n"
        "from mstools.simulation.tally import Tally\n"
        "def interrupt(*_): raise KeyboardInterrupt\n"
        "Tally.wanted_part = interrupt"
    )
    result = start(SIMULATE, before)
    assert (result.returncode, result.stderr.splitlines()[-1]) == (130, "Interrupted.")
