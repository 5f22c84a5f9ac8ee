"""`mstools simulate`: the win rate of one strategy."""

from typing import Any

import click

from mstools.cli.options import strategy_option
from mstools.cli.run_options import play_and_report, run_options


@click.command()
@strategy_option()
@run_options(default_out="results/simulate.csv")
def simulate(strategy: str, **options: Any) -> None:
    """Play many games and report the win rate.

    The board is expert unless you choose another. Ctrl-C keeps the games played so far, and
    the same command goes on from there.

    \b
    Examples:
      mstools simulate --n 100000
      mstools simulate --precision 0.5 --strategy mine.py:choose
      mstools simulate --preset beginner --first-click zero --seed 1 --out -
    """
    play_and_report([strategy], **options)
