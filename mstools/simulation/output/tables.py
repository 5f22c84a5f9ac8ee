"""The summary CSV, which gains a row a run, and the games CSV, which has a row a game."""

import csv
import hashlib
import os
import stat
import sys
import tempfile
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import pandas as pd
from filelock import FileLock

from mstools.errors import InputError
from mstools.simulation.chunks import Results
from mstools.simulation.output.reading import read_as_text
from mstools.storage.files import atomic_write, explaining_write_errors, naming_output, open_output

GAME_COLUMNS = [
    "game",
    "won",
    "guesses",
    "clicks",
    "opened",
    "bbbv",
    "inexact_moves",
    "reached_endgame",
]
RowKey = tuple[str, ...]

_SUMMARY_MARKS = {"rows", "cols", "mines", "first_click", "strategy", "seed", "games", "wins"}
_KEY_COLUMNS = sorted(_SUMMARY_MARKS | {"start_row", "start_col", "settings", "boards"})
_FORMULA_STARTS = tuple("=+-@\t\r")
_LONGEST_HEADER = 10_000


class _TrialOver(Exception):
    pass


class SummaryFile:
    """A summary CSV, which may be new or hold the rows of other runs. "-" is standard output."""

    def __init__(self, path: str) -> None:
        self.path = path
        if not is_stream(path):
            with suppress(_TrialOver), atomic_write(path, force=True):
                self._read()
                raise _TrialOver

    def add(self, table: pd.DataFrame, replacing: Collection[RowKey] = ()) -> None:
        """Add rows, and drop the last one that has each key in `replacing`."""
        rows = table.map(_as_text)
        if self.path == "-":
            with open_output(self.path) as file:
                file.write(_to_csv(rows))
            return
        with self._lock(), atomic_write(self.path, force=True) as file:
            old = self._read()
            last = dict(zip(_keys(old), old.index, strict=True)) if replacing else {}
            kept = old.drop([last[key] for key in replacing if key in last])
            # Rewriting the whole lets a file from another version gain columns and lose none.
            file.write(_to_csv(pd.concat([kept, rows])))

    def _read(self) -> pd.DataFrame:
        if not _check_columns(self.path, _SUMMARY_MARKS, "a summary of runs"):
            return pd.DataFrame()
        return read_as_text(self.path, refusal=f"cannot add to {self.path}")

    def _lock(self) -> FileLock:
        """Two runs may add to one file. The lock is elsewhere, to leave no litter beside it."""
        name = hashlib.sha256(os.fsencode(os.path.realpath(self.path))).hexdigest()[:16]
        return FileLock(Path(tempfile.gettempdir()) / f"mstools-{name}.lock", mode=0o666)


class GamesFile:
    """A games CSV. It replaces an earlier one but nothing else, and only once there is a game."""

    def __init__(self, path: str) -> None:
        self.path, self._size, self._checksum = path, 0, 0
        self._file: BinaryIO | None = None
        if not is_stream(path):
            with suppress(_TrialOver), atomic_write(path, force=True):
                _check_columns(path, {"game", "won", "guesses"}, "a table of games")
                raise _TrialOver

    def add(self, results: Results, strategies: Sequence[object]) -> None:
        """In a comparison each game has two rows, which a `strategy` column tells apart."""
        games = results.T.ravel()
        table = pd.DataFrame({name: games[name].astype(int) for name in GAME_COLUMNS})
        if len(strategies) > 1:
            table["strategy"] = [_as_text(str(name)) for name in strategies] * results.shape[1]
        data = _to_csv(table, header=not self._size)
        with naming_output(self.path):
            if self._file is None:
                self._file = sys.stdout.buffer if self.path == "-" else Path(self.path).open("wb")  # noqa: SIM115
            self._file.write(data)
            self._file.flush()
        self._size, self._checksum = self._size + len(data), zlib.crc32(data, self._checksum)

    def mark(self) -> tuple[int, int]:
        """The size and checksum of the games so far, once they are safely on the disk."""
        if self._file:
            with suppress(OSError):  # if they are not, the checksum will tell
                os.fsync(self._file.fileno())
        return self._size, self._checksum

    def go_back_to(self, size: int, checksum: int) -> bool:
        """Drop all that follows a mark. Says whether the file still holds what preceded it."""
        if not Path(self.path).is_file():
            return False
        file, found = Path(self.path).open("r+b"), 0  # noqa: SIM115
        while block := file.read(min(size - file.tell(), 2**20)):
            found = zlib.crc32(block, found)
        if (file.tell(), found) != (size, checksum):
            file.close()
            return False
        file.truncate(size)
        self._file, self._size, self._checksum = file, size, checksum
        return True

    def close(self) -> None:
        if self._file and self.path != "-":
            with suppress(OSError):  # only what `add` has already failed to write is left
                self._file.close()


def row_keys(table: pd.DataFrame) -> set[RowKey]:
    """What finds a table's rows again in a summary CSV."""
    return set(_keys(table.map(_as_text)))


def is_stream(path: str) -> bool:
    """Standard input or output, a device or a pipe: not to be opened on trial, or twice."""
    try:
        return path == "-" or stat.S_IFMT(Path(path).stat().st_mode) not in (
            stat.S_IFREG,
            stat.S_IFDIR,
        )
    except OSError:
        return False


def _keys(text: pd.DataFrame) -> list[RowKey]:
    return list(text.reindex(columns=_KEY_COLUMNS).itertuples(index=False, name=None))


def _check_columns(path: str, wanted: set[str], kind: str) -> bool:
    """Says whether the file holds a table. Raises `InputError` if it holds anything else."""
    if not Path(path).is_file():
        return False
    with explaining_write_errors(path), Path(path).open("rb") as file:
        head = file.read(_LONGEST_HEADER).decode("utf-8-sig", errors="replace").strip()
    if head and not wanted <= set(next(csv.reader(head.splitlines()[:1]))):
        raise InputError(f"{path} holds something other than {kind}: choose another file")
    return bool(head)


def _as_text(value: object) -> str:
    """A cell of the CSV. A spreadsheet would run text that starts like a formula."""
    if isinstance(value, str):
        return f"'{value}" if value.startswith(_FORMULA_STARTS) else value
    return "" if value is None or value != value else str(value)


def _to_csv(table: pd.DataFrame, header: bool = True) -> bytes:
    """UTF-8 in any locale."""
    return table.to_csv(index=False, header=header, lineterminator="\n").encode(errors="replace")
