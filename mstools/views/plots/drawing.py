"""A summary table as the picture that fits it."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

from mstools.errors import InputError
from mstools.rules import PRESETS
from mstools.storage.files import open_output
from mstools.views.plots.bars import strategy_bars
from mstools.views.plots.curves import density_curves, size_curves
from mstools.views.plots.parts import BOARD, SIZE, START, labelled
from mstools.views.plots.starts import start_maps

_CURVE_POINTS, _MAP_CELLS = 3, 3  # the fewest that make one
# Without a date, the same table gives the same file.
_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "figure.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.9",
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.hashsalt": "mstools",
    "text.parse_math": False,  # a $ in a name is only text
}


def save_plot(
    table: pd.DataFrame, path: str, kind: str | None = None, published: pd.DataFrame | None = None
) -> None:
    """The format follows the extension; "-" is SVG on standard output."""
    format = "svg" if path == "-" else Path(path).suffix.lower().removeprefix(".")
    if format not in _METADATA:
        raise InputError(f"cannot write {path}: a plot is a .png, .svg or .pdf file")
    with rc_context(_STYLE):
        figure = draw(table, kind, published)
        with open_output(path, force=True) as file:
            figure.savefig(file, format=format, metadata=_METADATA[format])


def draw(
    table: pd.DataFrame, kind: str | None = None, published: pd.DataFrame | None = None
) -> Figure:
    runs = labelled(table)
    dealt = runs[runs.boards == ""]
    kind = kind or (_fitting_kind(dealt) if published is None else "strategies")
    if kind == "strategies":
        return strategy_bars(runs, published)
    if published is not None:
        raise InputError("--published goes only with --kind strategies")
    if dealt.empty:
        raise InputError("runs on given boards can only be drawn with --kind strategies")
    return {"density": density_curves, "size": size_curves, "starts": start_maps}[kind](dealt)


def _fitting_kind(runs: pd.DataFrame) -> str:
    """The first thing that varies enough, under one rule and strategy."""

    def most(varying: list[str], fixed: list[str]) -> int:
        keys = [*fixed, "first_click", "player"]
        return max(runs.drop_duplicates(keys + varying).value_counts(keys), default=0)

    if most(START, BOARD) >= _MAP_CELLS:
        return "starts"
    if most(["mines"], SIZE) >= _CURVE_POINTS:
        return "density"
    only_presets = set(runs[BOARD].itertuples(index=False)) <= set(PRESETS.values())
    return "size" if most(SIZE, []) >= _CURVE_POINTS and not only_presets else "strategies"
