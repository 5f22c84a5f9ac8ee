"""Bytes as text, in whatever encoding they were saved."""

import codecs
import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain

# Unicode, and the code pages of Windows that a few words are enough to tell apart.
_UNMARKED = ("utf-16-le", "utf-16-be")
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", *_UNMARKED, "utf-32")
_ENCODINGS = (*_UNICODE, "cp1252", "cp932", "cp949", "gb18030")


def detect_encoding(data: bytes) -> str:
    """The codec of a file that begins with `data`. It reads and writes any byte order mark."""
    # chardet takes a grid in UTF-16 without a mark for binary, and a tenth of a second to start.
    unicode = json.detect_encoding(data)
    if unicode != "utf-8" or data.decode(errors="ignore").encode() == data:
        return unicode
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=_ENCODINGS, compat_names=False
    )
    has_lines = (name for name in _UNMARKED if data.decode(name, "replace").count("\n") > 1)
    return found["encoding"] or next(has_lines, unicode)


def decoded(head: bytes, rest: Iterable[bytes] = ()) -> Iterator[str]:
    """Chunks of text with LF line ends. A bad byte matters only if it falls in a grid."""
    characters = codecs.getincrementaldecoder(detect_encoding(head))("replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    for chunk in chain([head], rest):
        yield decoder.decode(chunk)
    yield decoder.decode(b"", final=True)
