"""Options of the commands that read or write boards and positions."""

import functools
from typing import Any

import click

from mstools.cli.options import PATH, Command
from mstools.formats.names import Reading


class _Formats(click.Choice[str]):
    """The names in a table of the registry. It loads NumPy, so it waits until they are needed."""

    def __init__(self, table: str) -> None:
        self._table, self.case_sensitive = table, False

    @functools.cached_property
    def choices(self) -> tuple[str, ...]:  # type: ignore[override]
        from mstools.formats import registry

        return tuple(sorted(getattr(registry, self._table)))


class _FormatOption(click.Option):
    """An option whose help begins with its choices."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        assert isinstance(self.type, _Formats)
        return record and (record[0], f"{', '.join(self.type.choices)}.  {record[1]}")


format_option = click.option(
    "--format",
    cls=_FormatOption,
    type=_Formats("OUTPUT_FORMATS"),
    metavar="NAME",
    help="[default: by the extension of --out, else text]",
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
        cls=_FormatOption,
        type=_Formats("INPUT_FORMATS"),
        metavar="NAME",
        help="[default: detected]",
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
    @click.option(
        "--zero-symbol",
        metavar="CHARS",
        help="What stands for an opened zero in a typed grid; ' ' for a space.",
    )
    @click.option(
        "--count-from",
        type=click.Choice([0, 1]),
        help="The number of the first row and column in a list of mine cells.",
    )
    @functools.wraps(command)
    def with_reading(**options: Any) -> None:
        reading = {name: options.pop(name) for name in Reading.__annotations__}
        command(reading=reading, **options)

    return with_reading
