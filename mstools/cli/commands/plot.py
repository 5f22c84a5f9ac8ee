"""`mstools plot`: a picture of a summary CSV."""

from pathlib import Path

import click

from mstools.cli.options import PATH
from mstools.errors import needs_extra


@click.command()
@click.argument("path", type=PATH, metavar="CSV")
@click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    help="A .png, .svg or .pdf file, which is replaced; - for SVG on standard output.  "
    "[default: CSV's name.png]",
)
@click.option(
    "--kind",
    type=click.Choice(["density", "size", "strategies", "starts"], case_sensitive=False),
    help="The picture to draw.  [default: the one that fits]",
)
@click.option(
    "--published", type=PATH, metavar="FILE", help="Other solvers' rates, to set beside strategies."
)
def plot(path: str, out: str | None, kind: str | None, published: str | None) -> None:
    """Draw the win rates of a summary CSV.

    It draws curves against density or size, strategies side by side, or a map of start cells.

    \b
    Examples:
      mstools plot results/density.csv --out density.pdf
      mstools plot results/presets.csv --published configs/published.csv
    """
    from mstools.simulation.output.reading import read_published, read_summary

    with needs_extra("matplotlib", "plot"):
        from mstools.views.plots.drawing import save_plot

    table = read_summary(path)
    if out is None:
        out = "-" if path == "-" else str(Path(path.removesuffix(".gz")).with_suffix(".png"))
    save_plot(table, out, kind, None if published is None else read_published(published))
    if out != "-":
        click.echo(f"Wrote {out}", err=True)
