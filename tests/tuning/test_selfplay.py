import numpy as np
import pytest
from click.testing import CliRunner

from mstools import Position, Rules, analyze
from mstools.solver.weights import Weights, shipped_weights
from tuning import pruning, selfplay
from tuning.__main__ import main

pytestmark = pytest.mark.slow

EXACT = "lookahead,endgame_layouts=5000,endgame_nodes=100000000"


def test_playouts_agree_with_the_exact_search():
    """On positions just too large for the search that labels examples."""
    rules = Rules(4, 6, 5)
    file, errors = selfplay.play_examples(rules, 1, 400, shipped_weights()), []
    for example, cells in zip(file.examples, file.positions, strict=True):
        if example["td_errors"][:, 1:].any() and len(errors) < 60:
            row, col = divmod(int(example["cells"][0]) - 1, rules.cols + 1)
            moves = analyze(Position(cells, rules.mines), EXACT).moves
            truth = next(move.win_probability for move in moves if move.cell == (row - 1, col))
            if truth is not None:
                errors.append(example["scores"][0] + example["td_errors"][0].sum() - truth)
    assert len(errors) > 30
    assert np.mean(errors) == pytest.approx(0, abs=0.025)


def test_a_file_of_examples_from_version_0_2_is_read_whole(tmp_path):
    fields = [("kept", "f8"), ("rival_count", "i8"), ("cells", "i8", 5), ("scores", "f8", 5)]
    stored = np.zeros(2, np.dtype([*fields, ("surprises", "f4", (5, 5))], align=True))
    stored["scores"], stored["surprises"] = 0.5, np.arange(50).reshape(2, 5, 5)
    positions = np.zeros((2, 3, 3), np.int8)
    np.savez(tmp_path / "examples-0.npz", examples=stored, positions=positions, mines=1, games=2)
    examples = selfplay.example_file(tmp_path, shipped_weights(), 0).examples
    assert np.array_equal(examples["td_errors"], stored["surprises"])
    assert np.array_equal(examples["scores"], stored["scores"])


def test_the_command_makes_weights_for_the_features_of_those_shipped(tmp_path, monkeypatch):
    monkeypatch.setattr(selfplay, "EXAMPLES_A_FILE", 12)
    monkeypatch.setattr(pruning, "_SEEDS", range(2))
    out = tmp_path / "mine.json"
    result = CliRunner().invoke(main, [str(tmp_path / "new"), "2", "8", "--out", str(out)])
    assert "Step 5, tree on 8 files:" in result.output
    assert "Pruned to layers of" in result.output
    for network, layers in Weights.read(str(out)).networks.items():
        shipped = shipped_weights().networks[network]
        assert len(layers.first) == len(shipped.first)
        assert layers.last[:-1].any()
