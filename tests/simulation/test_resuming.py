import errno
import io
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from mstools.simulation import games_file, provenance, resuming
from mstools.simulation.resuming import CheckpointFile
from mstools.simulation.summary_file import SummaryFile
from mstools.simulation.tally import Tally
from mstools.solver.strategies import STRATEGIES
from mstools.storage.tables import TableKind
from tests.mutation import mutants

RULES = ("--preset", "beginner", "--strategy", "safest")
FILES = ("--out", "row.csv", "--games-out", "games.csv")
COMMAND = ("simulate", *RULES, "--n", 3000, *FILES)
NO_RUNS = {"runs": [], "seeds": None, "out": "-", "games_out": None}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture
def interrupted(run, monkeypatch):
    """Run a command, and press Ctrl-C once a run has some games."""

    def invoke(*arguments, after=50, when=lambda tally: True):
        add = Tally.add

        def add_and_interrupt(tally, played):
            add(tally, played)
            if tally.games >= after and when(tally):
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(Tally, "add", add_and_interrupt)
            assert run(*arguments).exit_code == 130

    return invoke


def rows(path):
    return pd.read_csv(path).drop(columns="seconds")


def assert_as_unbroken(run, *command):
    """The command's files are those of a run with the same seed that nothing stopped."""
    seed = pd.read_csv("row.csv").seed[0]
    run(*command, "--seed", seed, "--out", "plain.csv", "--games-out", "plain-games.csv")
    pd.testing.assert_frame_equal(rows("row.csv"), rows("plain.csv"))
    assert Path("games.csv").read_bytes() == Path("plain-games.csv").read_bytes()


@pytest.mark.slow
@posix_only
def test_a_run_survives_sigkill(run, spawn, wait_until, gated, state_folder):
    command = ("simulate", "--preset", "beginner", "--strategy", gated, "--n", 3000, *FILES)
    process = spawn("-m", "mstools", *command, "--jobs", 2, stderr=subprocess.PIPE)
    wait_until(lambda: any(state_folder.rglob("*.json")), process)
    size = Path("games.csv").stat().st_size
    wait_until(lambda: Path("games.csv").stat().st_size > size, process)
    process.kill()
    process.communicate()  # returns only once the worker processes have gone too
    Path("slow").unlink()
    assert re.search(r"Resuming after [1-9]", run(*command, "--jobs", 1).stderr)
    assert_as_unbroken(run, *command, "--jobs", 1)
    assert not any(path.is_file() for path in state_folder.rglob("*"))


@pytest.mark.slow
@posix_only
def test_ctrl_c_records_the_first_games(run, spawn, wait_until):
    process = spawn("-m", "mstools", "simulate", *RULES, "--n", 10**12, *FILES)
    wait_until(lambda: Path("games.csv").exists() and Path("games.csv").stat().st_size, process)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert_as_unbroken(run, "simulate", *RULES, "--n", pd.read_csv("row.csv").games[0])


@pytest.mark.slow
@posix_only
def test_a_run_survives_a_games_file_that_cannot_grow(run, spawn):
    import resource

    run("simulate", *RULES, "--n", 1)  # compiled code would not fit either
    process = spawn(
        *("-m", "mstools", *COMMAND),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        stderr=subprocess.PIPE,
    )
    assert "Error: games.csv: File too large" in process.communicate()[1]
    assert process.returncode == 1
    assert "Resuming" in run(*COMMAND).stderr
    assert_as_unbroken(run, *COMMAND)


def test_a_finished_run_survives_a_summary_that_cannot_be_written(run, monkeypatch):
    def fail(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(SummaryFile, "add", fail)
        assert run(*COMMAND).exit_code == 1
    assert "Resuming after 3,000 games" in run(*COMMAND).stderr
    assert_as_unbroken(run, *COMMAND)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        COMMAND,
        ("simulate", *RULES, "--precision", 0.8, *FILES),
        ("compare", "safest", "basic", "--preset", "beginner", "--n", 3000, *FILES),
        ("simulate", "--boards", "boards.txt", "--strategy", "basic", *FILES),
    ],
)
def test_the_final_row_replaces_the_partial_ones(run, interrupted, command):
    run("gen", "--preset", "beginner", "--n", 1000, "--out", "boards.txt")
    interrupted(*command)
    partial = rows("row.csv")
    interrupted(*command)
    assert list(rows("row.csv").games > partial.games) == [True] * len(partial)
    assert f"of seed {partial.seed[0]} (--restart" in run(*command).stderr
    assert_as_unbroken(run, *command)


