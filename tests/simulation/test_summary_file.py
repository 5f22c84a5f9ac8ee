import gzip
import os
import re
import tempfile
from pathlib import Path

import pandas as pd
import pytest

import mstools
from mstools import InputError, Rules
from mstools.simulation.summary_file import SummaryFile
from mstools.simulation.summary_reading import read_published, read_summary
from tests.mutation import mutants

SMALL = ("--preset", "beginner", "--seed", 1, "--n", 1000)
SIMULATE = ("simulate", "--strategy", "basic", *SMALL)


def decimal_commas(text):
    return re.sub(r"(?<![\d.])(\d+)\.(\d+)(?![\d.])", r"\1,\2", text.replace(",", ";"))


def percents(text):
    return re.sub(r"(,1000,\d+),0\.(\d\d)(\d*)", r"\1,\2.\3%", text).replace(".%", "%")


def noted(text):
    return "".join(f"{line},Müller\N{RIGHT SINGLE QUOTATION MARK}s\n" for line in text.splitlines())


# Each gives the bytes of a clean summary as some program saves it.
SAVED_AS = {
    "semicolons": lambda text: decimal_commas(text).replace("\n", "\r\n").encode(),
    "tabs in UTF-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "percents": lambda text: percents(text).encode("utf-8-sig"),
    "percents with commas": lambda text: decimal_commas(percents(text)).encode(),
    "a title": lambda text: f'My "best runs, so far\n\n{text}'.encode(),
    "a line for Excel": lambda text: f"sep=;\n{text.replace(',', ';')}".encode(),
    "gzip": lambda text: gzip.compress(text.encode(), mtime=0),
}
READ_ONLY_AS = {
    "a code page": lambda text: noted(text).encode("cp1252"),
    "capitals": lambda text: text.title().replace("_", " ").encode(),
    "thousands": lambda text: text.replace(",1000,", ',"1,000",').encode(),
    "thousands with points": lambda text: (
        decimal_commas(text).replace(";1000;", ";1.000;").encode()
    ),
    "empty cells": lambda text: (text.replace("\n", ",,\n") + ",,,\n\nChecked in May\n").encode(),
    "a heading alone": lambda text: text.replace("\n", ",notes\n", 1).encode(),
    "a like heading": lambda text: f"Win rate,{text}".replace("\n9,", "\nhigh,9,").encode(),
}


@pytest.fixture
def clean(run):
    run(*SIMULATE, "--out", "clean.csv")
    return Path("clean.csv").read_text()


def without_time(table):
    return table.drop(columns="seconds", errors="ignore").reset_index(drop=True)


@pytest.mark.slow
@pytest.mark.parametrize("form", SAVED_AS | READ_ONLY_AS)
def test_a_saved_summary_reads_as_the_clean_one_and_is_added_to(run, clean, form):
    save = (SAVED_AS | READ_ONLY_AS)[form]
    Path("s.csv").write_bytes(save(clean))
    assert save(clean) != clean.encode()
    row = pd.read_csv("clean.csv", keep_default_na=False).assign(mines=11).to_dict("records")
    for name in "clean.csv", "s.csv":
        SummaryFile(name).add(row)
    pd.testing.assert_frame_equal(*map(without_time, map(read_summary, ["s.csv", "clean.csv"])))
    found, expected = Path("s.csv").read_bytes(), save(Path("clean.csv").read_text())
    if form == "gzip":
        assert gzip.decompress(found) == gzip.decompress(expected)
    elif form in SAVED_AS:
        assert found == expected
    elif form == "a code page":
        assert found.startswith(save(clean))


def test_real_spreadsheets(shared_data):
    folder = shared_data / "spreadsheets"
    clean = read_summary(str(folder / "clean.csv"))
    for name in "cp1252 decimal-commas empty-columns empty-row percents semicolons".split():  # noqa: SIM905
        table = read_summary(str(folder / f"{name}.csv"))
        pd.testing.assert_frame_equal(table, clean, atol=1e-4)
    published = read_published(str(folder / "published-capitals.csv"))
    assert set(published.first_click) == {"safe", "zero"}


@pytest.mark.parametrize("ending", ["", "\n"])
def test_a_file_cut_off_in_a_row_is_refused(run, clean, ending):
    cut = clean[: clean.index(f",{mstools.__version__},")] + ending
    Path("s.csv").write_text(cut)
    with pytest.raises(InputError, match="row 1 is cut off"):
        read_summary("s.csv")
    assert "row 1 is cut off" in run(*SIMULATE, "--out", "s.csv").stderr
    assert Path("s.csv").read_text() == cut


def test_an_unknown_rule_among_published_rates_is_named(tmp_path, caplog):
    path = tmp_path / "p.csv"
    path.write_text("rows,cols,mines,first_click,solver,win_rate,source\n9,9,10,save,X,91%,Y\n")
    assert list(read_published(str(path)).win_rate) == [0.91]
    assert "row 1: unknown first-click rule 'save': did you mean 'safe'?" in caplog.text


def test_a_sweep_drops_no_cell_of_a_comparison_or_of_the_user(run):
    run("compare", "safest", "basic", *SMALL, "--out", "r.csv")
    Path("s.toml").write_text(
        'preset = "beginner"\nstrategy = ["safest", "basic"]\nn = 1000\nseed = 1'
    )
    compared = pd.read_csv("r.csv")
    run("sweep", "s.toml", "--out", "r.csv")
    before = pd.read_csv("r.csv").assign(notes=list("abcd"))
    pd.testing.assert_frame_equal(before[compared.columns][:2], compared, check_dtype=False)
    before.to_csv("r.csv", index=False)
    run("sweep", "s.toml", "--out", "r.csv")
    pd.testing.assert_frame_equal(without_time(pd.read_csv("r.csv")), without_time(before))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["s.json", "s.json.gz", "s.parquet", "S.CSV.GZ"])
