"""JSON Lines: one board a line, each naming its format and version. Indented JSON reads too."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from mstools.errors import InputError
from mstools.formats.codec import Codec, each_board
from mstools.formats.codecs.text import rows_to_text
from mstools.formats.lines import MAX_LINE, Line, Lines
from mstools.formats.source import Source
from mstools.model.board import Board

_FORMAT, _VERSION = "mstools-board", 1
_SIGNATURE = re.compile(r'(\[\s*)?\{\s*("|$)|\[$')
_KEY = re.compile(r'\{\s*"[^"]*"\s*:')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')
_SHAPES = (
    'the shapes read are {"grid": ["*..", "..."]}, a list of such objects, and nested lists such '
    "as [[1, 0, 0], [0, 0, 0]]"
)


def board_to_json(board: Board) -> str:
    grid = rows_to_text(board.mined, ".*").split()
    fields = {"format": _FORMAT, "version": _VERSION} | _facts(board)
    return json.dumps(fields | {"start": board.start, "grid": grid}, separators=(",", ":")) + "\n"


def _recognises(source: Source) -> object:
    """Brackets or braces without a key are nested lists."""
    line = source.opening(_SIGNATURE)
    return line and (_KEY.search(source.head_text) or line.trimmed.endswith(('{"', "}")))


def _read(source: Source) -> Iterator[Board]:
    for line in source.lines:
        if not line.text.lstrip().startswith(("{", "[")) and line.is_prose:
            continue
        try:
            value = json.loads(line.text)
        except (RecursionError, ValueError):
            value = _indented(line, source.lines)
        try:
            boards = list(map(_board, value)) if isinstance(value, list) else [_board(value)]
        except InputError:
            with line.blamed():  # entered only now, since it would slow every line
                raise
        yield from boards


def _indented(first: Line, lines: Lines) -> Any:
    """The JSON that begins on `first`, and goes on until its brackets close."""
    taken, depth, length = [first], _depth(first), len(first.text)
    while depth > 0 and (line := next(lines, None)):
        taken.append(line)
        depth, length = depth + _depth(line), length + len(line.text)
        if length > MAX_LINE:
            raise first.error(f"the JSON is not closed within {MAX_LINE:,} characters")
    try:
        return json.loads("\n".join(line.text for line in taken))
    except json.JSONDecodeError as error:
        raise taken[error.lineno - 1].error(f"not JSON: {error.msg}", error.colno) from error
    except (RecursionError, ValueError) as error:
        raise first.error("the JSON is nested too deeply, or has a huge number") from error


def _depth(line: Line) -> int:
    """How many more brackets a line opens than it closes."""
    marks = _STRING.sub("", line.text)
    return sum(map(marks.count, "[{")) - sum(map(marks.count, "]}"))


def _facts(board: Board) -> dict[str, int]:
    return {"rows": board.rows, "cols": board.cols, "mines": board.mines}


def _board(fields: Any) -> Board:
    if not isinstance(fields, dict) or fields.get("format", _FORMAT) != _FORMAT:
        raise InputError(f"this is JSON of another program: {_SHAPES}")
    if fields.get("version", _VERSION) != _VERSION:
        raise InputError(f"this mstools reads version {_VERSION}, not {fields['version']!r:.20}")
    grid = fields.get("grid")
    if not (isinstance(grid, list) and set(map(type, grid)) == {str}):
        raise InputError(f'the JSON has no "grid" that is a list of strings: {_SHAPES}')
    text, cols = "".join(grid).encode(errors="replace"), len(grid[0])
    if text.translate(None, b".*") or set(map(len, grid)) != {cols}:
        index = next(at for at, row in enumerate(grid) if len(row) != cols or row.strip(".*"))
        raise InputError(f'row {index} of "grid" must be {cols} of "." and "*"')
    cells = np.frombuffer(text, np.uint8).reshape(len(grid), cols)
    board = Board(cells == ord("*"), fields.get("start"))
    for name, found in _facts(board).items():
        if fields.get(name, found) != found:
            raise InputError(f'"{name}" is {fields[name]!r:.20}, but the grid has {found}')
    return board


CODEC = Codec(
    "jsonl", (".jsonl", ".ndjson", ".json"), _recognises, _read, write=each_board(board_to_json)
)
