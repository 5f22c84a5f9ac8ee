"""The games file, which has a row a game.

It grows as a CSV, which a stopped run can cut back and go on with. A file of another kind is
made from a hidden CSV beside it, whenever the run stops.
"""

import os
import shutil
import zlib
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from mstools.errors import InputError, error_context
from mstools.simulation.games import Results
from mstools.simulation.run import Run
from mstools.simulation.tally import GAME_COLUMNS, games_table
from mstools.storage.dialects import as_text
from mstools.storage.files import (
    already_exists,
    atomic_write,
    check_writable,
    close_quietly,
    is_stream,
    naming_output,
    open_in_place,
    open_input,
)
from mstools.storage.locks import locked
from mstools.storage.tables import TableKind, column_names, write_frames
from mstools.words import listed

_CSV = TableKind()
_ROWS_AT_ONCE = 250_000


class GamesFile:
    """It can replace an earlier games file but nothing else, and does so once there is a game."""

    def __init__(self, path: str, stdout: BinaryIO | None) -> None:
        self.path, self._size, self._checksum = path, 0, 0
        self._file = stdout if path == "-" else None
        self._kind, self._csv, self._columns = _CSV, Path(path), list(GAME_COLUMNS)
        self._lock = ExitStack()
        if not is_stream(path):
            check_writable(path)
            _check_replaceable(path)
            self._kind = TableKind.named(path)
        if self._kind != _CSV:
            target = Path(os.path.realpath(path))
            self._csv = target.with_name(f".{target.name}.part")

    def claim(self) -> None:
        """Keep other runs out until it is closed."""
        if not is_stream(self.path):
            refusal = f"another run is writing {self.path}: wait for it, or choose another file"
            self._lock.enter_context(locked(self._csv, refusal))

    def check_unused(self) -> None:
        """Refuse to replace another run's games, which may still be in its hidden CSV alone."""
        for file in () if is_stream(self.path) else (Path(self.path), self._csv):
            if file.is_file() and file.stat().st_size:
                raise already_exists(file)

    def holds(self, size: int, checksum: int) -> bool:
        """Whether it has the games that preceded a mark."""
        return any(_begins_with(file, size, checksum) for file in (self._csv, Path(self.path)))

    def add(self, run: Run, results: Results) -> None:
        table = games_table(run, results, escape=as_text).filter(self._columns)
        text = table.to_csv(index=False, header=not self._size, lineterminator="\n")
        data = text.encode(errors="replace")
        with naming_output(self.path):
            self._file = self._file or open_in_place(self._csv)
            self._file.write(data)
            self._file.flush()
        self._size, self._checksum = self._size + len(data), zlib.crc32(data, self._checksum)

    def mark(self) -> dict[str, int]:
        """The size and checksum of the games so far, once they are safely on the disk."""
        if self._file:
            with suppress(OSError):  # if they are not, the checksum will tell
                os.fsync(self._file.fileno())
        return {"size": self._size, "checksum": self._checksum}

    def go_back_to(self, size: int, checksum: int) -> None:
        """Drop all that follows a mark which it `holds`. It keeps its form and its columns."""
        if not _begins_with(self._csv, size, checksum):
            self._kind, self._csv = _CSV, Path(self.path)  # it was begun as CSV, despite its name
        self._file, self._size, self._checksum = self._csv.open("r+b"), size, checksum
        self._columns = self._file.readline().decode().strip().split(",")
        self._file.truncate(size)
        self._file.seek(size)

    def convert(self) -> None:
        """Make the file from its hidden CSV, unless a full disk has left that with half a row."""
        if self._kind == _CSV or not self._size or self._csv.stat().st_size != self._size:
            return
        with atomic_write(self.path, force=True) as file, self._csv.open("rb") as source:
            if self._kind.format == "csv":
                with self._kind.packing(file) as content:
                    shutil.copyfileobj(source, content)
            else:
                frames = pd.read_csv(
                    source,
                    chunksize=_ROWS_AT_ONCE,
                    converters={"strategy": lambda name: name.removeprefix("'")},
                )
                write_frames(file, self._kind, frames)

    def close(self, resumable: bool) -> None:
        with self._lock:
            if self._file and self.path != "-":
                close_quietly(self._file)
                if self._kind != _CSV and not resumable:
                    self._csv.unlink(missing_ok=True)


def _check_replaceable(path: str) -> None:
    if not Path(path).is_file():
        return
    with open_input(path) as file, error_context(f"cannot replace {path}"):
        names = column_names(file)
    if names and not {"game", "won", "guesses"} <= set(names):
        raise InputError(f"{path} holds something other than a table of games: choose another file")
    if own := [repr(name) for name in names if name and name not in GAME_COLUMNS]:
        raise InputError(f"replacing {path} would lose your {listed(own)}: choose another file")


def _begins_with(path: Path, size: int, checksum: int) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        found = 0
        while block := file.read(min(size - file.tell(), 2**20)):
            found = zlib.crc32(block, found)
        return (file.tell(), found) == (size, checksum)
