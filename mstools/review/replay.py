"""Finding and reading replay files."""

import json
import logging
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from mstools.errors import InputError, needs_extra
from mstools.formats.names import REPLAY_EXTENSIONS
from mstools.model.board import Board
from mstools.model.position import Position
from mstools.review import rawvf, reader
from mstools.rules import Cell, checked_cell
from mstools.storage.files import StrPath, read_at_most
from mstools.storage.text import decoded
from mstools.words import listed

log = logging.getLogger(__name__)

_TEXT = ".rawvf"
_EXTENSIONS = (*REPLAY_EXTENSIONS, _TEXT)
_KINDS = listed(_EXTENSIONS, "or")
_MINE, _FLAG = -1, 11  # in ms_toollib's boards and views
_NO_GUESS_MODES = (*range(5, 11), *range(14, 17))  # as EVF numbers them
_RECURSIVE_MODES = range(11, 17)
_MOST_BYTES = 50_000_000  # a replay grows by about a kilobyte a second
_HEAD_BYTES = 10_000
_PATIENCE = 60  # seconds; an expert game takes a tenth of one


class Click(NamedTuple):
    """A click or chord that opened something."""

    time: float  # seconds since the first
    cell: Cell
    position: Position  # just before it
    fatal: bool


@dataclass(frozen=True)
class Replay:
    board: Board  # its start is the first cell opened
    player: str  # untrusted text
    no_guess: bool
    won: bool
    seconds: float
    bbbv_solved: int
    clicks: int  # of every kind, wasted or not
    moves: list[Click]


def replay_files(path: StrPath) -> list[Path]:
    """The file itself, or the replays in a folder and its subfolders."""
    if path == "-" or not Path(path).is_dir():
        return [Path(path)]
    found = filter(Path.is_file, Path(path).rglob("[!.]*"))
    if files := sorted(file for file in found if file.suffix.lower() in _EXTENSIONS):
        return files
    raise InputError(f"the folder holds no {_KINDS} file")


def read_replay(path: StrPath) -> Replay:
    """The replay in a file. Raises `InputError`, which leaves the caller to name the file."""
    with needs_extra("ms_toollib", "replay"):
        import_module("ms_toollib")
    if str(path) == "-":
        data = read_at_most(sys.stdin.buffer, _MOST_BYTES)
        is_text = re.search(r"(?im)^\s*Board\s*:", next(decoded(data[:_HEAD_BYTES])))
        return _parsed(data, [_TEXT] if is_text else REPLAY_EXTENSIONS)
    try:
        with Path(path).open("rb") as file:
            suffix = Path(path).suffix.lower()
            if suffix not in _EXTENSIONS:
                raise InputError(f"not a replay: the name must end in {_KINDS}")
            data = read_at_most(file, _MOST_BYTES)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from error
    return _parsed(data, [suffix])


def _parsed(data: bytes, suffixes: Sequence[str]) -> Replay:
    """The replay, read as the first of these formats that fits."""
    if suffixes == [_TEXT]:
        data = json.dumps(rawvf.mouse_log(data)).encode()
    # As it aborts, ms_toollib writes a crash.log where it stands, over any that is there.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for suffix in suffixes:
            command = [sys.executable, "-P", reader.__file__, suffix]
            with suppress(subprocess.SubprocessError, ValueError):
                answer = subprocess.check_output(
                    command, input=data, stderr=subprocess.DEVNULL, cwd=folder, timeout=_PATIENCE
                )
                return _replay(json.loads(answer))
    versions = " (of .mvf, only 0.97 beta is)" if ".mvf" in suffixes else ""
    raise InputError(
        f"cannot read it as an {listed(suffixes, 'or')} replay: it is damaged, or its version is "
        f"not supported{versions}"
    )


def _replay(data: dict[str, Any]) -> Replay:
    board, moves = Board(np.array(data["board"]) == _MINE), []
    for move in data["moves"]:
        view = np.array([list(bytes.fromhex(row)) for row in move["before"]])
        cells = np.where(view == _FLAG, Position.FLAGGED, np.minimum(view, Position.HIDDEN))
        cell = checked_cell(move["cell"], board.rows, board.cols)
        moves.append(
            Click(round(move["time"], 3), cell, Position(cells, board.mines), move["fatal"])
        )
    if moves and not board.mined[moves[0].cell]:
        board = Board(board.mined, moves[0].cell)
    if data["mode"] in _RECURSIVE_MODES:
        log.warning("Warning: the chords that this mode makes by itself are not followed.")
    return Replay(
        board,
        no_guess=data["mode"] in _NO_GUESS_MODES,
        seconds=round(data["seconds"], 3),
        moves=moves,
        **{name: data[name] for name in ("player", "won", "bbbv_solved", "clicks")},
    )
