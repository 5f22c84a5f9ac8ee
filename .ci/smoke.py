"""Uses an installed mstools as a person would, in the current folder, which should be empty.

It prints what its seeds gave, which must be the same on every platform, and reports its progress
on standard error. Processes start slowly under Wine, so most commands run in this one.
"""

import csv
import hashlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import urlopen

from click.testing import CliRunner

from mstools.cli.main import cli

BOARDS = Path(__file__).parents[1] / "boards"
SMALL = "--rows 6 --cols 6 --mines 4 --seed 1"
PATIENCE = 300  # seconds
INTERRUPTED = 130

# It opens the first hidden cell. While it lives, it keeps adding to a file.
PROGRAM = """
import sys, threading, time

def beat():
    while True:
        with open("heartbeat", "a") as file:
            file.write(".")
        time.sleep(0.05)

threading.Thread(target=beat, daemon="linger" not in sys.argv).start()
for line in sys.stdin:
    if line.startswith("position"):
        rows = line.split()[1].split("/")
        row = next(index for index, row in enumerate(rows) if "." in row)
        print(row, rows[row].index("."), flush=True)
"""
FUNCTION = "def choose(position):\n    return min(position.hidden)\n"
# The file `ctrl-c` presses it, for every process of the console or the process group.
WITH_CTRL_C = """
import os, signal, threading, time
from mstools.__main__ import main

def press():
    while not os.path.exists("ctrl-c"):
        time.sleep(0.1)
    os.kill(0, getattr(signal, "CTRL_C_EVENT", signal.SIGINT))

signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=press, daemon=True).start()
main()
"""
USED = set()


def run(line, *more, typed=None):
    """The standard output of a command, which must succeed."""
    print("mstools", line, *more, file=sys.stderr, flush=True)
    USED.add(line.split()[0])
    result = CliRunner().invoke(
        cli, [*line.split(), *map(str, more)], typed, catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.stdout


def start(line, *more):
    """A command in a console or a session of its own."""
    print("mstools", line, *more, file=sys.stderr, flush=True)
    command = [sys.executable, "-c", WITH_CTRL_C, *line.split(), *more]
    apart = {"creationflags": subprocess.CREATE_NO_WINDOW} if os.name == "nt" else {}
    with Path("errors.log").open("w") as errors:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors}
        return subprocess.Popen(command, text=True, start_new_session=True, **pipes, **apart)


def press_ctrl_c(process):
    Path("ctrl-c").touch()
    output, _ = process.communicate(timeout=PATIENCE)
    Path("ctrl-c").unlink()
    return process.returncode, output + Path("errors.log").read_text(errors="replace")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def size_of(name):
    return Path(name).stat().st_size if Path(name).exists() else 0


def rows_of(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


def show(label, text):
    print(label, hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()[:12])


def program(*arguments):
    return " ".join([f'exec:"{sys.executable}" program.py', *arguments])


def assert_no_program_lives():
    time.sleep(1)
    beats = size_of("heartbeat")
    time.sleep(1)
    assert size_of("heartbeat") == beats > 0


def play_runs():
    run("simulate --n 2000 --seed 1 --out runs.csv --games-out games.csv")
    show("games", Path("games.csv").read_text())
    for line in run("bench --n 300").splitlines():
        if line.startswith("signature"):
            print(*line.split())
    run(f"compare safest logic basic {SMALL} --n 500 --out runs.csv")
    Path("sweep.toml").write_text('preset = ["beginner", "casual"]\nn = 500\nseed = 1\n')
    run("sweep sweep.toml --out sweep.csv")
    print("wins", *(row["wins"] for row in rows_of("runs.csv") + rows_of("sweep.csv")))
    run("plot sweep.csv")
    assert Path("sweep.png").read_bytes().startswith(b"\x89PNG")
    run(f"dataset {SMALL} --n 20 --out guesses.jsonl")
    assert size_of("guesses.jsonl")
    print("optimum", json.loads(run("optimum --rows 4 --cols 4 --mines 3 --json"))["wins"])


def analyse():
    for name in "chain.txt", "screenshot.png":
        found = json.loads(run("analyze --json", BOARDS / "positions" / name))
        assert not found["doubtful"]
        print(name, found["best_move"], found["safe"])


def make_and_play_boards():
    run("gen --preset beginner --no-guess --seed 1 --out board.txt")
    show("board", Path("board.txt").read_text())
    show("grade", run("check --clicks board.txt"))
    show("converted", run("convert board.txt --format jsonl"))
    assert "You won" in run("play board.txt --plain", typed="solve\n")
    assert json.loads(run("review --last --json"))
    assert "not forced" in run("review", BOARDS / "replays" / "needless-loss.evf")


def play_own_strategies():
    Path("program.py").write_text(PROGRAM)
    Path("own.py").write_text(FUNCTION)
    run(f"compare own.py:choose {SMALL} --n 200 --jobs 2 --out own.csv", program("linger"))
    by_function, by_program = rows_of("own.csv")
    assert by_function["wins"] == by_program["wins"] != "0" == by_program["won_alone"]
    assert_no_program_lives()


def stop_and_resume():
    line = "simulate --n 200000 --seed 2 --out long.csv --games-out long-games.csv"
    process = start(line)
    wait_for(lambda: size_of("long-games.csv"))
    status, said = press_ctrl_c(process)
    assert status == INTERRUPTED, said
    assert "Traceback" not in said
    assert 0 < int(rows_of("long.csv")[0]["games"]) < 200_000
    run(line)
    assert [row["games"] for row in rows_of("long.csv")] == ["200000"]
    show("resumed", Path("long-games.csv").read_text())


def stop_a_program(stop):
    beats = size_of("heartbeat")
    process = start(f"simulate {SMALL} --n 1000000000 --restart --strategy", program("linger"))
    wait_for(lambda: size_of("heartbeat") > beats + 20)
    stop(process)
    process.wait(PATIENCE)
    assert_no_program_lives()


def serve_pages():
    server = start("play --web --no-browser --port 0")
    address = server.stdout.readline().strip().rstrip("/")
    pages = {"": "html", "analyse/": "html", "review/": "html", "play/play.js": "javascript"}
    for path, kind in (pages | {"api/levels": "json"}).items():
        with urlopen(f"{address}/{path}", timeout=PATIENCE) as answer:
            assert kind in answer.headers["Content-Type"], path
    _, said = press_ctrl_c(server)
    assert "Traceback" not in said


if __name__ == "__main__":
    os.environ |= {f"MSTOOLS_{kind}_DIR": str(Path(kind).resolve()) for kind in ("DATA", "STATE")}
    play_runs()
    analyse()
    make_and_play_boards()
    play_own_strategies()
    stop_and_resume()
    stop_a_program(press_ctrl_c)
    stop_a_program(subprocess.Popen.kill)
    serve_pages()
    assert set(cli.list_commands(None)) == USED
