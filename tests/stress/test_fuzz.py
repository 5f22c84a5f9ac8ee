"""Every parser, given damaged input: it works, or it refuses with a reason."""

import gzip
import io
import json
import os
import random
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from mstools import Board, InputError, read_boards, read_position, write_boards
from mstools.cli.main import cli
from mstools.custom.loading import parse_strategy
from mstools.errors import error_context
from mstools.formats.reading import read_either
from mstools.formats.registry import INPUT_FORMATS
from mstools.play.scores import Win, add_score
from mstools.review.rawvf import mouse_log
from mstools.simulation.games_file import GamesFile
from mstools.simulation.summary_file import SummaryFile, row_keys
from mstools.simulation.summary_reading import read_published, read_summary
from mstools.simulation.sweeps import read_config
from mstools.solver.strategies import Strategy
from mstools.solver.weights import Weights
from mstools.web import analysing
from tests.formats.test_round_trips import READ_BACK
from tests.mutation import ODD_WORDS, SCALE, mutants
from tests.review.test_mouse import QUESTIONED, avf, rawvf, rmv
from tests.review.test_review import NEEDLESS_LOSS, WON, record

BOARD = "4 5\nS....\n....*\n*..*.\n.*.*.\n"
POSITIONS = [
    b"3 4 2\n01..\n01F.\n011.\n",
    b"4x3x2\n01HH\n01FH\n011H\n",
    b"Mines left: 1\n#####\n#01.#\n#01F#\n#####\n",
    gzip.compress(b"2 3 1\n01.\n01.\n", mtime=0),
    b"2 4 cropped top,left unread 0,2\n4.2.\n.21.\n",
    b"A title\n0,1,?,?\n0,1,?,?\n",
    "    0   1\n  +---+---+\n0 | 1 | ⚑ |\n  +---+---+\n1 | 1 |   |\n  +---+---+\n".encode(),
]
TYPED_BOARDS = [
    b"0 1 0\n0 0 1\n\n1 0 0\n0 0 0\n",
    b"# solved\n1*1\n111\n",
    b"RawVF_Version: Rev5\nWidth: 3\nHeight: 2\nMines: 1\nBoard:\n0*0\n000\nEvents:\n",
    b"SAVEFILE:41:Mines\nPARAMS  :5:4x2n2\nDESC    :7:3,0,u41\n",
    BOARD.encode("utf-16"),
    b"3\n2\n0 0\n1 -1 1\n1 1 1\n",
    b"3 4\n2\n0 3\n2 1\n",
    b"grid = [[0, 1, 0],\n [0, 0, 0]]\n",
    b"    0 1 2\n  +------\n0 | * 1  \n1 | 1 1  \n",
    b'{"rows": 2, "map": [[0, 1, 0], [0, 0, 0]], "mines": 1}\n',
    b"3 4 2 0 3 2 1\n",
    b" |1234|\n-+----+\n1|//1.|\n2|//2!|\n3|//2.|\n",
    b" 1*\n 11\n11 \n*1 \n",
]
NETWORK = {"features": ["share"], "first": [[1], [2]], "second": [[3], [4]], "last": [[5], [6]]}
WEIGHTS = json.dumps(
    {"format": "mstools weights", "version": 1, "lookahead": NETWORK, "tree": NETWORK}
).encode()
SWEEP = b"""size = ["4x4", "3x5"]
density = {from = 0.1, to = 0.3, step = 0.1}
seed = [1, 2]
n = 3
illegal = "lose"
verdicts = false
[[grid]]
start = [[0, 0], "distinct"]
strategy = ["basic", {name = "lookahead", endgame_layouts = 9}]
[[grid]]
preset = "beginner"
mines = [2, {from = 3, to = 4}]
first_click = ["zero", "xp"]
precision = 1.5
"""
SUMMARY = b"""rows,cols,mines,first_click,start_row,start_col,strategy,settings,boards,seed,\
games,wins,win_rate,ci_low,ci_high
4,4,2,safe,0,0,basic,,,1,10,5,0.5,0.2,0.8
4,4,3,safe,0,1,basic,,,1,10,4,0.4,0.1,0.7
"""
SIZE = ("--rows", 4, "--cols", 5, "--mines", 3)


def statuses(run, samples, count, *command, file="input"):
    """How the command ends on each mutant, which it finds in `file`."""
    found = set()
    for mutant in mutants(samples, count):
        Path(file).write_bytes(mutant)
        found.add(status(run(*command)))
    return found


def outcomes(read, samples, count):
    """Whether the mutants are read, or refused with a reason."""
    found = set()
    for mutant in mutants(samples, count):
        try:
            read(mutant)
            found.add("read")
        except InputError:
            found.add("refused")
    return found


def by_way_of(file, read):
    def read_file(data):
        file.write_bytes(data)
        read(str(file))

    return read_file


def read_one_position(path, **reading):
    return [read_position(path, 2, **reading)]


