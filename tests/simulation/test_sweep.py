from pathlib import Path

import pandas as pd
import pytest

import mstools
from mstools import Rules
from mstools.simulation.sweeps import read_config

CONFIGS = Path(mstools.__file__).parents[1] / "configs"


@pytest.fixture
def planned(tmp_path):
    def read(text):
        (tmp_path / "plan.toml").write_text(text)
        return read_config(str(tmp_path / "plan.toml")).runs

    return read


@pytest.mark.slow
def test_each_row_is_that_of_a_single_run_and_is_added_once(run, examples):
    Path("curve.toml").write_text(examples("sweeps.md", "toml")[0].replace("1000", "50"))
    for _ in range(2):
        assert "24 runs, 1,200 games of seed 1" in run("sweep", "curve.toml").stdout
    table = pd.read_csv("results/curve.csv", keep_default_na=False)
    assert list(table.mines) == [m for m in (8, 12, 16, 20, 26, 38, 51, 64) for _ in range(3)]
    for row in table.itertuples():
        rules, strategy = Rules(row.rows, row.cols, row.mines), f"{row.strategy},{row.settings}"
        alone = mstools.simulate(rules, 50, 1, strategy=strategy.rstrip(",")).iloc[0]
        assert (row.wins, row.mean_guesses) == (alone.wins, alone.mean_guesses)


def test_grids_inherit_from_the_top(planned, examples):
    runs = planned(examples("sweeps.md", "toml")[1])
    assert [(r.source.mines, r.source.first_click, r.n, r.precision) for r in runs] == [
        (10, "safe", None, 0.01),
        (99, "safe", None, 0.01),
        *((mines, rule, 500, None) for mines in (10, 99) for rule in ("safe", "zero")),
    ]
    (replaced,) = planned('preset = "expert"\nmines = 5\n[[grid]]\nsize = "4x5"\ndensity = 0.5')
    assert replaced.source == Rules(4, 5, 10)


@pytest.mark.parametrize(
    ("text", "mines"),
    [
        ("mines = {from = 1, to = 3}", [1, 2, 3]),
        ("mines = [7, {from = 10, to = 21, step = 5}]", [7, 10, 15, 20]),
        ("density = {from = 0.1, to = 0.3, step = 0.1}", [10, 20, 30]),
        ("density = [0.145, 0.151, 0]", [15, 0]),
    ],
)
def test_mines_and_densities(planned, text, mines):
    assert [run.source.mines for run in planned(f'size = "10x10"\n{text}')] == mines


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ('size = "3x3"\nstart = [1, 2]', [(1, 2)]),
        ('size = "3x3"\nstart = [[1, 2], [0, 0]]', [(1, 2), (0, 0)]),
        ('size = "3x3"\nstart = "distinct"', [(0, 0), (0, 1), (1, 1)]),
        ('size = "3x4"\nstart = "distinct"', [(0, 0), (0, 1), (1, 0), (1, 1)]),
        ('size = "1x2"\nstart = "distinct"\nfirst_click = "xp"', [(0, 0), (0, 1)]),
        ('size = "2x1"\nstart = "all"', [(0, 0), (1, 0)]),
    ],
)
def test_starts(planned, text, starts):
    assert [run.source.start for run in planned(f"mines = 1\n{text}")] == starts


@pytest.mark.slow
def test_a_strategy_file_is_found_beside_the_config(run):
    Path("study").mkdir()
    Path("study/mine.py").write_text("def choose(position):\n    return position.hidden[0]\n")
    Path("study/s.toml").write_text('strategy = ["mine.py:choose", "basic"]\nn = 20')
    assert run("sweep", "study/s.toml", "--jobs", 2).exit_code == 0
    assert list(pd.read_csv("results/s.csv").strategy) == ["mine.py:choose", "basic"]


