"""The examples in the pages and in each `--help` work, and the pages point at things that exist.

A page's blocks are taken in order, in one folder. One that follows "`name.ext`:" is saved under
that name; `python` and `sh` are run; `console` is run and its output compared, where `...` is any
text and a line after `> ` is typed.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

import mstools
from mstools.cli.main import cli
from tests.vision.drawn import game_in_play, screenshot

ROOT = Path(__file__).resolve().parents[1]
PAGES = ["README.md", "boards/README.md", *sorted(f"docs/{p.name}" for p in ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:`(\w+\.\w+)`:\n\n)?^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)

NOT_RUN = {
    "installs, or runs these tests": r"^(make|pip|pytest|python3 -m venv|source)\b",
    "trains the network": r"^python -m tuning",
    "needs a cluster, as in test_cluster.py": r"^dask |DASK_|--scheduler",
    "needs another language, as in test_examples.py": r"^cc |exec:",
    "serves until stopped, as in test_server.py": r"--web",
}
# The reader's own files, each made when an example first reads it.
SAMPLE_BY_COMMAND = {
    **dict.fromkeys(["board.txt", "board.mbf", "puzzle.mbf"], "gen --seed 1 --start 3,3"),
    **dict.fromkeys(["boards.txt", "boards.jsonl"], "gen --seed 1 --preset beginner --n 3"),
    **dict.fromkeys(["position.txt", "game.mine"], "convert boards/positions/mine-total.txt"),
}
SAMPLE_TEXT = {
    "pasted.txt": "1" + "?" * 29 + ("\n" + "?" * 30) * 15,
    "mine.py": "def choose(position): return position.hidden[0]",
    "curve.toml": 'preset = "beginner"\nn = 20',
}


def scaled_down(text):
    text = re.sub(r"(--n |\bn = )(\d[\d_]{2,})", r"\g<1>20", text)
    return re.sub(r"(--precision |\bprecision = )[\d.]+", r"\g<1>20", text)


class Reader:
    """Follows examples in a folder that holds the clone's data."""

    def __init__(self, run):
        self.run = run
        for folder in ("boards", "configs", "results"):
            shutil.copytree(ROOT / folder, folder)
        for plot in Path("results").glob("*.png"):
            plot.unlink()
        for config in Path("configs").glob("*.toml"):
            config.write_text(scaled_down(config.read_text()))
        shutil.copytree("boards/replays", "replays")
        shutil.copy("replays/needless-loss.evf", "game.evf")

    def make_samples_for(self, example):
        if re.search("review --(last|history)", example):
            self.run("play", "--seed", "1", input="solve")
        for name in re.findall(r"(?<!--out )(?<![\w/.-])\w+\.\w+", example):
            if name in SAMPLE_BY_COMMAND and not Path(name).exists():
                assert self.run(*SAMPLE_BY_COMMAND[name].split(), "--out", name).exit_code == 0
            elif name == "screenshot.png":
                screenshot(game_in_play(9, 9, 10)[0]).save(name)
            elif name in SAMPLE_TEXT and not Path(name).exists():
                Path(name).write_text(SAMPLE_TEXT[name])

    def type(self, line, typed=""):
        """The result of the last command of a pipeline."""
        self.make_samples_for(line)
        for command in line.split(" | "):
            program, *words = shlex.split(command, comments=True)
            assert program == "mstools", f"cannot run {line!r}: if it is right, add it to NOT_RUN"
            has_workers = ".py:" in command and words[0] != "play"  # which start slowly
            in_this_process = ["--jobs", "1"] if has_workers else []
            result = self.run(*words, *in_this_process, input=typed)
            typed = result.stdout_bytes
        return result

    def sh(self, block):
        for line in filter(None, scaled_down(block).splitlines()):
            if not any(re.search(pattern, line) for pattern in NOT_RUN.values()):
                result = self.type(line)
                assert result.exit_code == 0, f"{line}\n{result.output}"

    def console(self, block):
        command, *lines = block.splitlines(keepends=True)
        typed = "".join(line[2:] for line in lines if line.startswith("> "))
        shown = "".join(line for line in lines if not line.startswith("> "))
        output = self.type(command.removeprefix("$ "), typed).output
        output = re.sub(r"^Compiling .*\n| +$", "", output, flags=re.MULTILINE)
        if not doctest.OutputChecker().check_output(shown, output, doctest.ELLIPSIS):
            pytest.fail(f"The output is now:\n\n{command}{output}", pytrace=False)

    def python(self, block):
        self.make_samples_for(block)
        exec(block, {})


@pytest.fixture
def reader(run, tmp_path, monkeypatch):
    monkeypatch.setenv("MSTOOLS_DATA_DIR", str(tmp_path / "data"))
    return Reader(run)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if re.search(r"```\w", text_of(page))])
def test_the_examples_of_a_page(reader, page):
    for name, language, block in BLOCK.findall(text_of(page)):
        if name:
            Path(name).write_text(scaled_down(block), encoding="utf-8")
        elif language in ("sh", "console", "python"):
            getattr(reader, language)(block)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["", *cli.list_commands(None)])
def test_the_examples_of_a_help(reader, command):
    help = reader.type(f"mstools {command} --help").stdout.partition("Example")[2]
    examples = re.findall(rf"^ +(mstools {command}.*)", help, re.MULTILINE)
    assert examples
    reader.sh("\n".join(examples))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    index = text_of("README.md").partition("## Documentation")[2]
    assert set(re.findall(r"^\| \[.*?\]\((.*?)\)", index, re.MULTILINE)) == {
        page for page in PAGES if page.startswith("docs/")
    }


def test_the_architecture_names_files_that_exist():
    named = re.findall(r"`(\w+/[\w/.]*)`", text_of("docs/architecture.md"))
    assert named
    assert [n for n in named if not ((ROOT / n).exists() or (ROOT / "mstools" / n).exists())] == []


def test_the_citation_names_this_version():
    assert f"\nversion: {mstools.__version__}\n" in (ROOT / "CITATION.cff").read_text()
