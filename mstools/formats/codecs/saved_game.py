"""A game of `play`, put aside or finished: its board, its moves and their times."""

import json
import re
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast, get_args

from mstools.errors import InputError, unknown_name
from mstools.formats.codec import Codec
from mstools.model.board import Board
from mstools.model.position import Position
from mstools.rules import Cell, Kind, Rules, checked_cell, checked_number, checked_seconds
from mstools.storage.documents import Format

if TYPE_CHECKING:
    from mstools.model.game import Game, Move

_FORMAT = Format("mstools game", version=1)
_SIGNATURE = re.compile(rf'(?s)\s*\{{.*"format"\s*:\s*"{_FORMAT.name}"')
_HEAD_BYTES = 10_000  # an editor that sorts the keys puts the board first
MOST_BYTES = 50_000_000  # holds a move on every cell of the largest board


class IdleClick(NamedTuple):
    """A click that changed nothing, or was undone."""

    place: int  # the number of moves before it
    time: float | None
    kind: "Kind"
    cell: Cell | None  # None if it fell off the board, in another program


@dataclass(frozen=True)
class SavedGame:
    """Version 0.2.0 wrote no `idle_clicks`, and 0.1.0 no `times`, `date` or `practice` either.

    Both read past the fields that they do not know.
    """

    rules: Rules
    no_guess: bool
    board: Board
    opening: Cell | None  # opened for the player, and not among the moves
    moves: list["Move"]
    times: list[float | None]  # on the game's clock, at each move
    clicks: int  # every move tried
    seconds: float
    date: datetime | None
    practice: bool  # it had help, or a board that the player could have known
    idle_clicks: list[IdleClick] = field(default_factory=list)

    def write(self, path: Path) -> None:
        fields = vars(self) | {
            "rules": asdict(self.rules),
            "board": self.board.to_text(),
            "moves": [[move.kind, *move.cell] for move in self.moves],
            "date": self.date and self.date.isoformat(timespec="seconds"),
        }
        _FORMAT.write(path, fields)

    @property
    def started_board(self) -> Board:
        """The board, with the first click as its start unless that hit a mine."""
        clicks = (move.cell for move in self.moves if move.kind == "click")
        start, mined = self.opening or next(clicks, None), self.board.mined
        return Board(mined, None if start is None or mined[start] else start)

    def played(self) -> "Game":
        """The game as it stood."""
        from mstools.model.game import Game

        game = Game(self.board)
        if self.opening is not None:
            game.click(*self.opening)
        for number, move in enumerate(self.moves, 1):
            if not getattr(game, move.kind)(*move.cell):
                raise InputError(f"the game is damaged: its move {number} changes nothing")
        return game

    def position(self) -> Position:
        """What the player saw last; in a lost game, before the fatal move."""
        game = self.played()
        if game.status == "lost":
            game.undo()
        return game.position


def is_saved_game(head: bytes) -> bool:
    return bool(_SIGNATURE.match(head[:_HEAD_BYTES].decode(json.detect_encoding(head), "replace")))


def holds_saved_game(path: Path) -> bool:
    try:
        if not path.is_file():  # looking into a pipe would use it up
            return False
        with path.open("rb") as file:
            return is_saved_game(file.read(_HEAD_BYTES))
    except (OSError, ValueError):
        return False


def parse_saved_game(data: bytes, name: object = "the game") -> SavedGame:
    """Raises `InputError`, which speaks of the file by `name`."""
    from mstools.formats.reading import parse_board  # late: it imports every codec

    with _FORMAT.parse(data, name) as fields:
        rules, board = Rules(**fields["rules"]), parse_board(fields["board"], input_format="text")
        if (board.rows, board.cols, board.mines) != (rules.rows, rules.cols, rules.mines):
            raise InputError("its board does not fit its rules")
        moves, opening, date = _moves(fields["moves"], rules), fields["opening"], fields.get("date")
        times = fields.get("times", [None] * len(moves))
        if len(times) != len(moves):
            raise InputError(f"it has {len(moves):,} moves, but times for {len(times):,}")
        return SavedGame(
            rules,
            bool(fields["no_guess"]),
            board,
            None if opening is None else checked_cell(opening, rules.rows, rules.cols),
            moves,
            list(map(_time, times)),
            checked_number("clicks", fields["clicks"]),
            checked_seconds(fields["seconds"]),
            None if date is None else datetime.fromisoformat(date),
            bool(fields.get("practice")),
            [_idle_click(entry, rules, len(moves)) for entry in fields.get("idle_clicks", [])],
        )


def _moves(entries: Any, rules: Rules) -> list["Move"]:
    from mstools.model.game import Move

    return [
        Move(_kind(kind), checked_cell(tuple(cell), rules.rows, rules.cols))
        for kind, *cell in entries
    ]


def _kind(name: Any) -> Kind:
    if name not in get_args(Kind):
        raise unknown_name("move", name, get_args(Kind))
    return cast(Kind, name)


def _idle_click(entry: Any, rules: Rules, moves: int) -> IdleClick:

    place, time, kind, cell = entry
    place = checked_number("the place of an idle click", place, most=moves)
    cell = None if cell is None else checked_cell(cell, rules.rows, rules.cols)
    return IdleClick(place, _time(time), _kind(kind), cell)


def _time(value: Any) -> float | None:
    return None if value is None else checked_seconds(value)


CODEC = Codec(
    "saved-game",
    recognises=lambda source: is_saved_game(source.head),
    read=lambda source: [parse_saved_game(source.all_bytes(MOST_BYTES))],
)
