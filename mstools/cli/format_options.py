"""Options of the commands that read or write boards and positions."""

import functools
from typing import Any

import click

from mstools.cli.options import PATH, Command
from mstools.formats.names import INPUT_FORMATS, OUTPUT_FORMATS, Reading

format_option = click.option(
    "--format",
    type=click.Choice(OUTPUT_FORMATS, case_sensitive=False),
    metavar="NAME",
    help=f"{', '.join(OUTPUT_FORMATS)}.  [default: by the extension of --out, else text]",
)
out_option = click.option(
    "--out",
    default="-",
    type=PATH,
    help="A file, or a folder (end it with /) for one file a board.  [default: standard output]",
)
force_option = click.option("--force", is_flag=True, help="Replace files that exist.")


def reading_options(command: Command) -> Command:
    """Add the options for reading; the command gets them as one argument, `reading`.

    Hand it on as `read_boards(path, **reading)` or `read_position(path, mines, **reading)`.
    """

    @click.option(
        "--input-format",
        type=click.Choice(INPUT_FORMATS, case_sensitive=False),
        metavar="NAME",
        help=f"{', '.join(INPUT_FORMATS)}.  [default: detected]",
    )
    @click.option(
        "--mine-symbol",
        metavar="CHARS",
        help="What stands for a mine in a typed grid (in a position: for a flag).",
    )
    @click.option(
        "--hidden-symbol",
        metavar="CHARS",
        help="What stands for a hidden cell in a typed grid (on a board: for a free cell).",
    )
    @functools.wraps(command)
    def with_reading(**options: Any) -> None:
        reading = {name: options.pop(name) for name in Reading.__annotations__}
        command(reading=reading, **options)

    return with_reading
