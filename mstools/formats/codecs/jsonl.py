"""JSON Lines: one board a line, each naming its format and version."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from mstools.errors import InputError
from mstools.formats.codecs.text import rows_to_text
from mstools.formats.grids.rows import is_prose
from mstools.formats.lines import Lines
from mstools.model.board import Board

_FORMAT, _VERSION = "mstools-board", 1
SIGNATURE = re.compile(r'(\[\s*)?\{\s*("|$)|\[$')


def board_to_json(board: Board) -> str:
    grid = rows_to_text(board.mined, ".*").split()
    fields = {"format": _FORMAT, "version": _VERSION} | _facts(board)
    return json.dumps(fields | {"start": board.start, "grid": grid}, separators=(",", ":")) + "\n"


def read(lines: Lines) -> Iterator[Board]:
    for line in lines:
        if not line.text.lstrip().startswith(("{", "[")) and is_prose(line):
            continue
        try:
            fields = json.loads(line.text)
        except json.JSONDecodeError as error:
            raise line.error(f"not one JSON object a line: {error.msg}", error.colno) from error
        except (ValueError, RecursionError) as error:
            raise line.error("the JSON is nested too deeply, or has a huge number") from error
        with line.blamed():
            board = _board(fields)
        yield board


def _facts(board: Board) -> dict[str, int]:
    return {"rows": board.rows, "cols": board.cols, "mines": board.mines}


def _board(fields: Any) -> Board:
    if not isinstance(fields, dict) or fields.get("format", _FORMAT) != _FORMAT:
        raise InputError(f"expected an object of the format {_FORMAT!r}")
    if fields.get("version", _VERSION) != _VERSION:
        raise InputError(f"this mstools reads version {_VERSION}, not {fields['version']!r:.20}")
    grid = fields.get("grid")
    if not (isinstance(grid, list) and grid and all(isinstance(row, str) for row in grid)):
        raise InputError('"grid" must be a list of rows, such as ["*..", "..."]')
    for index, row in enumerate(grid):
        if len(row) != len(grid[0]) or row.strip(".*"):
            raise InputError(f'row {index} of "grid" must be {len(grid[0])} of "." and "*"')
    cells = np.frombuffer("".join(grid).encode(), np.uint8).reshape(len(grid), len(grid[0]))
    board = Board(cells == ord("*"), fields.get("start"))
    for name, found in _facts(board).items():
        if fields.get(name, found) != found:
            raise InputError(f'"{name}" is {fields[name]!r:.20}, but the grid has {found}')
    return board