def status(result):
    assert result.exit_code == 0 or "Error: " in result.stderr
    return result.exit_code


@pytest.mark.slow
@pytest.mark.parametrize("reader", [read_boards, read_either, read_one_position])
def test_boards_and_positions(tmp_path, reader):
    chance, samples = random.Random(0), TYPED_BOARDS + POSITIONS
    for format in READ_BACK:
        write_boards([Board.from_text(BOARD)], tmp_path / format, format)
        samples += [(tmp_path / format).read_bytes() * copies for copies in (1, 3)]
    read = refused = 0
    for mutant in mutants(samples, 500):
        (tmp_path / "input").write_bytes(mutant)
        for format in None, chance.choice(list(INPUT_FORMATS)):
            try:
                for item in reader(tmp_path / "input", input_format=format):
                    assert item.from_text(item.to_text()) == item
                    read += 1
            except InputError:
                refused += 1
    assert read
    assert refused


def test_positions_to_analyze(run):
    assert statuses(run, POSITIONS, 150, "analyze", "input", "--mines", 2) == {0, 2}


@pytest.mark.slow
def test_replays(run, tmp_path):
    samples = [record(tmp_path / "a.evf", moves).read_bytes() for moves in (WON, NEEDLESS_LOSS)]
    assert statuses(run, samples, 12, "review", "a.evf", file="a.evf") == {0, 2}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("read", "sample"),
    [
        (read_config, SWEEP),
        (Strategy.parse, b'name = "deep"\nendgame_nodes = 5\nisolated = true'),
        (Weights.read, WEIGHTS),
    ],
    ids=["sweep", "strategy", "weights"],
)
def test_settings(tmp_path, read, sample):
    assert outcomes(by_way_of(tmp_path / "a.toml", read), [sample], 300) == {"read", "refused"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["density", "size", "strategies", "starts"])
def test_a_summary_to_plot(run, kind):
    assert statuses(run, [SUMMARY], 12, "plot", "input", "--kind", kind, "--out", "-") == {0, 2}


def test_a_summary_to_add_to(run):
    command = ("simulate", *SIZE, "--n", 1, "--jobs", 1, "--out", "input")
    assert statuses(run, [SUMMARY], 25, *command) == {0, 2}


def tables(text):
    """A CSV as spreadsheets save it, and as the other kinds of file."""
    table, parquet = pd.read_csv(io.BytesIO(text)), io.BytesIO()
    table.to_parquet(parquet)
    european = f"Results\r\n{table.to_csv(index=False, sep=';', decimal=',')}\r\nA note\r\n"
    texts = [text, european.encode(), european.encode("utf-16")]
    records = table.to_json(orient="records").encode()
    return [*texts, records, parquet.getvalue(), gzip.compress(text, mtime=0)]


def add_a_row(path):
    row = pd.read_csv(io.BytesIO(SUMMARY))[:1].to_dict("records")
    SummaryFile(path).add(row, row_keys(row))


@pytest.mark.parametrize(
    ("read", "sample"),
    [
        (read_summary, SUMMARY),
        (add_a_row, SUMMARY),
        (read_published, b"rows,cols,mines,first_click,solver,win_rate,source\n8,8,9,safe,A,81%,B"),
        (partial(GamesFile, stdout=None), b"game,won,guesses\n0,1,0\n"),
    ],
    ids=["summary", "summary to add to", "published", "games to replace"],
)
def test_tables_of_every_kind(tmp_path, read, sample):
    assert outcomes(by_way_of(tmp_path / "a", read), tables(sample), 40) == {"read", "refused"}


def test_the_events_of_a_text_replay():
    header = "Time: 1,5\nSquareSize: 16\nMode: NG\nTimestamp: 1.1.2020.10:00:00\nMines: 3\n"
    samples = [rawvf(NEEDLESS_LOSS, marks=True, header=header)]
    assert outcomes(mouse_log, samples, 300) == {"read", "refused"}


@pytest.mark.slow
@pytest.mark.parametrize("make", [avf, rawvf, rmv])
def test_replays_that_are_put_together(run, make):
    file, samples = f"a.{make.__name__}", [make(QUESTIONED + NEEDLESS_LOSS, marks=True)]
    Path(file).write_bytes(samples[0])
    assert status(run("review", file, "--json")) == 0
    assert 2 in statuses(run, samples, 5, "review", file, "--json", file=file)


def test_the_name_and_settings_of_a_strategy(tmp_path):
    (tmp_path / "own.py").write_text("def choose(position, depth=1, fast=True): pass")
    samples = [b"own.py:choose,depth=2,fast=false,name=mine", b"deep,rivals=3,reach=0.9"]

    def parse(data):  # no shell can pass a zero byte
        parse_strategy(os.fsdecode(data.replace(b"\0", b"")), tmp_path)

    assert outcomes(parse, samples, 300) == {"read", "refused"}