def test_a_summary_is_what_its_name_says_unless_it_was_text(run, clean, name):
    if name == "s.parquet":
        pytest.importorskip("pyarrow")
    for _ in range(2):
        run(*SIMULATE, "--out", name)
    table = getattr(pd, f"read_{name.lower().split('.')[1]}")(name)
    assert list(table.wins) == [pd.read_csv("clean.csv").wins[0]] * 2
    pd.testing.assert_frame_equal(
        *map(without_time, [read_summary(name)[1:], read_summary("clean.csv")])
    )
    Path(name).write_text(clean)
    run(*SIMULATE, "--out", name)
    assert Path(name).read_text().startswith(clean)
    assert len(read_summary(name)) == 2


@pytest.mark.parametrize("name", ["s.json", "s.csv.gz", "s.parquet"])
def test_a_damaged_file_gets_a_message(run, name):
    if name == "s.parquet":
        pytest.importorskip("pyarrow")
    run(*SIMULATE, "--out", name)
    refused = 0
    for mutant in mutants([Path(name).read_bytes()], 60):
        Path(name).write_bytes(mutant)
        try:
            read_summary(name)
        except InputError:
            refused += 1
    assert refused


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="needs to act as other users")
@pytest.mark.parametrize("mode", [0o777, 0o1777])
def test_two_users_add_to_one_file(mode):
    row = mstools.simulate(Rules(3, 3, 1), n=1, strategy="basic").to_dict("records")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(mode)
        path = Path(folder) / "shared.csv"
        SummaryFile(str(path)).add(row)
        path.chmod(0o666)
        for user in 60001, 60002:
            os.seteuid(user)
            try:
                SummaryFile(str(path)).add(row)
            finally:
                os.seteuid(0)
        assert len(pd.read_csv(path)) == 3
        assert list(Path(folder).iterdir()) == [path]


@pytest.mark.parametrize("shown", ["7.0", "7.00", '"7,00"'])
def test_a_seed_that_was_given_decimals_is_the_same_seed(run, shown):
    run("simulate", "--preset", "beginner", "--n", 1, "--seed", 7, "--out", "s.csv")
    Path("s.csv").write_text(Path("s.csv").read_text().replace(",,7,", f",,{shown},"))
    assert shown in Path("s.csv").read_text()
    assert read_summary("s.csv").seed.tolist() == ["7"]


@pytest.mark.parametrize("name", ["s.csv", "s.json", "s.parquet"])
def test_a_sweep_without_verdicts_leaves_those_that_a_row_has(run, name):
    read = getattr(pd, f"read_{name[2:]}")
    run(*SIMULATE, "--out", name)
    before = read(name).drop(columns="seconds")
    config = 'preset = "beginner"\nstrategy = "basic"\nn = 1000\nseed = 1\nverdicts = false'
    assert run("sweep", "-", "--out", name, input=config).exit_code == 0
    assert before.lost_needless[0] > 0
    pd.testing.assert_frame_equal(read(name).drop(columns="seconds"), before)


def test_a_run_that_a_sweep_lists_twice_is_judged_if_either_asks():
    grids = [{}, {"verdicts": False}]
    table = mstools.sweep(preset="beginner", strategy="basic", n=100, seed=1, grid=grids)
    assert list(table.lost_needless > 0) == [True]


@pytest.mark.parametrize(
    ("index", "label"),
    [
        (pd.RangeIndex(10, 14, 2, name="run"), 14),
        (pd.Index([7, 3, 5])[:2], 8),
        (pd.Index(["first", "second"], name="label"), None),
    ],
)
def test_a_parquet_summary_keeps_all_that_pandas_put_in_it(run, index, label):
    for _ in range(2):
        run(*SIMULATE, "--out", "s.parquet")
    before = pd.read_parquet("s.parquet").assign(
        when=pd.Timestamp("2026-01-02 03:04:05.123456789", tz="Europe/Paris"),
        took=pd.Timedelta(1, "ns"),
        count=pd.array([2**62 + 1, None], "Int64"),
        grade=pd.Categorical(["b", "b"], ["c", "b", "a"], ordered=True),
        strategy=pd.Categorical(["basic"] * 2, ["unused", "basic"]),
        tags=[["x"], []],
    )
    before.index, before.attrs = index, {"machine": "mine"}
    before.to_parquet("s.parquet")
    before = pd.read_parquet("s.parquet")
    assert run(*SIMULATE, "--out", "s.parquet").exit_code == 0
    after = pd.read_parquet("s.parquet")
    pd.testing.assert_frame_equal(after[:2], before, check_exact=True)
    assert after.attrs == {"machine": "mine"}
    assert after.index[2] == label if label else pd.isna(after.index[2])
    assert (after.wins.iloc[2], after.strategy.iloc[2]) == (before.wins.iloc[0], "basic")


def test_a_parquet_column_that_cannot_hold_a_new_cell_is_widened(run):
    run(*SIMULATE, "--out", "s.parquet")
    pd.read_parquet("s.parquet").astype({"seed": "Int8"}).to_parquet("s.parquet")
    run(*SIMULATE, "--seed", 1000, "--out", "s.parquet")
    assert list(pd.read_parquet("s.parquet").seed) == [1, 1000]


def test_a_name_in_any_script_is_added_to_a_plain_file_as_utf_8(run):
    (row,) = mstools.simulate(Rules(3, 3, 1), n=1, strategy="basic").to_dict("records")
    for name in "plain", "é解":
        SummaryFile("s.csv").add([row | {"strategy": name}])
    assert list(pd.read_csv("s.csv", encoding="utf-8").strategy) == ["plain", "é解"]
