from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.stats import binomtest

import mstools
from mstools.simulation.summary_reading import read_published, read_summary

plot = pytest.importorskip("mstools.views.plots.drawing", exc_type=ImportError)

PUBLISHED = str(Path(mstools.__file__).parents[1] / "configs" / "published.csv")


@pytest.fixture
def swept(run):
    def sweep(text, strategy='"basic"'):
        Path("s.toml").write_text(f"{text}\nstrategy = {strategy}\nseed = 1\nn = 100")
        assert run("sweep", "s.toml", "--out", "s.csv").exit_code == 0
        return read_summary("s.csv")

    return sweep


def test_densities_become_curves_with_bands(swept):
    table = swept('size = "5x5"\nmines = [4, 2, 3]', '["basic", "safest"]')
    (axes,) = plot.draw(table).axes
    safest = table[table.strategy == "safest"].sort_values("mines")
    assert list(axes.lines[1].get_xdata()) == [8, 12, 16]
    assert list(axes.lines[1].get_ydata()) == list(100 * safest.win_rate)
    band = axes.collections[1].get_paths()[0].vertices[:, 1]
    assert set(band) == {*100 * safest.ci_low, *100 * safest.ci_high}


def test_sizes_become_a_curve_a_density(swept):
    figure = plot.draw(swept('size = ["2x5", "4x5", "5x6"]\ndensity = [0.1, 0.2]'))
    assert [list(line.get_xdata()) for line in figure.axes[0].lines] == [[10, 20, 30]] * 2
    assert [text.get_text() for text in figure.legends[0].texts] == ["10.0% mines", "20.0% mines"]


def test_distinct_starts_are_mirrored_into_a_whole_map(swept):
    table = swept('size = "3x3"\nmines = 2\nstart = "distinct"')
    corner, edge, centre = 100 * table.win_rate
    whole = [[corner, edge, corner], [edge, centre, edge], [corner, edge, corner]]
    assert plot.draw(table).axes[0].images[0].get_array().tolist() == whole


def test_xp_is_not_mirrored(swept):
    table = swept('size = "4x4"\nmines = 2\nfirst_click = "xp"\nstart = [[0, 0], [0, 1], [1, 1]]')
    assert np.ma.count(plot.draw(table).axes[0].images[0].get_array()) == 3


def test_presets_become_bars_beside_the_published_rates(swept):
    table = swept('preset = ["beginner", "casual", "expert"]')
    ours = list(100 * table.win_rate)
    assert [bar.get_width() for bar in plot.draw(table).axes[0].patches] == ours
    bars = plot.draw(table, published=read_published(PUBLISHED)).axes[0].patches
    expected = [ours[0], 91.69, ours[1], ours[2], 40.05, 41.13]
    assert [bar.get_width() for bar in bars] == pytest.approx(expected)


def test_the_longest_of_like_runs_is_drawn(swept):
    table = swept('preset = "beginner"')
    table = pd.concat([table, table.assign(games=10, win_rate=0.1)], ignore_index=True)
    (bar,) = plot.draw(table).axes[0].patches
    assert bar.get_width() == 100 * table.win_rate[0]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["density", "size", "strategies", "starts"])
def test_any_kind_can_be_asked_of_a_single_run(run, swept, kind):
    swept('preset = "beginner"')
    assert "<svg" in run("plot", "s.csv", "--kind", kind, "--out", "-").stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.PDF", b"%PDF")]
)
def test_formats_repeat_exactly_and_names_stay_text(run, name, start):
    Path("_$^$.txt").write_text("1 3\nS.*\n2 2\n.*\nS.\n")
    run("simulate", "--boards", "_$^$.txt", "--strategy", "basic", "--out", "s.csv")
    assert run("plot", "s.csv", "--out", name).exit_code == 0
    first = Path(name).read_bytes()
    run("plot", "s.csv", "--out", name)
    assert first.startswith(start)
    assert Path(name).read_bytes() == first


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "options", "message"),
    [
        (lambda table: table, ("--out", "s.csv"), "a .png, .svg or .pdf"),
        (lambda table: table, ("--published", "absent.csv"), "cannot read absent.csv"),
        (lambda table: table, ("--published", PUBLISHED, "--kind", "size"), "goes only with"),
        (lambda table: table[:0], (), "has no rows"),
        (lambda table: table.drop(columns="ci_low"), (), "no column 'ci_low'"),
        (lambda table: table.assign(win_rate="most"), (), "row 1: win_rate must be a fraction"),
        (lambda table: table.assign(mines=""), (), "row 1: mines is empty"),
        (lambda table: table.assign(start_row=9), (), "row 1: the start is off the board"),
    ],
)
def test_bad_input(run, swept, edit, options, message):
    edit(swept('preset = "beginner"')).to_csv("s.csv", index=False)
    result = run("plot", "s.csv", *options)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.fixture(scope="module")
