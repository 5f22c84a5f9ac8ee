"""Reading boards and positions from files and strings, in any format."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple, Unpack

from mstools.errors import InputError, blaming, unknown_name
from mstools.formats.codecs import boxed, jsonl, link, mbf, mine, rawvf, tatham, text
from mstools.formats.detection import detect
from mstools.formats.grids.rows import TypedGrid
from mstools.formats.grids.symbols import Legend
from mstools.formats.lines import Lines
from mstools.formats.names import INPUT_FORMATS, Reading
from mstools.model.board import Board
from mstools.model.position import Position
from mstools.storage.files import StrPath, input_name, open_input
from mstools.storage.text import decoded

_CHUNK = 2**20  # holds any MBF file whole
_BOARD_READERS = {
    "jsonl": jsonl.read,
    "link": link.read,
    "mbf-hex": mbf.read_hex,
    "rawvf": rawvf.read,
    "tatham": tatham.read,
}
_LEGENDS = {"mine": mine.MineLegend, "boxed": boxed.BoxedLegend}


def read_boards(path: StrPath, **reading: Unpack[Reading]) -> Iterator[Board]:
    """The boards of a file, one at a time, in constant memory. Raises `InputError`.

    `path` may also be a folder of files, "-" for standard input, a Tatham ID or a link.
    The format is detected; `input_format`, `mine_symbol` and `hidden_symbol` override that.
    """
    for file in _files(os.fspath(path)):
        with _opened(file, reading) as contents:
            yield from contents.boards()


def read_position(path: StrPath, mines: int | None = None, **reading: Unpack[Reading]) -> Position:
    """The position in a file; `mines` gives or overrides the total. Raises `InputError`."""
    with _opened(os.fspath(path), reading) as contents:
        return contents.position(mines)


def read_either(
    path: StrPath, mines: int | None = None, **reading: Unpack[Reading]
) -> Iterator[Board | Position]:
    """Whichever a file holds: boards, or a position. With `mines` it must be a position."""
    for file in _files(os.fspath(path)):
        with _opened(file, reading) as contents:
            yield from contents.either() if mines is None else [contents.position(mines)]


def parse_board(text: str, **reading: Unpack[Reading]) -> Board:
    return _contents(_as_file(text), "", reading).only_board()


def parse_position(text: str, mines: int | None = None, **reading: Unpack[Reading]) -> Position:
    return _contents(_as_file(text), "", reading).position(mines)


class _Contents(NamedTuple):
    items: Iterator[Board | TypedGrid]
    legend: Legend

    def boards(self) -> Iterator[Board]:
        for item in self._at_least_one("board"):
            yield item if isinstance(item, Board) else self.legend.board(item)

    def only_board(self) -> Board:
        boards = self.boards()
        board = next(boards)
        if next(boards, None):
            raise InputError("expected one board, found several")
        return board

    def position(self, mines: int | None) -> Position:
        item = next(self._at_least_one("position"))
        if isinstance(item, Board):
            raise InputError("this is a board, not a position with opened numbers")
        position = self.legend.position(item, mines)
        if next(self.items, None):
            raise InputError("expected one position, found several grids")
        return position

    def either(self) -> Iterator[Board | Position]:
        for item in self._at_least_one("board or position"):
            if isinstance(item, Board):
                yield item
            elif self.legend.is_position(item):
                yield self.legend.position(item, None)
            else:
                yield self.legend.board(item)

    def _at_least_one(self, wanted: str) -> Iterator[Board | TypedGrid]:
        first = next(self.items, None)
        if first is None:
            raise InputError(f"found no {wanted}")
        return chain([first], self.items)


def _contents(file: BinaryIO, suffix: str, reading: Reading) -> _Contents:
    for name in reading.keys() - Reading.__annotations__.keys():
        raise unknown_name("option", name, Reading.__annotations__)
    head = file.read(_CHUNK)
    format = reading.get("input_format") or detect(head, suffix)
    if format not in INPUT_FORMATS:
        raise unknown_name("format", format, INPUT_FORMATS)
    mines = set((reading.get("mine_symbol") or "").upper())
    hidden = set((reading.get("hidden_symbol") or "").upper())
    if mines & hidden:
        raise InputError("--mine-symbol and --hidden-symbol must differ")
    legend = _LEGENDS.get(format, Legend)(mines, hidden)
    # A terminal reports the end of its input only once.
    rest = iter(partial(file.read, _CHUNK), b"") if len(head) == _CHUNK else ()
    return _Contents(_items(format, head, Lines(decoded(head, rest)), legend), legend)


def _items(format: str, head: bytes, lines: Lines, legend: Legend) -> Iterator[Board | TypedGrid]:
    match format:
        case "text":
            return text.read(lines, legend)
        case "mbf":
            return iter([mbf.board_from_mbf(head)])
        case "mine":
            return iter([mine.read_grid(lines)])
        case "boxed":
            return iter([boxed.read_grid(lines, legend)])
    return _BOARD_READERS[format](lines)


def _files(path: str) -> list[str]:
    if path in ("-", "") or not os.path.isdir(path):  # noqa: PTH112 - Path raises on a long link
        return [path]
    files = [str(file) for file in Path(path).glob("[!.]*") if file.is_file()]
    if not files:
        raise InputError(f"the folder {path} holds no files")
    return sorted(files, key=lambda name: (len(name), name))  # 10 comes after 9


@contextmanager
def _opened(path: str, reading: Reading) -> Iterator[_Contents]:
    """The contents of a file, with its name put before any error."""
    is_id = tatham.SIGNATURE.match(path) or link.SIGNATURE.match(path)
    if is_id and not os.path.exists(path):  # noqa: PTH110 - Path raises on a long link
        with blaming("the ID or link"):
            yield _contents(_as_file(path), "", reading)
    else:
        with open_input(path) as file, blaming(input_name(path)):
            yield _contents(file, Path(path).suffix.lower(), reading)


def _as_file(text: str) -> BinaryIO:
    return io.BytesIO(text.encode(errors="replace"))
