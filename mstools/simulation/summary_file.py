"""The summary file: a row is added for each run, and replaced when that run goes on."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import BinaryIO

from mstools.errors import InputError, error_context
from mstools.simulation.tally import (
    IN_EVERY_VERSION,
    NAME_COLUMNS,
    RUN_COLUMNS,
    START_COLUMNS,
    Columns,
    Summary,
)
from mstools.solver.strategies import STRATEGIES
from mstools.storage.dialects import is_known
from mstools.storage.files import (
    atomic_write,
    check_writable,
    is_stream,
    naming_output,
    open_input,
)
from mstools.storage.locks import locked
from mstools.storage.tables import Sheet, TableKind

RowKey = tuple[str, ...]  # a row's cells under ROW_KEY

ROW_KEY = [*RUN_COLUMNS, "games", "wins"]
_REQUIRED = {*ROW_KEY} - {*START_COLUMNS, "settings", "boards"}  # of a file that is added to


class SummaryFile:
    """A summary, which may be new or hold the rows of other runs. "-" is `stdout`."""

    def __init__(self, path: str, stdout: BinaryIO | None = None) -> None:
        self.path, self._stdout = path, stdout if path == "-" else None
        if not is_stream(path):
            check_writable(path)
        sheet = self._read()
        self._kind = sheet.kind if sheet.header else TableKind.named(path)

    def add(self, table: Summary, replacing: Collection[RowKey] = ()) -> None:
        """Add rows. One whose run has an earlier row among `replacing` is written over that."""
        if self._stdout:
            with naming_output(self.path):
                _sheet_of(table).write(self._stdout)
                self._stdout.flush()
        elif is_stream(self.path):
            self._rewrite(table, replacing)
        else:
            with locked(self.path):
                self._rewrite(table, replacing)

    def _rewrite(self, table: Summary, replacing: Collection[RowKey]) -> None:
        """Writing the whole lets a file from another version gain columns and lose none."""
        if not (sheet := self._read()).header:
            sheet = Sheet(self._kind)
        same, shorter = _places(sheet, table, replacing) if replacing else ({}, {})
        sheet.put(
            (same[row], _without_empty_cells(record)) if row in same else (shorter.get(row), record)
            for row, record in enumerate(table)
        )
        if any("rank" in row for row in table):
            _put_in_order(sheet, shorter | same)
        with atomic_write(self.path, force=True) as file:
            sheet.write(file)

    def _read(self) -> Sheet:
        if is_stream(self.path) or not Path(self.path).exists():
            return Sheet()
        with open_input(self.path) as file, error_context(f"cannot add to {self.path}"):
            sheet = Sheet.read(file, IN_EVERY_VERSION)
        if (sheet.header or sheet.rows) and not sheet.columns.keys() >= _REQUIRED:
            raise InputError(
                f"{self.path} holds something other than a summary of runs: choose another file"
            )
        return sheet


def row_keys(table: Summary) -> set[RowKey]:
    """What finds a table's rows again in a summary file."""
    return {key for key, _ in _keys_and_runs(_sheet_of(table)).values()}


def csv_text(table: Summary) -> str:
    sheet = _sheet_of(table)
    return sheet.dialect.encode(sheet.header, sheet.rows).decode(sheet.dialect.encoding).rstrip()


def _sheet_of(table: Summary) -> Sheet:
    sheet = Sheet()
    sheet.put((None, record) for record in table)
    return sheet


def _put_in_order(sheet: Sheet, places: dict[int, int]) -> None:
    """A resumed tournament may end in another order. Parquet keeps its rows where they are."""
    if sheet.stored is None:
        rows = [sheet.rows[place] for _, place in sorted(places.items())]
        for place, row in zip(sorted(places.values()), rows, strict=True):
            sheet.rows[place] = row


def _without_empty_cells(record: Columns) -> Columns:
    """An earlier run of the same games may have filled those cells with verdicts."""
    return {name: cell for name, cell in record.items() if is_known(cell)}


def _places(
    sheet: Sheet, table: Summary, replacing: Collection[RowKey]
) -> tuple[dict[int, int], dict[int, int]]:
    """The old rows that new ones replace, as two maps from a new row's place to an old one's.

    The first has those with the same key, and the second those of the same run but another length.
    """
    earlier: dict[RowKey, dict[int, RowKey]] = defaultdict(dict)
    for place, (key, run) in _keys_and_runs(sheet).items():
        if key in replacing:
            earlier[run][place] = key
    same: dict[int, int] = {}
    shorter: dict[int, int] = {}
    new = list(_keys_and_runs(_sheet_of(table)).items())[::-1]
    for places in same, shorter:
        for row, (key, run) in new:
            fitting = [at for at, old in earlier[run].items() if old == key or places is shorter]
            if fitting and row not in same:
                places[row] = fitting[-1]
                del earlier[run][fitting[-1]]
    return same, shorter


def _keys_and_runs(sheet: Sheet) -> dict[int, tuple[RowKey, RowKey]]:
    """Each row's key and that of its run, by its place, however a spreadsheet has spelt them."""

    def plain(name: str, cell: str) -> str:
        if name in NAME_COLUMNS:
            return cell.lstrip("'")
        number = sheet.dialect.number(cell)
        return cell if number is None else str(int(number))

    def key_and_run(row: dict[str, str]) -> tuple[RowKey, RowKey]:
        key = tuple(plain(name, row[name]) for name in ROW_KEY)
        versus = "the leader" if row["rank"] else row["versus"]  # who may have changed
        return key, (*key[: len(RUN_COLUMNS)], versus)

    rows = sheet.text([*ROW_KEY, "versus", "rank"])
    return {place: key_and_run(with_lower_case_names(row)) for place, row in rows.items()}


def with_lower_case_names(row: dict[str, str]) -> dict[str, str]:
    """With our own names in lower case, since a spreadsheet may have given them capitals."""
    row = row | {"first_click": row["first_click"].lower()}
    if (strategy := row.get("strategy", "").lower()) in STRATEGIES:
        settings, key, path = row["settings"].partition("weights=")
        row |= {"strategy": strategy, "settings": settings.lower() + key + path}
    return row