def table():
    keys = {"size": "5x5", "mines": [2, 3, 4], "strategy": ["basic", "logic"]}
    return mstools.sweep(**keys, n=100, seed=1)


def test_python_draws_any_column_of_a_table_or_a_file(table, tmp_path):
    table.to_csv(tmp_path / "s.csv")
    for source in table, tmp_path / "s.csv":
        (axes,) = mstools.plot(source, "mean_guesses").axes
        assert list(axes.lines[0].get_ydata()) == list(table.mean_guesses[::2])
        assert axes.get_ylabel() == "Guesses a game"
    band = mstools.plot(table, "adjusted").axes[0].collections[1].get_paths()[0].vertices[:, 1]
    assert set(band) == {*table.adjusted_low[1::2], *table.adjusted_high[1::2]}


def test_the_rate_without_a_guess_has_wilsons_interval(table):
    band = mstools.plot(table, "no_guess_rate").axes[0].collections[0].get_paths()[0].vertices
    counts = (100 * table.no_guess_rate[::2]).round().astype(int)
    ends = [end for k in counts for end in binomtest(k, 100).proportion_ci(method="wilson")]
    assert sorted(set(band[:, 1])) == pytest.approx(sorted(ends))


def test_the_last_tournament_is_drawn_as_a_ranking(run):
    options = "--preset", "beginner", "--n", 200, "--out", "t.csv"
    run("compare", "basic", "logic", *options)
    assert "no ranking to draw" in run("plot", "t.csv", "--kind", "ranking").stderr
    for seed in 1, 2:
        run("compare", "basic", "logic", "safest", *options, "--seed", seed)
    last, (outcomes, differences) = pd.read_csv("t.csv").tail(3), mstools.plot("t.csv").axes
    widths = np.reshape([bar.get_width() for bar in outcomes.patches], (-1, 3))
    assert list(widths[0]) == list(100 * last.win_rate)
    assert list(widths.sum(axis=0)) == pytest.approx([100] * 3)
    whiskers = [list(line[:, 0]) for line in differences.collections[0].get_segments()]
    assert whiskers == (100 * last[["difference_low", "difference_high"]]).to_numpy().tolist()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["density", "size", "strategies", "starts"])
def test_every_kind_draws_a_users_own_column(run, table, kind):
    table.assign(cost=[-1.5, 2, None, 4, 5, 6]).to_csv("s.csv", index=False)
    result = run("plot", "s.csv", "--column", "cost", "--kind", kind, "--out", "-")
    assert "<!-- cost -->" in result.stdout
    assert "95%" not in result.stdout
    assert "Leaving out 1 run without cost" in result.stderr


def test_no_run_is_left_out_in_silence(table, caplog):
    mstools.plot(pd.concat([table, table[:1]]))
    assert "Leaving out 1 run of basic" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"column": "mean_guess"}, "did you mean 'mean_guesses'"),
        ({"column": "strategy"}, "holds names"),
        ({"column": "version"}, "row 1: version must be a number"),
        ({"kind": "bars"}, "unknown kind of plot 'bars'"),
        ({"column": "wins", "published": PUBLISHED}, "goes only with"),
    ],
)
def test_bad_arguments(table, options, message):
    with pytest.raises(mstools.InputError, match=message):
        mstools.plot(table, **options)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["s.png", "s.svg", "s.pdf"])
def test_only_a_picture_that_plot_made_is_replaced(run, swept, name):
    table, file = swept('preset = "beginner"'), Path(name)
    command = "plot", "s.csv", *(() if name == "s.png" else ("--out", name))
    mstools.plot(table).savefig(name)
    users = file.read_bytes()
    assert f"{name} exists" in run(*command).stderr
    with pytest.raises(mstools.InputError, match="exists"):
        mstools.plot(table, out=name)
    assert file.read_bytes() == users
    assert run(*command, "--force").exit_code == 0
    made = file.read_bytes()
    assert run(*command, "--column", "mean_3bv").exit_code == 0
    assert file.read_bytes() not in (users, made)
    file.write_bytes(made.replace(b"Matplotlib", b"Inkscape"))
    assert run(*command).exit_code == 2


def test_the_signature_leaves_a_picture_valid(swept):
    table = swept('preset = "beginner"')
    for name in "s.png", "s.svg":
        mstools.plot(table, out=name)
    with Image.open("s.png") as picture:
        picture.verify()
    assert ElementTree.parse("s.svg").getroot().tag.endswith("svg")
