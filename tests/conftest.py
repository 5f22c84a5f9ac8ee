import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import mstools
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


@pytest.fixture(scope="session", autouse=True)
def away_from_the_users_folders(tmp_path_factory):
    """No test or wider fixture may touch the user's own scores, saves or checkpoints."""
    with pytest.MonkeyPatch.context() as patch:
        for variable in "MSTOOLS_DATA_DIR", "MSTOOLS_STATE_DIR":
            patch.setenv(variable, str(tmp_path_factory.mktemp("session")))
        yield


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """The test's own folder of checkpoints."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("MSTOOLS_STATE_DIR", str(folder))
    return folder


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """The test's own folder of scores and saves, which does not exist yet."""
    folder = tmp_path_factory.mktemp("user") / "data"
    monkeypatch.setenv("MSTOOLS_DATA_DIR", str(folder))
    return folder


@pytest.fixture
def package_copy(tmp_path):
    """A copy of the package to edit, which a Python started in `tmp_path` imports."""
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(mstools.__file__).parent, tmp_path / "mstools", ignore=ignored)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run an mstools command in an empty folder. An unhandled exception fails the test."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, input=None):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(cli, words, input=input, catch_exceptions=False)

    return invoke


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """For subprocesses."""
    return os.environ | {
        "PYTHONPATH": str(Path(__file__).resolve().parents[1]),
        "MSTOOLS_DATA_DIR": str(tmp_path_factory.mktemp("data")),
    }