def test_a_dry_run_lists_the_runs_and_writes_nothing(run, state_folder):
    Path("s.toml").write_text('size = "4x4"\nmines = [2, 3]\nstrategy = "basic"\nn = 1_000_000_000')
    lines = run("sweep", "s.toml", "--dry-run", "--jobs", 8).stdout.splitlines()
    assert [line.split()[0] for line in lines[1:3]] == ["4x4/2", "4x4/3"]
    assert lines[3].startswith("2 runs, 2,000,000,000 games: about ")
    assert lines[3].endswith(" on 8")
    assert not Path("results").exists()
    assert not any(state_folder.iterdir())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("densty = 0.1", "unknown key 'densty': did you mean 'density'?"),
        ("[[grid]]\n[[grid]]\nstrat = 1", "grid 2: unknown key 'strat': did you mean 'st"),
        ("[[grid]]\nseed = 1", "one seed"),
        ("grid = 3", "expected a table"),
        ("mines = [10, 480]", "480 mines do not fit"),
        ("mines = 1.5", "mines must be a whole number"),
        ("mines = []", "the list of mines is empty"),
        ("mines = 5\ndensity = 0.1", "not both"),
        ("mines = {from = 1, too = 2}", "did you mean 'to'"),
        ("mines = {from = 1, to = 2, step = 0}", "steps above 0"),
        ("density = {from = 0, to = 0.5, step = 1e-9}", "at most 10,000"),
        ("density = {from = 0.1, to = 0.2}", "density.step must be a number"),
        ("density = 20", "a fraction below 1"),
        ("density = nan", "must be a number"),
        ('size = "9x9"', "needs mines or density"),
        ("size = [9, 9]", "ROWSxCOLS"),
        ('size = "200x200"\nmines = 1\nstart = "all"', "at most 10,000 runs"),
        ('preset = "expret"', "did you mean 'expert'"),
        ('first_click = ["safe", "zreo"]', "did you mean 'zero'"),
        ('start = "corner"', '"all" or "distinct"'),
        ("start = [[0, 0], [16, 0]]", "off the board"),
        ('strategy = {name = "safest", tiebreak = false}', "did you mean 'tie_break'"),
        ("strategy = 5", "a name or a function"),
        ('precision = "fine"', "percentage points"),
        ("seed = -1", "at least 0"),
        ("mines = = 1", "line 2"),
    ],
)
def test_a_fault_anywhere_is_refused_before_any_game(run, text, message):
    Path("s.toml").write_text(f"n = 1_000_000_000_000\n{text}")
    result = run("sweep", "s.toml")
    assert result.exit_code == 2
    assert result.stderr.startswith("Error: s.toml: ")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("name", "runs"), [("presets", 30), ("record", 2), ("density", 156), ("start-cells", 240)]
)
def test_the_published_configs_are_sound(name, runs):
    assert len(read_config(str(CONFIGS / f"{name}.toml")).runs) == runs


def test_python_sweeps_over_several_seeds_as_single_runs_do(tmp_path):
    (tmp_path / "s.toml").write_text('preset = "expert"\nn = 50\nseed = 9')
    keys = {"size": "5x5", "mines": range(3, 5), "strategy": ("basic", "logic"), "seed": [1, 2]}
    table = mstools.sweep(tmp_path / "s.toml", **keys)
    assert list(table.seed) == [1] * 4 + [2] * 4
    for row in table.itertuples():
        alone = mstools.simulate(Rules(5, 5, row.mines), 50, row.seed, strategy=row.strategy)
        assert (row.wins, row.mean_3bv) == (alone.wins[0], alone.mean_3bv[0])
    assert list(mstools.sweep(keys, n=50).wins) == list(table.wins)


def test_boards_take_the_place_of_rules(run):
    Path("class").mkdir()
    for name, preset in ("a", "beginner"), ("b", "casual"):
        run("gen", "--preset", preset, "--n", 30, "--out", f"class/{name}.txt")
    Path("class/mixed.txt").write_text("1 3\nS.*\n2 2\n.*\nS.\n")
    Path("class/s.toml").write_text(
        'preset = "beginner"\nstrategy = "basic"\nseed = 1\n[[grid]]\nn = 5\n'
        '[[grid]]\nboards = ["a.txt", "b.txt", "mixed.txt"]\ngrades = true'
    )
    assert "4 runs, 67 games" in run("sweep", "class/s.toml", "--dry-run").stdout
    assert "9x9/10" in run("sweep", "class/s.toml").stdout
    table = pd.read_csv("results/s.csv")
    options = "--strategy", "basic", "--seed", 1, "--grades"
    for name in table.boards[1:]:
        run("simulate", "--boards", name, *options, "--out", "alone.csv")
    swept, alone = table[1:].reset_index(drop=True), pd.read_csv("alone.csv")
    same = alone.columns.drop(["seconds", "first_click"])
    pd.testing.assert_frame_equal(swept[same], alone[same], check_dtype=False)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"boards": "absent.txt"}, "cannot read absent.txt"),
        ({"boards": "-"}, "read again"),
        ({"boards": 3}, "not 3"),
        ({"boards": "a.txt", "mines": 3}, "give boards or mines, not both"),
        ({"boards": "a.txt", "start": "all"}, "a start is"),
    ],
)
def test_unfit_boards(keys, message):
    with pytest.raises(mstools.InputError, match=message):
        mstools.sweep(**keys)
