"""`mstools convert`: boards and positions from one format to another."""

import click

from mstools.cli.format_options import force_option, format_option, out_option, reading_options
from mstools.formats.names import Reading


@click.command()
@click.argument("file")
@format_option
@out_option
@force_option
@click.option("--mines", type=int, help="The total of mines, for a position that lacks it.")
@reading_options
def convert(
    file: str, format: str | None, out: str, force: bool, mines: int | None, reading: Reading
) -> None:
    """Write boards or a position in another format.

    FILE may also be a folder, - for standard input, a Tatham ID or a link.

    \b
    Examples:
      mstools convert board.mbf
      mstools convert boards.txt --format tatham
      mstools convert boards.jsonl --format mbf --out boards/
    """
    from mstools.formats.converting import convert_file

    convert_file(file, out, format, force, mines, **reading)
