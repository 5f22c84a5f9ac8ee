"""Plots for Python programs, and for the command. Matplotlib is loaded only when one is drawn."""

import os
from typing import TYPE_CHECKING

import pandas as pd

from mstools.errors import needs_extra
from mstools.simulation.summary_reading import read_published, read_summary
from mstools.storage.files import StrPath

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(
    table: pd.DataFrame | StrPath,
    column: str = "win_rate",
    *,
    kind: str | None = None,
    published: pd.DataFrame | StrPath | None = None,
    out: StrPath | None = None,
    force: bool = False,
) -> "Figure":
    """A Matplotlib figure of one column of a summary, which is a table or its file.

    `kind` is "density", "size", "strategies", "starts" or "ranking"; or else the one that fits.
    `published` has other solvers' win rates. `out` is a .png, .svg or .pdf file to write.
    Without `force`, it replaces only a picture that `plot` made.
    """
    with needs_extra("matplotlib", "plot"):
        from mstools.views.plots.drawing import draw, save_signed

    runs = read_summary(table, column)
    figure = draw(runs, kind, None if published is None else read_published(published), column)
    if out is not None:
        save_signed(figure, os.fspath(out), force)
    return figure
