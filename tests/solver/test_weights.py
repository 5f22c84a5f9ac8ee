import json
import re
from pathlib import Path

import numpy as np
import pytest

from mstools import Position, Rules, analyze, compare, simulate
from mstools.errors import InputError
from mstools.simulation.summary_reading import read_summary
from mstools.solver.weights import Weights, shipped_weights

RULES = Rules(9, 12, 22)
STALLED = Position.from_text("6 9 12\n1.......1" + "\n........." * 5)


@pytest.fixture
def fields():
    return json.loads(shipped_weights().content)


@pytest.fixture
def saved(fields, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name="Mine.json"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(json.dumps(fields))
        return name

    return save


def turn_upside_down(network):
    network["last"] = (-5 * np.array(network["last"])).tolist()


def test_two_networks_are_compared_on_one_thread_as_each_plays_alone(fields, saved):
    turn_upside_down(fields["lookahead"])
    strategies = "lookahead", f"lookahead,weights={saved()}"
    table = compare(RULES, *strategies, 3000, 1, jobs=1)
    assert list(table.settings) == ["", "weights=Mine.json"]
    assert list(table.wins) == [simulate(RULES, 3000, 1, strategy=s).wins[0] for s in strategies]
    assert table.won_alone[0] > table.won_alone[1] > 0


def test_the_tree_takes_its_network_from_the_file_too(fields, saved):
    before = analyze(STALLED, "deep").moves[0].score
    turn_upside_down(fields["tree"])
    assert analyze(STALLED, f"deep,weights={saved()}").moves[0].score != before
    assert analyze(STALLED, "deep").moves[0].score == before


def test_features_are_matched_by_name_and_those_left_out_count_for_nothing(fields, saved):
    network = fields["lookahead"]
    *rows, biases = network["first"]
    network["features"], network["first"] = network["features"][:0:-1], [*rows[:0:-1], biases]
    expected = shipped_weights().networks["lookahead"].first.copy()
    expected[0] = 0
    np.testing.assert_array_equal(Weights.read(saved()).networks["lookahead"].first, expected)


def test_a_strategy_file_names_weights_from_its_own_folder(saved):
    saved("nets/a:b.json")
    Path("nets/mine.toml").write_text('name = "lookahead"\nweights = "a:b.json"')
    table = compare(RULES, "nets/mine.toml", "lookahead,weights=nets/a:b.json", 50, 1)
    assert list(table.won_alone) == [0, 0]


def test_weights_whose_names_differ_in_case_keep_their_own_rows(saved):
    strategies = [f"lookahead,weights={saved(name)}" for name in ("a.json", "A.json")]
    assert list(read_summary(compare(RULES, *strategies, 5, 1)).settings) == [
        "weights=a.json",
        "weights=A.json",
    ]


def test_written_weights_are_read_back_exactly(tmp_path):
    networks = shipped_weights().networks
    for name, layers in Weights.written(tmp_path / "a.json", networks).networks.items():
        assert all(map(np.array_equal, layers, networks[name]))


@pytest.mark.parametrize(
    ("key", "damaged", "message"),
    [
        ("features", lambda names: ["luck", *names[1:]], "unknown feature 'luck'"),
        ("features", lambda names: [names[1], *names[1:]], "a feature is named twice"),
        ("features", lambda names: names[1:], "'first' must have 65 rows"),
        ("first", lambda rows: [row * 9 for row in rows], "of up to 64 numbers"),
        ("second", lambda rows: rows[0], "'second' must have"),
        ("last", lambda rows: [[float("nan")], *rows[1:]], "'last' must hold numbers within"),
    ],
)
def test_a_damaged_network_is_named_with_its_fault(fields, saved, key, damaged, message):
    fields["lookahead"][key] = damaged(fields["lookahead"][key])
    place = "Mine.json is damaged: the network 'lookahead'"
    with pytest.raises(InputError, match=f"{place}.*{re.escape(message)}"):
        Weights.read(saved())


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent.json", "cannot read absent.json"), ("", "name to read from is empty")],
)
def test_missing_weights_are_refused(run, name, message):
    result = run("simulate", "--strategy", f"deep,weights={name}")
    assert result.exit_code == 2
    assert message in result.stderr
