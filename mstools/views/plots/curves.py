"""A result against density or size: a panel a first-click rule, a band around each curve."""

from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from mstools.views.plots.parts import (
    SIZE,
    TIMES,
    Measure,
    caption,
    colours,
    legend,
    panels,
    rule_name,
)

_STROKES = (("-", "o"), ("--", "s"), (":", "^"), ("-.", "D"))
_MOST_SIZE_LABELS = 8


def density_curves(runs: pd.DataFrame, measure: Measure) -> Figure:
    density = 100 * runs.mines / (runs.rows * runs.cols)
    return _curves(runs.assign(x=density, family=_size_names(runs)), measure, "Mines (% of cells)")


def size_curves(runs: pd.DataFrame, measure: Measure) -> Figure:
    """A curve joins the sizes' fewest mines, the next their second fewest, and so on."""
    runs = runs.assign(x=runs.rows * runs.cols, level=runs.groupby(SIZE).mines.rank("dense"))
    names = {level: _mines_name(alike) for level, alike in runs.groupby("level")}
    ticks = dict(zip(runs.x, _size_names(runs), strict=True))
    named = len(ticks) == runs.groupby(SIZE).ngroups <= _MOST_SIZE_LABELS
    figure = _curves(
        runs.assign(family=runs.level.map(names)), measure, "Board" if named else "Cells"
    )
    for axes in figure.axes:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        if named:
            axes.set_xticks(list(ticks), list(ticks.values()), rotation=30 * (len(figure.axes) > 1))
            axes.xaxis.set_minor_locator(NullLocator())
    return figure


def _curves(runs: pd.DataFrame, measure: Measure, x_label: str) -> Figure:
    """Colour shows the first thing that tells curves apart, and the stroke the others."""
    starts_differ = runs.duplicated(["board", "first_click", "player"]).any()
    traits = ["family", "player"] + ["start"] * bool(starts_differ)
    varying = [trait for trait in traits if runs[trait].nunique() > 1] or ["player"]
    colour = colours(runs[varying[0]])
    keys = runs[varying].itertuples(index=False, name=None)
    stroke = dict(zip(dict.fromkeys(key[1:] or key for key in keys), cycle(_STROKES)))

    rules = [alike for _, alike in runs.groupby("first_click", sort=False)]
    figure, all_axes = panels(len(rules), min(len(rules), 2), 3.6 if len(rules) == 1 else 3)
    lines: dict[str, Any] = {}
    for axes, alike in zip(all_axes, rules, strict=True):
        for key, curve in alike.groupby(varying, sort=False):
            points, (dashes, marker) = curve.sort_values("x"), stroke[key[1:] or key]
            axes.fill_between(points.x, points.low, points.high, fc=colour[key[0]], alpha=0.25)
            (lines[", ".join(map(str, key))],) = axes.plot(
                points.x, points.value, c=colour[key[0]], ls=dashes, marker=marker, ms=2.5, lw=1.1
            )
        axes.set(title=rule_name(alike), xlabel=x_label, ylabel=measure.label)
        axes.sharey(all_axes[0])
        axes.grid()
    if measure.is_win_rate:
        bottom, top = all_axes[0].get_ylim()
        all_axes[0].set_ylim(max(bottom, -1), min(top, 101))

    names = runs.assign(player="strategy " + runs.player).iloc[0]
    legend(figure, lines, ", ".join(names[trait] for trait in traits if trait not in varying))
    caption(figure, runs, "point", measure.intervals(runs, "Bands"))
    return figure


def _size_names(runs: pd.DataFrame) -> list[str]:
    return [f"{rows:.0f}{TIMES}{cols:.0f}" for rows, cols in runs[SIZE].to_numpy()]


def _mines_name(runs: pd.DataFrame) -> str:
    if runs.mines.nunique() == 1:
        return f"{runs.mines.iloc[0]:,.0f} mines"
    density = 100 * runs.mines / (runs.rows * runs.cols)
    least, most = f"{density.min():.1f}", f"{density.max():.1f}"
    return f"{least}% mines" if least == most else f"{least} to {most}% mines"
