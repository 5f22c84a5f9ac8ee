"""Bytes as text, in whatever encoding they were saved."""

import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain


def encoding_of(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for name, high_bytes in ("utf-16-le", head[1:200:2]), ("utf-16-be", head[0:200:2]):
        if high_bytes.count(0) > 0.75 * len(high_bytes):
            return name
    return "utf-8-sig"


def decoded(head: bytes, rest: Iterable[bytes]) -> Iterator[str]:
    """Chunks of text with LF line ends. A bad byte matters only if it falls in a grid."""
    characters = codecs.getincrementaldecoder(encoding_of(head))("replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    for chunk in chain([head], rest):
        yield decoder.decode(chunk)
    yield decoder.decode(b"", final=True)
