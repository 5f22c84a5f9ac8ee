"""Real Dask processes, on loopback only."""

import json
import os
import socket
import subprocess
from pathlib import Path

import pandas as pd
import psutil
import pytest

import mstools
from mstools import MstoolsError, Rules
from mstools.simulation import cluster

pytestmark = pytest.mark.slow

distributed = pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def scheduler(spawn, wait_until, tmp_path):
    file = tmp_path / "scheduler.json"
    options = ("--port", 0, "--scheduler-file", file, *LOOPBACK)
    without_mstools = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    process = spawn("-m", "dask", "scheduler", *options, env=without_mstools)
    wait_until(lambda: file.exists() and file.read_text().endswith("}"), process)
    process.address = json.loads(file.read_text())["address"]
    return process


@pytest.fixture
def start_workers(scheduler, spawn, tmp_path):
    def start(count, *more):
        options = ("--nthreads", 1, "--no-nanny", "--local-directory", tmp_path, *LOOPBACK)
        workers = [
            spawn("-m", "dask", "worker", scheduler.address, *options, *more) for _ in range(count)
        ]
        with distributed.Client(scheduler.address) as client:
            client.wait_for_workers(count, timeout=120)
        return workers

    return start


def has_games():
    return Path("games.csv").exists() and len(Path("games.csv").read_text().splitlines()) > 20


def test_a_run_survives_a_killed_worker(run, scheduler, start_workers, spawn, wait_until, gated):
    command = ("simulate", "--preset", "beginner", "--strategy", gated, "--seed", 1, "--n", 3000)
    Path("slow").rename("not-yet")
    plain = run(*command, "--jobs", 1, "--games-out", "-").stdout
    Path("not-yet").rename("slow")
    doomed, _ = start_workers(2)
    options = ("--scheduler", scheduler.address, "--games-out", "games.csv")
    client = spawn("-m", "mstools", *command, *options)
    wait_until(has_games, client)
    doomed.kill()
    assert len(pd.read_csv("games.csv")) < 3000
    Path("slow").unlink()
    assert client.wait() == 0
    assert Path("games.csv").read_text() == plain


@pytest.mark.skipif(os.name != "posix", reason="the strategy hangs in libc")
def test_children_end_with_their_client_or_their_worker(
    scheduler, start_workers, spawn, wait_until, hanging, assert_all_end, tmp_path
):
    (worker,) = start_workers(1)
    command = ("-m", "mstools", "simulate", "--strategy", hanging, "--scheduler", scheduler.address)
    for killed in "client", "worker":
        client = spawn(*command)
        wait_until((tmp_path / "hung").exists, client)
        children = psutil.Process(worker.pid).children(recursive=True)
        (client if killed == "client" else worker).kill()
        assert_all_end(children)
        (tmp_path / "hung").unlink()


def test_a_cluster_plays_as_one_core_does(scheduler, start_workers, program):
    def played(strategy, n, **options):
        rules = Rules.preset("beginner")
        table = mstools.simulate(rules, n, 1, strategy=strategy, faults="lose", **options)
        return table.drop(columns="seconds")

    start_workers(1)
    for run in ("safest", 2000), (program("if len(hidden) < 60: sys.exit()"), 30):
        plain = played(*run, jobs=1)
        pd.testing.assert_frame_equal(played(*run, scheduler=scheduler.address), plain)
    assert plain.faults[0]


def test_a_worker_with_another_solver_is_refused(scheduler, start_workers, spawn, tmp_path):
    (tmp_path / "old.py").write_text("import mstools.version as v; v.__version__ = '0.0.1'")
    command = ("-m", "mstools", "simulate", "--scheduler", scheduler.address)
    client = spawn(*command, stderr=subprocess.PIPE)
    assert any(line.startswith("Waiting for a worker") for line in client.stderr)
    start_workers(1, "--preload", tmp_path / "old.py")
    assert "joined later has a different solver (0.0.1" in client.stderr.read()
    with pytest.raises(MstoolsError, match=r"worker at tcp://127.* different solver \(0\.0\.1"):
        mstools.simulate(Rules.preset("beginner"), scheduler=scheduler.address)


def test_a_run_waits_for_workers_and_stops_without_its_scheduler(scheduler, spawn):
    command = ("-m", "mstools", "simulate", "--scheduler", scheduler.address)
    client = spawn(*command, stderr=subprocess.PIPE)
    assert any(line.startswith("Waiting for a worker") for line in client.stderr)
    scheduler.kill()
    errors = client.stderr.read()
    assert client.wait() == 1
    assert "Error: lost the scheduler" in errors
    assert "Traceback" not in errors, errors


@pytest.mark.parametrize("listening", [False, True])
def test_an_unreachable_scheduler_is_an_error(run, monkeypatch, listening):
    monkeypatch.setattr(cluster, "TIMEOUT_SECONDS", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        if listening:
            unanswered.listen()
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        result = run("simulate", "--scheduler", address)
    assert result.exit_code == 1
    assert f"no Dask scheduler answers at {address}" in result.stderr


@pytest.mark.parametrize("address", ["", "127.0.0.1", "127.0.0.1:port", "tpc://127.0.0.1:0"])
def test_a_malformed_address_is_bad_input(run, address):
    result = run("simulate", "--scheduler", address)
    assert result.exit_code == 2
    assert "is not an address like" in result.stderr
