"""Nested lists, as JSON, Python, NumPy and the languages with braces print them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from mstools.formats.codec import Codec
from mstools.formats.codecs import mine_list
from mstools.formats.codecs.text import read as read_text
from mstools.formats.grids.headers import numbers_of
from mstools.formats.grids.rows import TypedGrid, check_room
from mstools.formats.grids.symbols import BLANK
from mstools.formats.lines import Line, Lines
from mstools.formats.source import Source
from mstools.model.board import Board

_ASSIGNMENT = r"(?:[\w \[\]:<>]{1,80}= *(?:new [\w\[\] ]{1,40})?)?(?:[\w.]{1,20}\()?"
_QUOTED = r""""[^"]*+"|'[^']*+'"""
_CELL = r"(?:-?\d\d?\.?0?|true|false|none|null|[^\s,\[\]{}()])"
# After the first bracket: nothing, another list, a string, or cells that are parted.
_SIGNATURE = re.compile(
    rf"""{_ASSIGNMENT}(?=[\[{{]\s*(?:$|[\[{{(]+\s*(?:$|["']|{_CELL}[\s,\]}}])"""
    rf"""|["']|{_CELL}(?:[\s,]+{_CELL}(?![^\s,\]}}]))++\s*[\]}}]$))""",
    re.IGNORECASE,
)
_PIECE = re.compile(
    rf"(?P<opens>[\[{{(])|(?P<closes>[\]}})])|(?P<remark>(?://|# \w\w).*)"
    rf"|{_QUOTED}|[^\s\x1a,;\[\]{{}}()]+"
)
_WHOLE_ROW = re.compile(r"""(["'])(?!(-\d|1[0-2]|99)\1).{2,}\1""")  # a string, but not a code
_WORDS = {"true": "1", "false": "0", "none": "?", "null": "?"}


@dataclass
class _List:
    """A list that is being read: it gets either `items` or `rows`."""

    start: Line  # where its bracket is
    items: list[tuple[Line, re.Match[str]]] = field(default_factory=list)
    rows: list[Line] = field(default_factory=list)


def _recognises(source: Source) -> bool:
    """A title in brackets may stand above a plain grid."""
    first, *rest = source.sample[len(_above(source)) :] or [Line(1, "")]
    if not _SIGNATURE.match(first.trimmed):
        return False
    is_open = sum(map(first.text.count, "[{")) > sum(map(first.text.count, "]}"))
    if is_open and any(re.search(r"[][{}]|^[\"']", line.trimmed) for line in rest):
        return True
    return all(line.is_prose or line.trimmed.startswith(("[", "{")) for line in rest)


def _above(source: Source) -> list[Line]:
    """The titles and numbers that come before any list."""

    def is_above(line: Line) -> bool:
        return not _SIGNATURE.match(line.trimmed) and bool(numbers_of(line) or line.is_prose)

    return list(takewhile(is_above, source.sample))


def _read(source: Source) -> Iterator[Board | TypedGrid]:
    above = list(filter(numbers_of, _above(source)))
    lines = [Line(*line) for line in enumerate(source.raw_lines(), 1)]
    for rows in _grids(lines[above[-1].number if above else 0 :]):
        if mine_list.is_list(above + rows, source):
            yield mine_list.board_of(above + rows, source)
        elif above:
            yield from read_text(Lines(ready=above + rows), source.legend)
        else:
            yield TypedGrid(rows)


def _grids(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """The rows of each list of lists. The rows of no list, as a loop prints them, make one too."""
    lists = [_List(Line(1, ""))]
    for line in lines:
        begins = _SIGNATURE.match(line.text.lstrip()) if len(lists) == 1 else None
        if len(lists) == 1 and not begins and line.is_prose:
            continue
        at = len(line.text) - len(line.text.lstrip()) + begins.end() if begins else 0
        for piece in _PIECE.finditer(line.text, at):
            if piece["opens"]:
                lists.append(_List(Line(line.number, "", piece.start())))
            elif len(lists) == 1:
                if not (begins or piece["closes"] or piece["remark"] or "dtype" in piece[0]):
                    raise line.error("expected a list in brackets", piece.start() + 1)
            elif piece["closes"]:
                yield from _closed(lists.pop(), lists[-1])
            elif not piece["remark"]:
                lists[-1].items.append((line, piece))
    if len(lists) > 1:
        raise lists[-1].start.error("this bracket is never closed: the text is cut off")
    if lists[0].rows:
        yield lists[0].rows


def _closed(inner: _List, outer: _List) -> Iterator[list[Line]]:
    """The grid that `inner` is, if it is one; else it is a row of `outer`."""
    if inner.rows and inner.items:
        line, piece = inner.items[0]
        raise line.error("expected a list, as the other rows are", piece.start() + 1)
    if inner.rows:
        yield inner.rows
    elif any(_WHOLE_ROW.fullmatch(piece[0]) for _, piece in inner.items):
        rows = [Line(line.number, _cell(piece), piece.start() + 1) for line, piece in inner.items]
        check_room(rows)
        yield rows
    elif inner.items:
        # Each cell stays as wide as it was, for messages.
        text = ", ".join(_cell(piece).center(len(piece[0])) for _, piece in inner.items)
        outer.rows.append(Line(inner.start.number, text, inner.start.shift + 1))
        check_room(outer.rows)


def _cell(piece: re.Match[str]) -> str:
    if re.fullmatch(_QUOTED, text := piece[0]):
        return text[1:-1].replace(" ", BLANK) or BLANK
    return _WORDS.get(text.lower(), re.sub(r"(?<=\d)\.$", "", text))  # NumPy prints 1.0 as `1.`


CODEC = Codec("nested", recognises=_recognises, read=_read)
