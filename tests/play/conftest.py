import asyncio
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from mstools import Board, Rules
from mstools.play.match import Match
from mstools.play.setup import Setup
from mstools.play.table import Table


@pytest.fixture
def match_on():
    """A match on a board given as rows with slashes between them."""

    def build(rows):
        board = Board([[cell == "*" for cell in row] for row in rows.split("/")])
        return Match(Setup(Rules(board.rows, board.cols, board.mines), board=board))

    return build


class Player:
    """Gives commands to a table, and waits for each to finish."""

    def __init__(self, runner, match):
        self._runner = runner
        self.table = Table(match, pace=0)
        self("start")

    def __call__(self, command, *arguments):
        async def obey():
            getattr(self.table, command)(*arguments)
            await self.table.settled()

        self._runner.run(obey())
        return self.table


@pytest.fixture
def seat():
    with asyncio.Runner() as runner:
        yield lambda match: Player(runner, match)


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """For subprocesses."""
    return os.environ | {
        "PYTHONPATH": str(Path(__file__).resolve().parents[2]),
        "MSTOOLS_DATA_DIR": str(tmp_path_factory.mktemp("data")),
    }


@pytest.fixture(scope="session")
def address(environment, tmp_path_factory):
    """A server whose 13x13 board has mines at (0, 0), (11, 1), (12, 11) and (12, 12)."""
    rows = ["*" + "." * 12, *["." * 13] * 10, ".*" + "." * 11, "." * 11 + "**"]
    board = tmp_path_factory.mktemp("web") / "board.txt"
    board.write_text("\n".join(["13 13", *rows]))
    options = [str(board), "--web", "--no-browser", "--port", "0"]
    command = [sys.executable, "-m", "mstools", "play", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(signal.SIGTERM)
        assert "Traceback" not in server.stderr.read()
