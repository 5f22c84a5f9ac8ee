"""Summaries and published rates, read and checked for a plot."""

import logging
import os

import pandas as pd

from mstools.errors import InputError, error_context, unknown_name
from mstools.rules import FIRST_CLICKS, MAX_CELLS, MAX_INT64
from mstools.simulation.summary_file import with_lower_case_names
from mstools.simulation.tally import (
    BOARD_COLUMNS,
    IN_EVERY_VERSION,
    NAME_COLUMNS,
    RATE_COLUMNS,
    START_COLUMNS,
)
from mstools.storage.files import StrPath, input_name, open_input
from mstools.storage.tables import Sheet

log = logging.getLogger(__name__)

Source = pd.DataFrame | StrPath

_RULES = [*BOARD_COLUMNS, *START_COLUMNS]
_NOT_RESULTS = [*NAME_COLUMNS, "seed"]
_OF_A_RANKING = ["rank", "entrants", "difference", "difference_low", "difference_high", "faults"]
_OF_A_RANKING += ["late_answers", "lost_forced", "lost_needless", "lost_blunder", "lost_illegal"]


def read_summary(source: Source, column: str = "win_rate") -> pd.DataFrame:
    """A summary of runs, with a further column of numbers and its interval, if it has one.

    A run on given boards may have no rules.
    """
    place, sheet = _sheet_from(
        source,
        "a summary of runs",
        [*_RULES, "games", *RATE_COLUMNS, *_NOT_RESULTS],
        IN_EVERY_VERSION,
    )
    if column not in sheet.columns:
        raise unknown_name(f"column of {place}:", column, filter(None, sheet.columns))
    further = [
        name for name in (column, f"{column}_low", f"{column}_high") if name in sheet.columns
    ]
    if column in _NOT_RESULTS:
        raise InputError(f"the column {column} holds names, not results")
    numbers = list(dict.fromkeys([*_RULES, "games", *RATE_COLUMNS, *_OF_A_RANKING, *further]))
    table = _checked(place, sheet, numbers, [*_NOT_RESULTS, "versus"])
    _check_filled(place, table, ["games", *RATE_COLUMNS])
    dealt = table[table.boards == ""]
    _check_filled(place, dealt, _RULES)
    off_board = (dealt.start_row >= dealt.rows) | (dealt.start_col >= dealt.cols)
    _refuse(place, off_board, "the start is off the board")
    _warn_of_unknown_rules(place, dealt)
    return table.assign(seed=table.seed.str.replace(r"[.,]00?$", "", regex=True))


def read_published(source: Source) -> pd.DataFrame:
    """Other solvers' win rates, such as those of configs/published.csv."""
    numbers, text = [*BOARD_COLUMNS, "win_rate"], ["first_click", "solver", "source"]
    place, sheet = _sheet_from(
        source, "a table of published rates", numbers + text, numbers + text[:-1]
    )
    table = _checked(place, sheet, numbers, text)
    _check_filled(place, table, numbers)
    _warn_of_unknown_rules(place, table)
    return table


def _sheet_from(
    source: Source, kind: str, wanted: list[str], in_every_row: list[str]
) -> tuple[str, Sheet]:
    """The table, and what to call it."""
    if isinstance(source, pd.DataFrame):
        cells = source.astype(object).where(source.notna(), None).to_numpy().tolist()
        place, sheet = "the table", Sheet(header=list(map(str, source.columns)), rows=cells)
    elif isinstance(source, str | os.PathLike):
        place = input_name(os.fspath(source))
        with open_input(os.fspath(source)) as file, error_context(f"cannot read {place} as {kind}"):
            sheet = Sheet.read(file, in_every_row)
    else:
        raise InputError(f"expected {kind}, as a DataFrame or a file, not {type(source).__name__}")
    if not sheet.header:
        raise InputError(f"{place} has no rows")
    if missing := [name for name in wanted if name not in sheet.columns]:
        raise InputError(f"{place} is not {kind}: it has no column {missing[0]!r}")
    return place, sheet


def _checked(place: str, sheet: Sheet, numbers: list[str], text: list[str]) -> pd.DataFrame:
    if not (rows := sheet.text(text + numbers)):
        raise InputError(f"{place} has no rows")
    table = pd.DataFrame(map(with_lower_case_names, rows.values()), list(rows), dtype=object)
    for name in numbers:
        values = table[name].map(sheet.dialect.number).astype(float)
        if name in RATE_COLUMNS:
            fits, wanted = values.between(0, 1), "a fraction from 0 to 1, or have a % sign"
        elif name not in (*_RULES, "games"):
            fits, wanted = values.notna(), "a number"
        else:
            fits, wanted = values.between(0, MAX_INT64) & (values % 1 == 0), "a whole number"
        _refuse(place, ~fits & (table[name] != ""), f"{name} must be {wanted}", table[name])
        table[name] = values
    cells = table.rows * table.cols
    _refuse(place, cells > MAX_CELLS, f"the board is over the limit of {MAX_CELLS:,} cells")
    _refuse(place, table.mines > cells, "the mines do not fit the board")
    return table


def _check_filled(place: str, table: pd.DataFrame, columns: list[str]) -> None:
    for name in columns:
        _refuse(place, table[name].isna(), f"{name} is empty")


def _warn_of_unknown_rules(place: str, table: pd.DataFrame) -> None:
    rules = table.first_click.drop_duplicates()
    for row, rule in zip(rules.index, rules, strict=True):
        if rule not in FIRST_CLICKS:
            advice = unknown_name("first-click rule", rule, FIRST_CLICKS)
            log.warning(f"Warning: {place}, row {row + 1}: {advice}")


def _refuse(
    place: str, faulty: "pd.Series[bool]", fault: str, cells: "pd.Series[str] | None" = None
) -> None:
    if faulty.any():
        row = faulty.index[faulty][0]
        found = "" if cells is None else f", not {cells[row][:40]!r}"
        raise InputError(f"{place}, row {row + 1}: {fault}{found}")
