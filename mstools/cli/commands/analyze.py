import json

import click

from mstools.cli.options import first_click_option, strategy_option


@click.command()
@click.argument("path", metavar="POSITION")
@click.option("--mines", type=int, help="The total of mines, not the number left.")
@strategy_option
@first_click_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def analyze(
    path: str, mines: int | None, strategy: str, first_click: str | None, as_json: bool
) -> None:
    """Find each cell's chance of a mine, and the best move.

    \b
    Example:
      mstools analyze position.txt --json
    """
    from mstools.formats.reading import read_position
    from mstools.solver import analysis

    found = analysis.analyze(read_position(path, mines), strategy, first_click or "safe")
    click.echo(json.dumps(found.to_dict()) if as_json else f"Best move: {found.best_move}")
