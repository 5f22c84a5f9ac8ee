"""Pictures to print: puzzles as they open, with the solutions at the back. They are not read."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from mstools.formats.batch import Batch
from mstools.formats.codec import Codec
from mstools.model.position import Position

_SIGNATURES = {"pdf": rb"%PDF-", "png": rb"\x89PNG", "svg": rb"(<\?xml[^<]*<!DOCTYPE |<)svg\b"}


def _write(format: str, batches: Iterable[Batch]) -> Iterator[bytes]:
    from mstools.views.puzzle_book import puzzle_book

    yield puzzle_book((board for batch in batches for board in batch.boards()), format)


def _write_position(format: str, position: Position) -> bytes:
    from mstools.views.puzzle_book import position_picture

    return position_picture(position, format)


def _codec(format: str) -> Codec:
    signature = re.compile(_SIGNATURES[format])
    return Codec(
        format,
        (f".{format}",),
        recognises=lambda source: signature.match(source.head),
        write=partial(_write, format),
        write_position=partial(_write_position, format),
        is_binary=format != "svg",
    )


CODECS = tuple(map(_codec, _SIGNATURES))
