"""JSON: one board a line, or a list of them. From other programs, the one value that is a grid."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from mstools.errors import InputError
from mstools.formats.codec import Batch, Codec, Source, each_board
from mstools.formats.codecs.nested import cell_of
from mstools.formats.codecs.text import typed_grids
from mstools.formats.grids.rows import TypedGrid
from mstools.formats.lines import MAX_LINE, Line
from mstools.model.board import Board
from mstools.model.cells import checked_edges
from mstools.model.text import rows_to_text
from mstools.words import listed

_FORMAT, _VERSION = "mstools-board", 1
_SIGNATURE = re.compile(r'(\[\s*)?\{\s*("|}|$)|\[\s*]?$')
_KEY = re.compile(r'\{\s*"[^"]*"\s*:')
_TOTAL = re.compile(r"(?i)(total|n|num|number)?_?(of)?_?(mine|bomb)s?_?(count|total)?")
_DEEPEST = 4  # objects and lists around a grid
_SHAPES = (
    'the shapes read are an object with one value such as ["*..", "..."] or '
    "[[1, 0, 0], [0, 0, 0]], a list of such objects, and such a value alone"
)


def board_to_json(board: Board) -> str:
    grid = rows_to_text(board.mined, ".*").split()
    fields = {"format": _FORMAT, "version": _VERSION} | _facts(board)
    return json.dumps(fields | {"start": board.start, "grid": grid}, separators=(",", ":")) + "\n"


def _write_list(batches: Iterable[Batch]) -> Iterator[bytes]:
    yield b"["
    for number, line in enumerate(each_board(board_to_json)(batches)):
        yield (b",\n" if number else b"\n") + line.rstrip()
    yield b"\n]\n"


def _recognises(source: Source) -> object:
    """Brackets or braces without a key are nested lists."""
    line = source.opening(_SIGNATURE)
    return line and (_KEY.search(source.head_text) or line.trimmed.endswith(('{"', "}", "]")))


def _read(source: Source) -> Iterator[Board | TypedGrid]:
    for line, value in _values(source):
        for fields in value if isinstance(value, list) and value else [value]:
            if not _is_ours(fields):
                yield from _foreign(fields, line, source)
                continue
            try:
                board = _board(fields)
            except InputError:
                with line.error_context():  # entered only now, since it would slow every line
                    raise
            yield board


def _values(source: Source) -> Iterator[tuple[Line, Any]]:
    """Each value with its first line. Our own list, of any length, comes a board at a time."""
    lines, opening = source.lines, None
    for line in lines.without(lambda line: line.text.lstrip()[:1] not in "{[" and line.is_prose):
        if line.text == "[" and (below := lines.peek()) and f'{{"format":"{_FORMAT}"' in below.text:
            opening = line
            continue
        text = line.text.rstrip(",]") if opening else line.text
        opening = None if line.text.endswith("]") else opening
        try:
            if text:
                yield line, json.loads(text)
        except (RecursionError, ValueError):
            yield line, _indented(line, source)
    if opening:
        raise opening.error("this bracket is never closed: the text is cut off")


def _indented(first: Line, source: Source) -> Any:
    """The JSON that begins on `first`. After a closing bracket, only an indented line goes on."""
    texts, length = [first.text], len(first.text)
    while (line := source.lines.peek()) and (texts[-1][-1] not in "]}" or line.text[0] in " \t]},"):
        if line.number > (due := first.number + len(texts)):  # a blank cell looks like no content
            texts += source.raw_lines()[due - 1 : line.number - 1]
        texts.append(next(source.lines).text)
        if (length := length + len(line.text)) > MAX_LINE:
            raise first.error(f"the JSON is not closed within {MAX_LINE:,} characters")
    try:
        return json.loads("\n".join(texts))
    except json.JSONDecodeError as error:
        line = Line(first.number + error.lineno - 1, "")
        raise line.error(f"not JSON: {error.msg}", error.colno) from error
    except (RecursionError, ValueError) as error:
        raise first.error("the JSON is nested too deeply, or has a huge number") from error


def _facts(board: Board) -> dict[str, int]:
    return {"rows": board.rows, "cols": board.cols, "mines": board.mines}


def _is_ours(fields: Any) -> bool:
    if not isinstance(fields, dict) or "format" in fields:
        return isinstance(fields, dict) and fields["format"] == _FORMAT
    rows = grid if isinstance(grid := fields.get("grid"), list) else []
    return bool(rows) and all(isinstance(row, str) and not row.strip(".*") for row in rows)


def _board(fields: dict[str, Any]) -> Board:
    if fields.get("version", _VERSION) != _VERSION:
        raise InputError(f"this mstools reads version {_VERSION}, not {fields['version']!r:.20}")
    grid = fields.get("grid")
    if not (isinstance(grid, list) and set(map(type, grid)) == {str}):
        raise InputError('the JSON has no "grid" that is a list of strings')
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


def _foreign(value: Any, line: Line, source: Source) -> Iterator[TypedGrid]:
    with line.error_context():
        if isinstance(value, dict) and (kind := str(value.get("format"))).startswith("mstools"):
            what = "a data set" if "data" in kind else f"a file ({kind[:30]!r})"
            raise InputError(f"this is {what} of mstools, which holds no boards to read back")
        found = list(_grids_in(value, "", {}, _DEEPEST))
        keys = list(dict.fromkeys(json.dumps(key[:30]) for key, _, _ in found))
        if not keys:
            raise InputError(f"this is JSON of another program, and holds no grid: {_SHAPES}")
        if len(keys) > 1:
            raise InputError(f"the JSON holds several grids, {listed(keys)}: keep only one")
    for _, texts, fields in found:
        places = (f"line {line.number}, row {at} of {keys[0]}" for at in range(len(texts)))
        rows = [Line(line.number, text, place=at) for text, at in zip(texts, places, strict=True)]
        totals = {n for key, n in fields.items() if _TOTAL.fullmatch(key) and type(n) is int}
        for grid in typed_grids([], rows, source.legend):
            grid.header, grid.total = line, min(totals) if len(totals) == 1 else None
            if edges := checked_edges(fields.get("cropped") or ()):
                grid.notes["cropped"] = edges
            yield grid


def _grids_in(
    value: Any, key: str, fields: dict[str, Any], depth: int
) -> Iterator[tuple[str, list[str], dict[str, Any]]]:
    """The key, the rows and the surrounding fields of each grid. Pairs of numbers are not rows."""
    rows = value.splitlines() if isinstance(value, str) else value
    if isinstance(value, dict) and depth:
        for name, inner in value.items():
            yield from _grids_in(inner, name, fields | value, depth - 1)
    elif isinstance(rows, list) and rows[1:] and all(texts := list(map(_row_text, rows))):
        height = fields.get("rows", fields.get("height"))
        if len(set(map(len, rows))) == 1 and (type(height) is not int or height == len(rows)):
            yield key, texts, fields
    elif isinstance(value, list) and depth:
        for inner in value:
            yield from _grids_in(inner, key, fields, depth - 1)


def _row_text(row: Any) -> str:
    """The row as it would be typed, or nothing if it is not one."""
    if isinstance(row, str):
        return "" if Line(0, row).is_prose else cell_of(json.dumps(row, ensure_ascii=False))
    if not isinstance(row, list) or len(row) < 3 or {list, dict} & set(map(type, row)):
        return ""
    return ", ".join(cell_of(json.dumps(cell, ensure_ascii=False)) for cell in row)


CODEC = Codec("jsonl", (".jsonl", ".ndjson"), _recognises, _read, write=each_board(board_to_json))
LIST_CODEC = Codec("json", (".json",), read=_read, write=_write_list)
