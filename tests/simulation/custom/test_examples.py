"""The programs of docs/examples."""

import json
import shlex
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mstools
from mstools import Position, Rules
from mstools.model.cells import cells_where, neighbour_counts

EXAMPLES = Path(mstools.__file__).parents[1] / "docs" / "examples"
RULES = Rules(7, 11, 9)


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"needs {tool}")


def command(*words):
    return "exec:" + shlex.join(map(str, words))


def games(strategy, rules=RULES, n=60, **options):
    return mstools.simulate(rules, n, 1, strategy=strategy, per_game=True, **{"jobs": 1} | options)


def twin(position):
    """solver.c, in Python."""
    cells, hidden = position.cells, position.cells == Position.HIDDEN
    mines = hidden & (neighbour_counts(~hidden & (neighbour_counts(hidden) == cells)) > 0)
    free = hidden & ~mines
    satisfied = ~hidden & (neighbour_counts(mines) == cells) & (neighbour_counts(free) > 0)
    for row, col in cells_where(satisfied):
        return next((r, c) for r, c in cells_where(free) if max(abs(r - row), abs(c - col)) == 1)
    return cells_where(free)[0]


@pytest.mark.slow
@needs("cc")
def test_the_solver_in_c_plays_as_its_twin_on_one_core_and_on_two(tmp_path):
    subprocess.run(["cc", "-Werror", "-o", tmp_path / "solver", EXAMPLES / "solver.c"], check=True)
    expected = games(twin)
    assert 0 < expected.won.sum() < len(expected)
    for jobs in 1, 2:
        pd.testing.assert_frame_equal(games(command(tmp_path / "solver"), jobs=jobs), expected)


@needs("node")
def test_the_solver_in_javascript_makes_the_same_guesses():
    same = ["won", "opened", "forced_guesses", "needless_guesses", "blunders", "excess_risk"]
    played = games(command("node", EXAMPLES / "solver.js"))
    pd.testing.assert_frame_equal(played[same], games(twin)[same])


SOLUTION = """
turn = 0
while True:
    grid = [input().split(" ") for _ in range(16)]
    hidden = [(x, y) for y in range(16) for x in range(30) if grid[y][x] == "?"]
    assert (len(hidden) == 480) == (turn == 0) and set().union(*grid) <= set("?.12345678")
    print(*hidden[-2], 0, 0, flush=True)
    turn += 1
"""


def test_the_adapter_for_codingame(tmp_path):
    (tmp_path / "solution.py").write_text(SOLUTION)
    python, rules = sys.executable, Rules.preset("expert", "zero")
    adapted = command(python, EXAMPLES / "codingame.py", python, "-S", tmp_path / "solution.py")
    expected = games(lambda position: position.hidden[-2], rules, 5)
    pd.testing.assert_frame_equal(games(adapted, rules, 5), expected)


@pytest.fixture
def stand_in(monkeypatch):
    """A model that names the first hidden cell, unless few are left."""

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.seen.add((self.path, request["model"], self.headers["Authorization"]))
            board = request["messages"][0]["content"].split("\n\n")[1]
            hidden = np.argwhere(np.array([row.split() for row in board.splitlines()]) == ".")
            reply = "Not [0 0].\nI open [{}, {}].".format(*hidden[0])
            message = {"content": reply if len(hidden) > 20 else "Hard to say.\nSorry!"}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    with HTTPServer(("127.0.0.1", 0), Model) as server:
        server.seen = set()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_the_language_model(stand_in):
    def alike(position):
        return position.hidden[0] if len(position.hidden) > 20 else None

    address = f"http://127.0.0.1:{stand_in.server_port}/v1"
    model = command(sys.executable, EXAMPLES / "language_model.py", address, "tiny")
    played = games(model, n=10, illegal="lose")
    pd.testing.assert_frame_equal(played, games(alike, n=10, illegal="lose"))
    assert 0 < played.lost_illegal.sum() < 10
    assert stand_in.seen == {("/v1/chat/completions", "tiny", "Bearer made-up")}
