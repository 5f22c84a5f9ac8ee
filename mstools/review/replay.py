"""Finding and reading replay files."""

import json
import subprocess
import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mstools.errors import InputError, needs_extra
from mstools.files import StrPath
from mstools.model.board import Board
from mstools.model.position import Position
from mstools.review import reader
from mstools.rules import Cell, checked_cell
from mstools.solver.wording import listed

_CLASSES = {".avf": "AvfVideo", ".evf": "EvfVideo", ".mvf": "MvfVideo", ".rmv": "RmvVideo"}
_KINDS = listed(_CLASSES, "or")
_MINE, _FLAG = -1, 11  # in ms_toollib's boards and views
_UNEVEN_MODES = range(5, 11)  # the kinds of no-guess game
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
    if not Path(path).is_dir():
        return [Path(path)]
    found = (file for file in Path(path).rglob("[!.]*") if file.suffix.lower() in _CLASSES)
    if files := sorted(filter(Path.is_file, found)):
        return files
    raise InputError(f"the folder holds no {_KINDS} file")


def read_replay(path: StrPath) -> Replay:
    """Raises `InputError`, which leaves it to the caller to name the file."""
    with needs_extra("ms_toollib", "replay"):
        import_module("ms_toollib")
    try:
        with Path(path).open("rb") as file:
            suffix = Path(path).suffix.lower()
            if suffix not in _CLASSES:
                raise InputError(f"not a replay: the name must end in {_KINDS}")
            data = file.read()
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from error
    command = [sys.executable, "-P", reader.__file__, _CLASSES[suffix]]
    try:
        child = subprocess.run(
            command, input=data, capture_output=True, check=True, timeout=_PATIENCE
        )
        return _replay(json.loads(child.stdout))
    except (subprocess.SubprocessError, ValueError) as error:
        versions = " (only 0.97 beta is)" if suffix == ".mvf" else ""
        raise InputError(
            f"cannot read it as an {suffix} replay: it is damaged, or its version is not "
            f"supported{versions}"
        ) from error


def _replay(data: dict[str, Any]) -> Replay:
    board, moves = Board(np.array(data["board"]) == _MINE), []
    for move in data["moves"]:
        view = np.array([list(bytes.fromhex(row)) for row in move["before"]])
        cells = np.where(view == _FLAG, Position.FLAGGED, np.minimum(view, Position.HIDDEN))
        time = round(move["time"] - data["moves"][0]["time"], 3)
        cell = checked_cell(move["cell"], board.rows, board.cols)
        moves.append(Click(time, cell, Position(cells, board.mines), move["fatal"]))
    if moves and not board.mined[moves[0].cell]:
        board = Board(board.mined, moves[0].cell)
    measures = {name: data[name] for name in ("player", "won", "seconds", "bbbv_solved", "clicks")}
    return Replay(board, no_guess=data["mode"] in _UNEVEN_MODES, moves=moves, **measures)
