import io
import subprocess
from pathlib import Path

import pandas as pd
import pytest

SIMULATE = ("simulate", "--preset", "beginner", "--seed", 1, "--strategy", "basic", "--n", 20)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["g.csv", "g.json"])
def test_a_second_run_on_one_file_is_refused(run, spawn, wait_until, gated, name):
    command = (*SIMULATE, "--strategy", gated, "--n", 2000, "--jobs", 1, "--games-out", name)
    first = spawn("-m", "mstools", *command)
    wait_until(lambda: any(path.stat().st_size for path in Path().glob(f"*{name}*")), first)
    second = run(*command)
    assert (second.exit_code, f"another run is writing {name}" in second.stderr) == (2, True)
    Path("slow").unlink()
    assert first.wait() == 0
    assert list(getattr(pd, f"read_{name[2:]}")(name).game) == list(range(2000))


@pytest.mark.parametrize("name", ["g.csv.gz", "g.json"])
def test_force_replaces_an_earlier_file_unless_it_has_the_users_columns(run, name):
    Path(name).write_text("game,won,guesses\n0,1,0\n")
    for _ in range(2):
        assert run(*SIMULATE, "--games-out", name, "--force").exit_code == 0
    games = pd.read_json(name) if name == "g.json" else pd.read_csv(name)
    assert len(games) == 20
    games.assign(notes="mine").to_csv(name, index=False)
    assert "would lose your 'notes'" in run(*SIMULATE, "--games-out", name, "--force").stderr
    assert "notes" in pd.read_csv(name)


@pytest.mark.parametrize("name", ["g.csv", "g.json", "g.csv.gz"])
@pytest.mark.parametrize("more", [[], ["--restart"]])
def test_another_runs_games_are_kept(run, name, more):
    run(*SIMULATE, "--games-out", name)
    before = {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}
    result = run(*SIMULATE, "--seed", 2, "--games-out", name, *more)
    assert (result.exit_code, f"{name} exists: add --force" in result.stderr) == (2, True)
    assert {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()} == before


def test_the_hidden_games_of_a_killed_run_are_kept(run):
    Path(".g.json.part").write_text("game,won,guesses\n0,1,0\n")
    assert ".g.json.part exists" in run(*SIMULATE, "--games-out", "g.json").stderr
    assert Path(".g.json.part").read_text().endswith("0,1,0\n")


def test_a_run_without_games_leaves_no_file(run):
    assert run("simulate", "--boards", "absent.txt", "--games-out", "g.csv").exit_code == 2
    assert not Path("g.csv").exists()


def test_a_misleading_name_gets_a_warning(run):
    errors = run(*SIMULATE, "--out", "s.xlsx", "--games-out", "g.npz").stderr
    assert "s.xlsx is written as CSV" in errors
    assert "g.npz is written as CSV" in errors


def test_a_strategys_prints_stay_out_of_a_table(spawn, tmp_path):
    (tmp_path / "loud.py").write_text(
        "import os\nprint('loading')\n"
        "def choose(position):\n"
        "    print('thinking'), os.write(1, b'in C\\n')\n"
        "    return position.hidden[0]\n"
    )
    command = (*SIMULATE, "--strategy", "loud.py:choose", "--jobs", 1, "--out", "-")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    out, errors = spawn("-m", "mstools", *command, **pipes).communicate()
    assert list(pd.read_csv(io.StringIO(out)).games) == [20]
    assert all(words in errors for words in ("loading", "thinking", "in C", "Win rate"))
