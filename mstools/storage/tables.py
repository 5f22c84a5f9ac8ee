"""Tables as files: CSV, JSON (a list of objects) or Parquet, any of them gzipped.

A new file is of the kind that its name says. One that exists is known by its content, and is
added to in its own form.
"""

import gzip
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, NamedTuple, Self, cast

from mstools.errors import InputError
from mstools.storage.dialects import (
    Dialect,
    Rows,
    is_known,
    is_remark,
    parse_csv,
    plain_name,
    tidied,
)
from mstools.storage.files import read_at_most, warn_of_extension
from mstools.storage.packing import gzip_writer, inner_name, is_gzip
from mstools.storage.parquet import amended, arrow, write_parquet
from mstools.storage.text import detect_encoding

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_BYTES = 100_000_000  # of a table that is read whole: about 400,000 runs
_HEAD_BYTES = 10_000
_PARQUET_MARK, _JSON_MARK = b"PAR1", re.compile(r"\s*\[\s*[{\]]")
_DAMAGE = (OSError, EOFError, zlib.error, ValueError, RecursionError)


class TableKind(NamedTuple):
    format: Literal["csv", "json", "parquet"] = "csv"
    gzipped: bool = False

    @classmethod
    def named(cls, path: str) -> Self:
        """The kind to write under a name. It warns of a name that promises something else."""
        inner = inner_name(path)
        suffix = Path(inner).suffix.lower()
        if suffix == ".parquet":
            arrow()
            return cls("parquet", inner != path)
        if suffix == ".json":
            return cls("json", inner != path)
        warn_of_extension(inner, "CSV")
        return cls("csv", inner != path)

    @contextmanager
    def packing(self, file: BinaryIO) -> Iterator[BinaryIO]:
        """The file to write the content to. Without a date, the same table is the same bytes."""
        with gzip_writer(file) if self.gzipped else nullcontext(file) as inner:
            yield cast(BinaryIO, inner)


