"""Bytes as text."""

import codecs
import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain

from mstools.errors import InputError

# Unicode, and the code pages of Windows that a few words are enough to tell apart.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "cp1252", "cp932", "cp949", "gb18030")


def decoded(head: bytes, rest: Iterable[bytes] = ()) -> Iterator[str]:
    """Chunks of UTF-8, UTF-16 or UTF-32, with LF line ends. A bad byte matters only in a grid."""
    characters = codecs.getincrementaldecoder(json.detect_encoding(head))("replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    for chunk in chain([head], rest):
        yield decoder.decode(chunk)
    yield decoder.decode(b"", final=True)


def detect_encoding(data: bytes) -> str:
    """The codec of a file whose words count, as a spreadsheet's do. It keeps a byte order mark."""
    if data.isascii() and b"\0" not in data:  # any code page fits, but would lose letters added
        return "utf-8"
    import chardet  # late: it takes a tenth of a second to start

    found = chardet.detect(
        data, max_bytes=max(len(data), 1), include_encodings=_ENCODINGS, compat_names=False
    )
    if found["encoding"] is None:
        raise InputError("it is not text")
    return found["encoding"]
