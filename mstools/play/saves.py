"""A game put aside: its board, its moves and its time."""

import re
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import get_args

from mstools.errors import InputError, unknown_name
from mstools.model.board import Board
from mstools.model.game import Kind, Move
from mstools.play.clock import Clock, checked_seconds
from mstools.play.match import Match
from mstools.play.setup import Setup
from mstools.rules import Rules, checked_cell, checked_number
from mstools.storage.documents import Format
from mstools.storage.folders import user_folder

_FORMAT = Format("mstools game", version=1)
_SIGNATURE = re.compile(rb'\s*\{\s*"format":\s*"%b"' % _FORMAT.name.encode())


def is_saved_game(path: Path) -> bool:
    with suppress(OSError, ValueError):
        if path.is_file():  # looking into a pipe would use it up
            with path.open("rb") as file:
                return bool(_SIGNATURE.match(file.read(100)))
    return False


def save(match: Match, path: Path | None = None) -> None:
    """Write the game, by default to the data folder. Only a saved game is ever replaced."""
    if match.game is None:
        raise InputError("nothing to save yet: open a cell first")
    if _holds_other_data(path):
        raise InputError(f"{path} exists and is not a saved game: choose another name")
    fields = {
        "rules": asdict(match.setup.rules),
        "no_guess": match.setup.no_guess,
        "board": match.game.board.to_text(),
        "opening": match.setup.opening,
        "moves": [[move.kind, *move.cell] for move in match.moves],
        "clicks": match.clicks,
        "seconds": round(match.clock.seconds, 3),
    }
    _FORMAT.write(path or _usual_path(), fields)


def load(path: Path | None = None) -> Match:
    """The saved game, with its board yet to be laid."""
    if path is None and not _holds_data(_usual_path()):
        raise InputError("there is no saved game to resume")
    if _holds_other_data(path):
        raise InputError(f"{path} is not a saved game: to play a board, leave out --resume")
    with _FORMAT.read(path or _usual_path()) as fields:
        rules, board = Rules(**fields["rules"]), Board.from_text(fields["board"])
        if (board.rows, board.cols, board.mines) != (rules.rows, rules.cols, rules.mines):
            raise InputError("its board does not fit its rules")
        opening = fields["opening"]
        if opening is not None:
            opening = checked_cell(opening, rules.rows, rules.cols)
        moves = []
        for kind, *cell in fields["moves"]:
            if kind not in get_args(Kind):
                raise unknown_name("move", kind, get_args(Kind))
            moves.append(Move(kind, checked_cell(tuple(cell), rules.rows, rules.cols)))
        match = Match(Setup(rules, bool(fields["no_guess"]), board=board, opening=opening), moves)
        match.clicks = checked_number("clicks", fields["clicks"])
        match.clock = Clock(checked_seconds(fields["seconds"]))
    return match


def _holds_other_data(path: Path | None) -> bool:
    return path is not None and _holds_data(path) and not is_saved_game(path)


def _holds_data(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return path.is_file() and path.stat().st_size > 0
    return False


def _usual_path() -> Path:
    return user_folder("data") / "saved-game.json"
