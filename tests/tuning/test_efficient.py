import pytest
from click.testing import CliRunner

import mstools
from mstools.solver.efficient.player import player_with
from mstools.solver.efficient.weights import read_networks
from tuning.efficient.__main__ import main

pytestmark = pytest.mark.slow


def efficiency_with(networks, monkeypatch):
    monkeypatch.setattr(
        "mstools.solver.efficient.player.player_with", lambda: player_with(networks)
    )
    table = mstools.simulate(mstools.Rules.preset("intermediate"), 300, 1, strategy="efficient")
    return table.mean_efficiency[0]


def test_a_few_steps_learn_to_save_clicks(tmp_path, monkeypatch):
    """Without chords no player passes 100%."""
    out = tmp_path / "weights.json"
    assert CliRunner().invoke(main, ["--steps", "15", "--out", str(out)]).exit_code == 0
    assert efficiency_with(read_networks(out), monkeypatch) > 1.05
    assert CliRunner().invoke(main, ["--out", str(out)]).exit_code == 2