def test_a_sweep_resumes_inside_a_run(run, interrupted):
    Path("s.toml").write_text('size = "5x5"\nmines = [2, 3, 4]\nstrategy = "basic"\nn = 500')
    interrupted("sweep", "s.toml", when=lambda tally: tally.run.source.mines == 3)
    partial = rows("results/s.csv")
    assert list(partial.games == 500) == [True, False]
    assert f"Resuming after {partial.games.sum()} games" in run("sweep", "s.toml").stderr
    Path("s.toml").write_text(Path("s.toml").read_text() + f"\nseed = {partial.seed[0]}")
    run("sweep", "s.toml", "--out", "plain.csv")
    pd.testing.assert_frame_equal(rows("results/s.csv"), rows("plain.csv"))


def test_a_sweep_resumes_in_its_second_seed_and_no_other_seeds_take_it_over(run, interrupted):
    config = 'size = "5x5"\nmines = 3\nstrategy = "basic"\nn = 500\nseed = '
    Path("s.toml").write_text(config + "[1, 2]")
    interrupted("sweep", "s.toml", when=lambda tally: tally.seed == 2)
    assert (
        "Resuming"
        not in run("sweep", "-", "--out", "results/s.csv", input=config + "[1, 3]").stderr
    )
    assert "Resuming" in run("sweep", "s.toml").stderr
    table = rows("results/s.csv")
    assert (list(table.seed), list(table.games)) == ([1, 2, 3], [500] * 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    "change", [("--seed", 2), ("--mines", 11), ("--n", 2999), ("--strategy", "basic")]
)
def test_another_command_leaves_the_checkpoint_alone(run, interrupted, change):
    command = ("simulate", *RULES, "--n", 3000, "--seed", 1, "--out", "row.csv")
    interrupted(*command)
    assert "Resuming" not in run(*command, *change).stderr
    assert "Resuming" in run(*command).stderr
    assert len(rows("row.csv")) == 2


def test_restart_declines(run, interrupted, state_folder):
    interrupted(*COMMAND)
    assert "Resuming" not in run(*COMMAND, "--restart").stderr
    assert list(rows("row.csv").games == 3000) == [False, True]
    assert not any(state_folder.rglob("*.json"))


def test_another_solver_goes_on_only_if_it_plays_the_same(run, interrupted, monkeypatch):
    interrupted(*COMMAND)
    monkeypatch.setattr(provenance, "solver_identity", lambda: "faster")
    interrupted(*COMMAND)
    assert len(rows("row.csv")) == 1
    monkeypatch.setattr(provenance, "solver_identity", lambda: "weaker")
    monkeypatch.setitem(STRATEGIES, "safest", STRATEGIES["logic"])
    assert "Starting afresh: the play of safest has changed" in run(*COMMAND).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("choice", "reason"),
    [
        ("position.hidden[WEIGHT]", "the play of agent.py:choose has changed"),
        ("secrets.choice(position.hidden)", "weights.txt, which a strategy reads, has changed"),
    ],
)
def test_other_weights_start_afresh(spawn, interrupted, monkeypatch, choice, reason):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("agent.py").write_text(
        "import pathlib, secrets\n"
        "WEIGHT = int(pathlib.Path('weights.txt').read_text())\n"
        f"def choose(position): return {choice}\n"
    )
    Path("weights.txt").write_text("0")
    command = (
        "simulate",
        *RULES,
        "--strategy",
        "agent.py:choose",
        "--n",
        1000,
        "--jobs",
        1,
        *FILES,
    )
    interrupted(*command)
    interrupted(*command)
    assert len(rows("row.csv")) == 1
    Path("weights.txt").write_text("-1")
    _, errors = spawn("-m", "mstools", *command, stderr=subprocess.PIPE).communicate()
    assert re.search(f"Starting afresh: .*{reason}", errors)


