"""The summary CSV, which gains a row a run, and the games CSV, which has a row a game."""

import csv
import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import pandas as pd
from filelock import FileLock

from mstools.errors import InputError
from mstools.files import atomic_write, explaining_write_errors
from mstools.simulation.chunks import Results
from mstools.solver.strategies import Strategy

GAME_COLUMNS = ["game", "won", "guesses", "clicks", "opened", "bbbv", "inexact_moves"]

_SUMMARY_MARKS = {"rows", "cols", "mines", "first_click", "strategy", "seed", "games", "wins"}
_FORMULA_STARTS = tuple("=+-@\t\r")
_LONGEST_HEADER = 10_000


class _TrialOver(Exception):
    pass


class SummaryFile:
    """Checked when it is made, so that no run ends with nowhere to go. "-" is standard output."""

    def __init__(self, path: str) -> None:
        self.path = path
        if path != "-" and not _is_special(path):
            with suppress(_TrialOver), atomic_write(path, force=True):
                self._read()
                raise _TrialOver

    def add(self, table: pd.DataFrame) -> None:
        rows = table.map(_as_text)
        if self.path == "-":
            sys.stdout.write(_to_csv(rows))
            return
        with self._lock(), atomic_write(self.path, force=True) as file:
            # Rewriting the whole lets a file from another version gain columns and lose none.
            file.write(_to_csv(pd.concat([self._read(), rows])).encode(errors="replace"))

    def _read(self) -> pd.DataFrame:
        if not _check_columns(self.path, _SUMMARY_MARKS, "a summary of runs"):
            return pd.DataFrame()
        try:
            table = pd.read_csv(self.path, dtype=str, keep_default_na=False, header=None)
        except ValueError as error:
            raise InputError(f"cannot add to {self.path}: {str(error).strip()}") from error
        return table.iloc[1:].set_axis(list(table.iloc[0]), axis="columns")

    def _lock(self) -> FileLock:
        """Two runs may add to one file. The lock is elsewhere, to leave no litter beside it."""
        name = hashlib.sha256(os.fsencode(os.path.realpath(self.path))).hexdigest()[:16]
        return FileLock(Path(tempfile.gettempdir()) / f"mstools-{name}.lock", mode=0o666)


class GamesFile:
    def __init__(self, file: TextIO, strategies: tuple[Strategy, ...]) -> None:
        self._file, self._names = file, [str(strategy) for strategy in strategies]
        self._has_header = False

    def add(self, results: Results) -> None:
        """In a comparison each game has two rows, which a `strategy` column tells apart."""
        games = results.T.ravel()
        table = pd.DataFrame({name: games[name] for name in GAME_COLUMNS})
        if len(self._names) > 1:
            table["strategy"] = self._names * results.shape[1]
        self._file.write(_to_csv(table, header=not self._has_header))
        self._file.flush()
        self._has_header = True


def check_games_file(path: str) -> None:
    """An earlier games CSV may be replaced; nothing else may."""
    if path != "-" and not _is_special(path):
        with suppress(_TrialOver), atomic_write(path, force=True):
            _check_columns(path, {"game", "won", "guesses"}, "a table of games")
            raise _TrialOver


@contextmanager
def games_file(path: str, strategies: tuple[Strategy, ...]) -> Iterator[GamesFile]:
    if path == "-":
        yield GamesFile(sys.stdout, strategies)
        return
    with explaining_write_errors(path):
        file = Path(path).open("w", encoding="utf-8", newline="")  # noqa: SIM115
    with file:
        yield GamesFile(file, strategies)


def _is_special(path: str) -> bool:
    """A device or a pipe, which must not be opened on trial."""
    with explaining_write_errors(path):
        return Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir()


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


def _to_csv(table: pd.DataFrame, header: bool = True) -> str:
    return table.to_csv(index=False, header=header, lineterminator="\n")