@dataclass
class Sheet:
    """A small table, with every cell as its file has it."""

    kind: TableKind = field(default_factory=TableKind)
    dialect: Dialect = field(default_factory=Dialect)
    header: list[str] = field(default_factory=list)
    rows: Rows = field(default_factory=list)
    stored: Any = None  # a Parquet file as Arrow read it
    changes: dict[str, dict[int, object]] = field(default_factory=dict)  # by heading and row

    @classmethod
    def read(cls, file: BinaryIO, names: Collection[str]) -> Self:
        """`names` are the plain names of columns that it should have. Raises `InputError`."""
        data = read_at_most(file, _MOST_BYTES)
        try:
            if gzipped := is_gzip(data):
                data = read_at_most(cast(BinaryIO, gzip.open(io.BytesIO(data))), _MOST_BYTES)  # noqa: SIM115
            sheet = cls._parsed(data, names)
        except _DAMAGE as error:
            raise InputError(str(error)) from error
        sheet.kind = sheet.kind._replace(gzipped=gzipped)
        for name, count in Counter(filter(None, map(tidied, sheet.header))).items():
            if count > 1:
                raise InputError(f"it has two columns named {name!r}")
        for row in sheet.rows:
            row += [None] * (len(sheet.header) - len(row))
        return sheet

    @classmethod
    def _parsed(cls, data: bytes, names: Collection[str]) -> Self:
        if data.startswith(_PARQUET_MARK):
            table = arrow().parquet.ParquetFile(io.BytesIO(data)).read()
            rows = [list(record.values()) for record in table.to_pylist()]
            return cls(TableKind("parquet"), Dialect(), table.column_names, rows, table)
        encoding = detect_encoding(data)
        text = data.decode(encoding, "surrogateescape")
        if not _JSON_MARK.match(text):
            return cls(TableKind(), *parse_csv(text, encoding, names)) if text.strip() else cls()
        records = json.loads(text)
        if not all(isinstance(record, dict) for record in records):
            raise InputError("it is not a list of objects")
        header = list(dict.fromkeys(name for record in records for name in record))
        rows = [[record.get(name) for name in header] for record in records]
        return cls(TableKind("json"), Dialect(), header, rows)

    @property
    def columns(self) -> dict[str, int]:
        """Each column's place by its plain name. "win_rate" has it before a "Win rate" does."""
        places = list(enumerate(self.header))
        loose = {plain_name(heading): place for place, heading in reversed(places)}
        return loose | {heading: place for place, heading in places if heading in loose}

    def text(self, names: Collection[str]) -> dict[int, dict[str, str]]:
        """Some cells of the rows that hold data, by their places. A missing column is empty."""
        columns = self.columns
        return {
            place: {name: tidied(row[columns[name]]) if name in columns else "" for name in names}
            for place, row in enumerate(self.rows)
            if self._holds_data(row)
        }

    def put(self, records: Iterable[tuple[int | None, Mapping[Any, object]]]) -> None:
        """Write each record's cells over those of the row at its place, or else as a new row."""
        columns, end = self.columns, len(self.rows)
        while end and self.stored is None and is_remark(self.rows[end - 1]):
            end -= 1
        for place, record in records:
            if place is None:
                place, end = end, end + 1
                self.rows.insert(place, [None] * len(self.header))
            for name, value in record.items():
                if name not in columns:
                    columns[name] = self._add_column(name)
                is_csv = self.kind.format == "csv"
                cell = self.dialect.cell(value, columns[name]) if is_csv else value
                self.rows[place][columns[name]] = cell
                self.changes.setdefault(self.header[columns[name]], {})[place] = cell

    def write(self, file: BinaryIO) -> None:
        with self.kind.packing(file) as content:
            if self.kind.format == "csv":
                content.write(self.dialect.encode(self.header, self.rows))
            elif self.kind.format == "json":
                _write_json(content, [",\n".join(map(self._json_line, self.rows))])
            else:
                stored = arrow().table({}) if self.stored is None else self.stored
                write_parquet(content, [amended(stored, self.changes, len(self.rows))])

    def _holds_data(self, row: list[Any]) -> bool:
        return not is_remark(row) and row != self.header  # joined files repeat their header

    def _add_column(self, name: str) -> int:
        for row in self.rows:
            row.insert(len(self.header), None)
        self.header.append(name)
        return len(self.header) - 1

    def _json_line(self, row: list[Any]) -> str:
        cells = (cell if is_known(cell) else None for cell in row)  # JSON has no NaN
        return json.dumps(dict(zip(self.header, cells, strict=True)))


def write_frames(file: BinaryIO, kind: TableKind, frames: Iterable["DataFrame"]) -> None:
    """A table of any length as JSON or Parquet, a part at a time."""
    with kind.packing(file) as content:
        if kind.format == "parquet":
            convert = arrow().Table.from_pandas
            write_parquet(content, (convert(frame, preserve_index=False) for frame in frames))
        else:
            lines = (frame.to_json(orient="records", lines=True) for frame in frames)
            _write_json(content, (text.rstrip("\n").replace("\n", ",\n") for text in lines))


def column_names(file: BinaryIO) -> list[str]:
    """The plain names of the columns of a table of any length. Raises `InputError`."""
    try:
        is_gzipped = is_gzip(file.read(_HEAD_BYTES))
        file.seek(0)
        content = cast(BinaryIO, gzip.open(file)) if is_gzipped else file  # noqa: SIM115
        if (head := content.read(_HEAD_BYTES)).startswith(_PARQUET_MARK):
            return list(map(plain_name, arrow().parquet.read_schema(content).names))
        text = head.decode(detect_encoding(head), "replace").strip()
        if _JSON_MARK.match(text):
            return list(map(plain_name, json.JSONDecoder().raw_decode(text[1:].lstrip())[0]))
    except _DAMAGE as error:
        raise InputError(str(error)) from error
    headings = re.split(r"[,;\t]", text.splitlines()[0].replace('"', "")) if text else []
    return list(map(plain_name, headings))


def _write_json(file: BinaryIO, parts: Iterable[str]) -> None:
    file.write(b"[\n")
    for number, part in enumerate(parts):
        file.write(b",\n" * bool(number) + part.encode())
    file.write(b"\n]\n")
