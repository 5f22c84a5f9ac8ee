"""Tables of win rates, read back and checked."""

import pandas as pd

from mstools.errors import InputError
from mstools.files import input_name, open_input

_BOARD = ["rows", "cols", "mines"]
_RATES = ["win_rate", "ci_low", "ci_high"]


def read_summary(path: str) -> pd.DataFrame:
    """A summary CSV. A run on given boards may have no rules."""
    rules, text = [*_BOARD, "start_row", "start_col"], ["first_click", "strategy", "settings"]
    numbers = [*rules, "games", *_RATES]
    table = _read(path, "a summary of runs", numbers, [*text, "boards", "seed"])
    _check_filled(path, table, ["games", *_RATES])
    dealt = table[table.boards == ""]
    _check_filled(path, dealt, rules)
    off_board = (dealt.start_row >= dealt.rows) | (dealt.start_col >= dealt.cols)
    _refuse(path, off_board, "the start is off the board")
    return table


def read_published(path: str) -> pd.DataFrame:
    """Other solvers' win rates, such as those of configs/published.csv."""
    numbers = [*_BOARD, "win_rate"]
    table = _read(path, "a table of published rates", numbers, ["first_click", "solver", "source"])
    _check_filled(path, table, numbers)
    return table


def _read(path: str, kind: str, numbers: list[str], text: list[str]) -> pd.DataFrame:
    refusal = f"{input_name(path)} is not {kind}"
    with open_input(path) as file:
        try:
            table = pd.read_csv(file, dtype=str, keep_default_na=False, index_col=False).fillna("")
        except ValueError as error:
            raise InputError(f"{refusal}: {str(error).strip()}") from error
    if missing := [name for name in numbers + text if name not in table]:
        raise InputError(f"{refusal}: it has no column {missing[0]!r}")
    if table.empty:
        raise InputError(f"{input_name(path)} has no rows")
    for name in numbers:
        values = pd.to_numeric(table[name], errors="coerce")
        if name in _RATES:
            fits, wanted = values.between(0, 1), "a fraction from 0 to 1"
        else:
            fits, wanted = (values >= 0) & (values % 1 == 0), "a whole number"
        _refuse(path, ~fits & (table[name] != ""), f"{name} must be {wanted}")
        table[name] = values
    return table[numbers + text]


def _check_filled(path: str, table: pd.DataFrame, columns: list[str]) -> None:
    for name in columns:
        _refuse(path, table[name].isna(), f"{name} is empty")


def _refuse(path: str, faulty: "pd.Series[bool]", fault: str) -> None:
    if faulty.any():
        raise InputError(f"{input_name(path)}, row {faulty.index[faulty][0] + 1}: {fault}")
