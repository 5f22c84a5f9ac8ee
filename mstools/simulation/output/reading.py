"""Tables of win rates, read back and checked."""

import logging

import pandas as pd

from mstools.errors import InputError, blaming, unknown_name
from mstools.rules import FIRST_CLICKS, MAX_CELLS, MAX_INT64
from mstools.solver.strategies import STRATEGIES
from mstools.storage.files import input_name, open_input
from mstools.storage.tables import Sheet

log = logging.getLogger(__name__)

_BOARD = ["rows", "cols", "mines"]
_RULES = [*_BOARD, "start_row", "start_col"]
_RATES = ["win_rate", "ci_low", "ci_high"]
_NAMES = ["first_click", "strategy", "settings", "boards", "seed"]
# Every row that any version has written has cells for these.
SUMMARY_COLUMNS = [*_RULES, *_RATES, *_NAMES, "games", "wins", "version", "lost_in_endgame"]


def read_summary(path: str) -> pd.DataFrame:
    """A summary of runs. A run on given boards may have no rules."""
    table = _read(path, "a summary of runs", [*_RULES, "games", *_RATES], _NAMES, SUMMARY_COLUMNS)
    _check_filled(path, table, ["games", *_RATES])
    dealt = table[table.boards == ""]
    _check_filled(path, dealt, _RULES)
    off_board = (dealt.start_row >= dealt.rows) | (dealt.start_col >= dealt.cols)
    _refuse(path, off_board, "the start is off the board")
    _warn_of_unknown_rules(path, dealt)
    return table.assign(seed=table.seed.str.removesuffix(".0"))


def read_published(path: str) -> pd.DataFrame:
    """Other solvers' win rates, such as those of configs/published.csv."""
    numbers, text = [*_BOARD, "win_rate"], ["first_click", "solver"]
    table = _read(path, "a table of published rates", numbers, [*text, "source"], numbers + text)
    _check_filled(path, table, numbers)
    _warn_of_unknown_rules(path, table)
    return table


def tidy_names(table: pd.DataFrame) -> pd.DataFrame:
    """With our own names in small letters, since a spreadsheet may have given them capitals."""
    table = table.assign(first_click=table.first_click.map(str.lower))
    if "strategy" in table:
        is_built_in = table.strategy.map(str.lower).isin(STRATEGIES)
        for name in "strategy", "settings":
            table[name] = table[name].where(~is_built_in, table[name].map(str.lower))
    return table


def _read(
    path: str, kind: str, numbers: list[str], text: list[str], in_every_row: list[str]
) -> pd.DataFrame:
    with open_input(path) as file, blaming(f"cannot read {input_name(path)} as {kind}"):
        sheet = Sheet.read(file, in_every_row)
    if missing := [name for name in numbers + text if sheet.header and name not in sheet.columns]:
        raise InputError(f"{input_name(path)} is not {kind}: it has no column {missing[0]!r}")
    table = sheet.text(numbers + text)
    if table.empty:
        raise InputError(f"{input_name(path)} has no rows")
    for name in numbers:
        values = table[name].map(sheet.dialect.number).astype(float)
        if name in _RATES:
            fits, wanted = values.between(0, 1), "a fraction from 0 to 1, or have a % sign"
        else:
            fits, wanted = values.between(0, MAX_INT64) & (values % 1 == 0), "a whole number"
        _refuse(path, ~fits & (table[name] != ""), f"{name} must be {wanted}", table[name])
        table[name] = values
    cells = table.rows * table.cols
    _refuse(path, cells > MAX_CELLS, f"the board is over the limit of {MAX_CELLS:,} cells")
    _refuse(path, table.mines > cells, "the mines do not fit the board")
    return tidy_names(table)


def _check_filled(path: str, table: pd.DataFrame, columns: list[str]) -> None:
    for name in columns:
        _refuse(path, table[name].isna(), f"{name} is empty")


def _warn_of_unknown_rules(path: str, table: pd.DataFrame) -> None:
    rules = table.first_click.drop_duplicates()
    for place, rule in zip(rules.index, rules, strict=True):
        if rule not in FIRST_CLICKS:
            advice = unknown_name("first-click rule", rule, FIRST_CLICKS)
            log.warning(f"Warning: {input_name(path)}, row {place + 1}: {advice}")


def _refuse(
    path: str, faulty: "pd.Series[bool]", fault: str, cells: "pd.Series[str] | None" = None
) -> None:
    if faulty.any():
        place = faulty.index[faulty][0]
        found = "" if cells is None else f", not {cells[place][:40]!r}"
        raise InputError(f"{input_name(path)}, row {place + 1}: {fault}{found}")
