"""`mstools plot`: a picture of a summary CSV."""

from pathlib import Path

import click

from mstools.cli.options import PATH


@click.command()
@click.argument("path", type=PATH, metavar="CSV")
@click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    help="A .png, .svg or .pdf file; - for SVG on standard output.  [default: CSV's name.png]",
)
@click.option(
    "--kind",
    type=click.Choice(["density", "size", "strategies", "starts", "ranking"], case_sensitive=False),
    help="The picture to draw.  [default: the one that fits]",
)
@click.option(
    "--column", default="win_rate", show_default=True, metavar="NAME", help="The numbers to draw."
)
@click.option(
    "--published", type=PATH, metavar="FILE", help="A CSV of other solvers' win rates to add."
)
@click.option("--force", is_flag=True, help="Replace a picture even if `plot` did not make it.")
def plot(
    path: str, out: str | None, kind: str | None, column: str, published: str | None, force: bool
) -> None:
    """Draw the win rates of a summary, or another column.

    It draws curves against density or size, strategies side by side, a map of start cells, or the
    ranking of a tournament.

    \b
    Examples:
      mstools plot results/density.csv --out density.pdf
      mstools plot results/presets.csv --published configs/published.csv
    """
    from mstools.storage.packing import inner_name
    from mstools.views.plots import api

    if out is None:
        table = Path(inner_name(path))
        out = "-" if path == "-" else str(table.parent / f"{table.stem}.png")
    api.plot(path, column, kind=kind, published=published, out=out, force=force)
    if out != "-":
        click.echo(f"Wrote {out}", err=True)
