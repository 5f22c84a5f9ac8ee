"""The benchmark's figures as a table, a column a strategy."""

import pandas as pd

from mstools.simulation.bench import RULES, SEED, Measurement
from mstools.solver.stages import STAGES


def bench_text(measurements: dict[str, Measurement]) -> str:
    table = pd.DataFrame({name: _column(measured) for name, measured in measurements.items()})
    return f"{RULES}; seed {SEED}; one thread\n\n{table.to_string()}"


def _column(measured: Measurement) -> dict[str, str]:
    seconds = max(measured.cpu_seconds, 1e-6)  # a coarse clock may not have ticked
    microseconds, shares = 1e6 * seconds / measured.games, measured.stage_shares
    return {
        "games": f"{measured.games:,}",
        "wins": f"{measured.wins:,}",
        "signature": measured.signature,
        "games per CPU-second": f"{measured.games / seconds:,.0f}",
        "microseconds a game": f"{microseconds:,.1f}",
        **{
            f"  {stage}": f"{microseconds * shares[stage]:,.1f}" if stage in shares else "-"
            for stage in STAGES
        },
    }
