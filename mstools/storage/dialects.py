"""CSV as spreadsheets save it: how to read such a file, and to write more in the same way."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from decimal import Decimal, DecimalException
from itertools import islice, product
from typing import Any

from mstools.errors import InputError

_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES, _ROWS_CONSULTED = 50, 100
_FORMULA_STARTS = tuple("=+-@\t\r")
_SURE_FRACTION = re.compile(r"-?0([.,])\d+|\d+([.,])\d+\s*%")  # its mark cannot group thousands

Rows = list[list[Any]]


@dataclass
class Dialect:
    encoding: str = "utf-8"
    title: str = ""  # all that stands above the header
    separator: str = ","
    line_end: str = "\n"
    decimal_mark: str = "."
    percent_columns: set[int] = field(default_factory=set)

    def number(self, text: str) -> Decimal | None:
        """The number in a cell, if it holds one: 0.92, "0,92", "92 %" and "10,000" all do."""
        text = re.sub(r"(?<=\d)[ '\N{RIGHT SINGLE QUOTATION MARK}](?=\d{3}|%)", "", text)
        digits, grouping = text.removesuffix("%"), ",."[self.decimal_mark == ","]
        if re.fullmatch(rf"[1-9]\d{{0,2}}([{grouping}]\d{{3}})+([.,]\d+)?", digits):
            digits = digits.replace(grouping, "")
        try:
            number = Decimal(digits.replace(",", ".")).scaleb(-2 if text.endswith("%") else 0)
        except DecimalException:
            return None
        return number if number.is_finite() and math.isfinite(number) else None

    def cell(self, value: object, column: int) -> str:
        if isinstance(value, str):
            return as_text(value).encode(self.encoding, "replace").decode(self.encoding)
        if not is_known(value):
            return ""
        if column in self.percent_columns:
            value = f"{Decimal(str(value)).scaleb(2):f}%"
        return str(value).replace(".", self.decimal_mark)

    def encode(self, header: list[str], rows: Rows) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.line_end)
        writer.writerows([header, *rows])
        return (self.title + text.getvalue()).encode(self.encoding, "surrogateescape")


def is_known(cell: object) -> bool:
    """An empty cell is None or NaN."""
    return cell is not None and cell == cell


def as_text(value: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if value.startswith(_FORMULA_STARTS) else value


def tidied(cell: object) -> str:
    """A cell as plain text, without stray spaces, variant letters or undecoded bytes."""
    text = "" if cell is None or cell != cell else str(cell)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode())
    return text.strip()


def plain_name(heading: object) -> str:
    """Such as "win_rate" for "Win Rate"."""
    return re.sub(r"[\s-]+", "_", tidied(heading).lower())


def is_remark(row: list[Any]) -> bool:
    """Whether a row is empty, or only some words below or among the data."""
    filled = list(islice(filter(None, map(tidied, row)), 2))
    return not filled or (len(filled) == 1 and not filled[0].isdecimal())


def parse_csv(text: str, encoding: str, names: Collection[str]) -> tuple[Dialect, list[str], Rows]:
    """The header is the line with the most of `names`, which are columns that no row may lack."""
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    lines = io.StringIO(text, newline="").readlines()

    def names_found(guess: tuple[int, str]) -> int:
        headings = re.split(re.escape(guess[1]), lines[guess[0]].replace('"', ""))
        return len({*map(plain_name, headings)} & {*names})

    top, separator = max(
        product(range(len(lines))[:_MOST_TITLE_LINES], _SEPARATORS), key=names_found
    )
    is_spaced = f"{separator} " in lines[top]
    reader = csv.reader(lines[top:], delimiter=separator, skipinitialspace=is_spaced, strict=True)
    try:
        header, *rows = reader
    except csv.Error as error:
        raise InputError(f"line {top + reader.line_num}: {error}") from error
    if names_found((top, separator)):
        _check_widths(header, rows, names, is_ended=text.endswith(("\n", "\r")))
    line_end = lines[top][len(lines[top].rstrip("\r\n")) :] or "\n"
    dialect = Dialect(encoding, "".join(lines[:top]), separator, line_end)
    _learn_numbers(dialect, islice((row for row in rows[::-1] if any(row)), _ROWS_CONSULTED))
    return dialect, header, rows


def _check_widths(header: list[str], rows: Rows, names: Collection[str], is_ended: bool) -> None:
    """A short row is no fault where it only leaves out empty cells, as typed ones often do."""
    needed = max(place + 1 for place, name in enumerate(header) if plain_name(name) in names)
    for number, row in enumerate(rows, start=1):
        if any(map(tidied, row[len(header) :])):
            raise InputError(f"row {number} has {len(row)} cells, under {len(header)} headings")
        if number == len(rows) and not is_ended:
            needed = max(needed, min(len(other) for other in [header, *rows[:-1]] if any(other)))
        if len(row) < needed and not is_remark(row):
            raise InputError(f"row {number} is cut off after {len(row)} of {len(header)} cells")


def _learn_numbers(dialect: Dialect, rows: Iterable[list[str]]) -> None:
    marks = Counter(".")
    for row in rows:
        for column, cell in enumerate(map(tidied, row)):
            if fraction := _SURE_FRACTION.fullmatch(cell):
                marks[fraction[1] or fraction[2]] += 2
            if re.fullmatch(r"-?[\d.,]+\s*%", cell):
                dialect.percent_columns.add(column)
    ((dialect.decimal_mark, _),) = marks.most_common(1)
