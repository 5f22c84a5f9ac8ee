from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from mstools.cli.main import cli

# No deadline, since the first example of a test may wait for the compiler.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Reference data that is kept beside the repository, not in it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """No test reads or leaves a checkpoint in the user's own folder."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("MSTOOLS_STATE_DIR", str(folder))
    return folder


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run an mstools command in an empty folder. An unhandled exception fails the test."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, input=None):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(cli, words, input=input, catch_exceptions=False)

    return invoke
