import pytest

from mstools.simulation.bench import measure
from mstools.solver.strategies import STRATEGIES

# Of 1,000 games. A change that is meant to alter play updates these, and says so.
SIGNATURES = {
    "basic": "4ea13e0af5f0",
    "logic": "a704b37cbeb1",
    "safest": "6b1428290d89",
    "lookahead": "b074ba81b83c",
    "deep": "36c8cb3f9e23",
    "efficient": "470d71981727",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", STRATEGIES)
def test_play_is_unchanged(name):
    assert measure(name, 1000).signature == SIGNATURES[name]


def test_the_command_prints_speed_stages_and_signature(run):
    lines = run("bench", "--strategy", "safest", "--n", 1000).stdout.splitlines()
    table = {label.strip(): value for label, _, value in (line.rpartition(" ") for line in lines)}
    assert table["signature"] == SIGNATURES["safest"]
    assert float(table["games per CPU-second"].replace(",", "")) > 0
    assert table["random"] == "-"
