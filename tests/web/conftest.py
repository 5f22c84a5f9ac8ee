import signal
import subprocess
import sys

import pytest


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
