"""`mstools compare`: two strategies on the same boards."""

from typing import Any

import click

from mstools.cli.options import complete_strategy
from mstools.cli.run_options import play_and_report, run_options


@click.command()
@click.argument("first", metavar="A", shell_complete=complete_strategy)
@click.argument("second", metavar="B", shell_complete=complete_strategy)
@run_options(default_out="results/compare.csv")
def compare(first: str, second: str, **options: Any) -> None:
    """Play two strategies on the same boards.

    A and B are written as for `simulate --strategy`. The difference is A minus B.

    \b
    Examples:
      mstools compare lookahead safest --n 100000
      mstools compare lookahead lookahead,endgame_layouts=0 --preset intermediate
    """
    play_and_report([first, second], **options)