@pytest.mark.slow
@pytest.mark.parametrize("edited", ["gated.py", "boards.txt", "games.csv"])
def test_an_edited_file_starts_afresh(run, interrupted, gated, edited):
    Path("slow").unlink()
    run("gen", "--preset", "beginner", "--n", 300, "--out", "boards.txt")
    command = ("simulate", "--boards", "boards.txt", "--strategy", gated, "--jobs", 1, *FILES)
    interrupted(*command)
    Path(edited).write_text("\n" + Path(edited).read_text())
    games = Path("games.csv").read_bytes()
    assert re.search("(?s)Starting afresh.*games.csv exists", run(*command).stderr)
    assert Path("games.csv").read_bytes() == games
    assert "Starting afresh" in run(*command, "--force").stderr
    assert list(pd.read_csv("games.csv").game) == list(range(300))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "reason", "is_kept"),
    [
        ("}}", "", "is damaged", False),
        ('"won": ', '"won": 1', "checksum does not match", False),
        ('"version": 2', '"version": 3', "newer mstools", True),
    ],
)
def test_an_unfit_checkpoint_is_passed_over(
    run, interrupted, state_folder, old, new, reason, is_kept
):
    interrupted(*COMMAND)
    file = next(state_folder.rglob("*.json"))
    file.write_text(file.read_text().replace(old, new))
    result = run(*COMMAND, "--force")
    assert (result.exit_code, reason in result.stderr, file.exists()) == (0, True, is_kept)
    assert rows("row.csv").wins[1] == pd.read_csv("games.csv").won.sum()
    assert len(pd.read_csv("games.csv")) == 3000


def test_no_damage_changes_what_a_checkpoint_says(state_folder):
    checkpoint = CheckpointFile(NO_RUNS)
    checkpoint.save(seed=1, games=20, sums={"won": 7.0})
    checkpoint.release()
    (file,) = state_folder.rglob("*.json")
    whole = {"command": NO_RUNS, "seed": 1, "games": 20, "sums": {"won": 7.0}}
    for mutant in mutants([file.read_bytes()], 100):
        file.write_bytes(mutant)
        assert checkpoint.take_over(None) in (None, whole)
        checkpoint.release()


def test_a_running_command_keeps_its_checkpoint():
    running = CheckpointFile(NO_RUNS)
    running.save(seed=1)
    assert CheckpointFile(NO_RUNS).take_over(None) is None
    running.release()
    assert CheckpointFile(NO_RUNS).take_over(None)["seed"] == 1


def test_a_run_goes_on_without_a_state_folder(run, monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("MSTOOLS_STATE_DIR", "file/state")
    result = run(*COMMAND)
    assert (result.exit_code, result.stderr.count("Cannot save a checkpoint")) == (0, 1)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["csv.gz", "json", "parquet"])
def test_files_of_other_kinds_resume(run, interrupted, kind):
    if kind == "parquet":
        pytest.importorskip("pyarrow")
    read = getattr(pd, f"read_{kind.removesuffix('.gz')}")
    command = ("compare", "safest", "basic", "--preset", "beginner", "--n", 500, "--seed", 1)
    files = ("--out", f"row.{kind}", "--games-out", f"games.{kind}")
    interrupted(*command, *files)
    assert len(read(f"games.{kind}")) == read(f"row.{kind}").games.sum() < 1000
    assert "Resuming" in run(*command, *files).stderr
    run(*command, *FILES)
    for name in "row", "games":
        found, plain = (
            table.drop(columns=["seconds", "settings", "boards"], errors="ignore")
            for table in (read(f"{name}.{kind}"), pd.read_csv(f"{name}.csv"))
        )
        pd.testing.assert_frame_equal(found, plain, check_dtype=False)
    assert len(list(Path().iterdir())) == 4


def test_games_begun_as_text_with_fewer_columns_go_on_so(run, interrupted, monkeypatch):
    command = ("simulate", *RULES, "--n", 500, "--games-out", "games.json")
    with monkeypatch.context() as patch:
        patch.setattr(TableKind, "named", lambda _: TableKind())
        patch.setattr(games_file, "GAME_COLUMNS", ["game", "won", "guesses"])
        interrupted(*command)
    assert "Resuming" in run(*command).stderr
    games = pd.read_csv("games.json")
    assert (list(games), list(games.game)) == (["game", "won", "guesses"], list(range(500)))


def test_notes_on_a_partial_row_stay(run, interrupted):
    interrupted(*COMMAND)
    noted = pd.read_csv("row.csv").assign(first_click="Safe", notes="mine")
    noted.to_csv("row.csv", sep=";", decimal=",", index=False)
    run(*COMMAND)
    (row,) = pd.read_csv("row.csv", sep=";", decimal=",").itertuples()
    assert (row.games, row.win_rate, row.notes) == (3000, pytest.approx(row.wins / 3000), "mine")


