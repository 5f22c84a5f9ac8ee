"""Tables of win rates, read back and checked."""

import io

import pandas as pd

from mstools.errors import InputError
from mstools.rules import MAX_CELLS, MAX_INT64
from mstools.storage.files import input_name, open_input, read_at_most

_MOST_BYTES = 100_000_000  # about 400,000 runs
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


def read_as_text(path: str, refusal: str) -> pd.DataFrame:
    """A CSV's cells as they stand, under its header. Any fault is put after `refusal`."""
    with open_input(path) as file:
        try:
            data = io.BytesIO(read_at_most(file, _MOST_BYTES))
            # Under a header, pandas would rename a repeated column and cut a row that is too long.
            lines = pd.read_csv(data, dtype=str, keep_default_na=False, header=None).fillna("")
        except ValueError as error:
            raise InputError(f"{refusal}: {str(error).strip()}") from error
    names = pd.Index(lines.iloc[0].tolist())
    if names.has_duplicates:
        raise InputError(f"{refusal}: it has two columns named {names[names.duplicated()][0]!r}")
    return lines.iloc[1:].set_axis(names, axis="columns").reset_index(drop=True)


def _read(path: str, kind: str, numbers: list[str], text: list[str]) -> pd.DataFrame:
    refusal = f"{input_name(path)} is not {kind}"
    table = read_as_text(path, refusal)
    if missing := [name for name in numbers + text if name not in table]:
        raise InputError(f"{refusal}: it has no column {missing[0]!r}")
    if table.empty:
        raise InputError(f"{input_name(path)} has no rows")
    for name in numbers:
        values = pd.to_numeric(table[name], errors="coerce")
        if name in _RATES:
            fits, wanted = values.between(0, 1), "a fraction from 0 to 1"
        else:
            fits, wanted = values.between(0, MAX_INT64) & (values % 1 == 0), "a whole number"
        _refuse(path, ~fits & (table[name] != ""), f"{name} must be {wanted}")
        table[name] = values
    cells = table.rows.astype(float) * table.cols
    _refuse(path, cells > MAX_CELLS, f"the board is over the limit of {MAX_CELLS:,} cells")
    _refuse(path, table.mines > cells, "the mines do not fit the board")
    return table[numbers + text]


def _check_filled(path: str, table: pd.DataFrame, columns: list[str]) -> None:
    for name in columns:
        _refuse(path, table[name].isna(), f"{name} is empty")


def _refuse(path: str, faulty: "pd.Series[bool]", fault: str) -> None:
    if faulty.any():
        raise InputError(f"{input_name(path)}, row {faulty.index[faulty][0] + 1}: {fault}")