def test_drafts_of_the_analysis_board():
    draft = {"faces": [[1, 9, 10], [1, 9, 9]], "doubtful": [[0, 0]], "cropped": [], "why": [0, 1]}
    counts = [("mines", 2), ("minesLeft", 1), ("density", 0.2)]
    samples = [json.dumps(draft | {"count": c, "number": n}).encode() for c, n in counts]

    def answer(data):
        with error_context("the server's guard", (RecursionError, TypeError, ValueError)):
            fields = {**json.loads(data)}
        for question in analysing.text, analysing.risks, analysing.chances:
            json.dumps(question(fields, {}), allow_nan=False)

    assert outcomes(answer, samples, 300) == {"read", "refused"}


def test_the_setting_for_kept_games(run, data_folder):
    run("play", "--history", "off")
    file = data_folder / "settings.json"
    complaints = set()  # no game is kept, so even a sound file ends in one
    for mutant in mutants([file.read_bytes()], 50):
        file.write_bytes(mutant)
        result = run("review", "--last")
        assert status(result) == 2
        complaints.add(file.name in result.stderr)
    assert complaints == {True, False}


def test_scores(run, data_folder):
    add_score("beginner", Win(1.5, 3, 4))
    file = data_folder / "scores.json"
    assert statuses(run, [file.read_bytes()], 200, "play", "--scores", file=file) == {0, 2}


def test_saved_games(run):
    run("play", *SIZE, "--seed", 1, input="c 0 0\nf 3 3\nchord 0 0\nsave good")
    assert statuses(run, [Path("good").read_bytes()], 200, "play", "input") == {0, 2}


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [("review", "--json"), ("review", "--summary"), ("analyze",), ("convert",)]
)
def test_kept_games(run, data_folder, command):
    run("play", *SIZE, "--seed", 1, input="c 0 0\nf 3 3\nchord 0 0\nsolve")
    samples = [file.read_bytes() for file in data_folder.glob("games/*")]
    assert statuses(run, samples, 100, *command, "input") == {0, 2}


@pytest.mark.slow
def test_typed_commands(run, tmp_path):
    (tmp_path / "board").write_text(BOARD)
    typed = b"f 2 0\nc (0, 4)\nchord 1 1\nhint\nhint\nodds\nstep\nundo\nsave game\nsolve\nrestart\n"
    scripts = (script.replace(b"/", b"") for script in mutants([typed], 40))  # saves stay here
    results = [run("play", "board", input=script) for script in scripts]
    assert {result.exit_code for result in results} == {0}
    assert any("Error: " in result.stderr for result in results)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        ("simulate", *SIZE, "--n", 2, "--jobs", 1, "--out", "-"),
        ("simulate", "--boards", "board", "--jobs", 1, "--out", "-"),
        ("gen", *SIZE, "--effort", 20, "--jobs", 1),
        ("play", *SIZE, "--seed", 1),
        ("analyze", "position"),
        ("check", "board"),
        ("convert", "board"),
        ("dataset", *SIZE, "--n", 2, "--jobs", 1, "--out", "-"),
        ("review", "game"),
    ],
    ids=lambda command: command[0],
)
def test_option_values(run, command):
    Path("board").write_text(BOARD)
    Path("position").write_bytes(POSITIONS[0])
    run("play", "board", input="c 3 0\nsave game")
    options = cli.get_command(None, command[0]).params
    names = [option.opts[0] for option in options if getattr(option, "is_flag", True) is False]
    names = [name for name in names if name != "--scheduler"]  # it would look for such a host
    words = [word for word in ODD_WORDS if "\0" not in word]  # which no shell can pass
    trials = [(name, word) for name in names for word in [*words, "\udcff"]]
    chosen = random.Random(0).sample(trials, min(len(trials), 40 * SCALE))
    assert status(run(*command)) == 0
    assert 2 in {status(run(*command, *trial)) for trial in chosen}


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (b"wins", b"games", "two columns named 'games'"),
        (b"0.8\n", b"0.8,9\n", "row 1 has 16 cells, under 15 headings"),
        (b"\n4,4,2", b"\n4000000,4000000,2", "row 1: the board is over the limit"),
        (b"\n4,4,3", b"\n4,4,17", "row 2: the mines do not fit"),
    ],
)
def test_a_summary_that_pandas_would_take(run, old, new, fault):
    assert fault in run("plot", "-", input=SUMMARY.replace(old, new)).stderr


@pytest.mark.parametrize(
    ("old", "new"), [("1.5", "NaN"), (": 3,", f": {'9' * 400},"), ("beginner", r"\u001b[2J")]
)
def test_scores_that_json_would_take(run, data_folder, old, new):
    add_score("beginner", Win(1.5, 3, 4))
    file = data_folder / "scores.json"
    file.write_text(file.read_text().replace(old, new))
    assert "is damaged" in run("play", "--scores").stderr