@pytest.fixture
def held_open(monkeypatch):
    """The summary cannot be replaced, as on Windows while Excel has it open."""
    replace = Path.replace

    def refuse(draft, target):
        if target.name == "row.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr("time.sleep", lambda _: None)
    return lambda: monkeypatch.setattr(Path, "replace", replace)


@pytest.mark.parametrize(
    "command",
    [("simulate", *RULES, "--n", 100), ("compare", "safest", "basic", "--n", 9), ("sweep", "-")],
)
def test_results_are_printed_even_if_the_summary_is_held_open(run, held_open, command):
    config = 'preset = "beginner"\nstrategy = "safest"\nn = 100'
    result = run(*command, "--out", "row.csv", input=config)
    assert (result.exit_code, "Added to" in result.stdout) == (2, False)
    assert "the same command records them" in result.stderr
    held_open()
    assert "Resuming" in run(*command, "--out", "row.csv", input=config).stderr
    assert f"{rows('row.csv').win_rate[0]:.2%}" in result.stdout


def test_without_a_checkpoint_the_row_is_printed_and_the_games_are_kept(run, held_open):
    boards = run("gen", "--preset", "beginner", "--n", 20).stdout
    options = "--boards", "-", "--strategy", "basic", "--out", "row.csv", "--games-out", "g.json"
    errors = run("simulate", *options, input=boards).stderr
    row = pd.read_csv(io.StringIO(errors.partition("yourself:\n")[2]), nrows=1)
    assert (row.games[0], row.wins[0]) == (20, pd.read_json("g.json").won.sum())


@pytest.mark.slow
def test_a_resumed_tournament_ends_in_the_order_of_its_ranks(run, interrupted):
    command = ("compare", "basic", "logic", "safest", "--preset", "beginner", "--seed", 1, *FILES)
    interrupted(*command, "--n", 2000, after=1)
    assert rows("row.csv").versus[0] == "basic"
    run(*command, "--n", 2000)
    assert_as_unbroken(run, *command, "--n", 2000)


PAID = """
import os
def choose(position):
    text = "/".join(position.to_text().split()[3:])
    with open("heard.log", "a") as log:
        print(0, "position", text, file=log)
    if os.path.exists("broke") and os.path.getsize("heard.log") > 20_000:
        raise ConnectionError
    return position.hidden[0]
"""


@pytest.fixture(params=["function", "program"])
def paid(request, run, program, monkeypatch):
    """A command whose strategy logs its questions, and fails in mid-run while `broke` exists."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("broke").touch()
    if request.param == "function":
        Path("entrant.py").write_text(PAID)
        strategy = "entrant.py:choose"
    else:
        strategy = program("if os.path.exists('broke') and log.tell() > 20_000: sys.exit(1)")
        strategy += " heard.log"
    command = "simulate", "--preset", "beginner", "--strategy", strategy, "--n", 100, "--seed", 1
    return *command, "--jobs", 1, *FILES


def questions():
    lines = Path("heard.log").read_text().splitlines()
    Path("heard.log").write_text("")
    return [line.split()[-1] for line in lines if " position " in line]


@pytest.mark.slow
def test_only_unfinished_games_are_asked_about_again(run, paid):
    failed = int(re.search(r"in game (\d+) of", run(*paid).stderr)[1])
    questions()
    Path("broke").unlink()
    assert "Resuming" in run(*paid).stderr
    asked, clicks = questions(), pd.read_csv("games.csv").clicks
    assert_as_unbroken(run, *paid)
    assert 30 < failed < 90
    assert asked == questions()[(clicks[:failed] - 1).sum() :]


def test_a_long_run_is_not_given_up_unasked(run, paid, monkeypatch):
    monkeypatch.setattr(resuming, "_DEAR_SECONDS", 0)
    run(*paid)
    Path("entrant.py").write_text(Path("entrant.py").read_text() + "# mended")
    Path("broke").unlink()
    refusal = run(*paid)
    assert (refusal.exit_code, "add --unchanged" in refusal.stderr) == (2, True)
    assert "Resuming" in run(*paid, "--unchanged").stderr
    assert_as_unbroken(run, *paid)
