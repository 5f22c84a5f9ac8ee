"""Files that are compressed with gzip."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import BinaryIO, cast

from mstools.errors import error_context
from mstools.storage.files import StrPath

_SIGNATURE = b"\x1f\x8b\x08"
_GZIP_WINDOW = 16 + zlib.MAX_WBITS  # tells zlib to expect the header of gzip
_LEVEL = 6  # as the gzip command; Python's 9 takes many times as long on boards


def _is_packed(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".gz"


def inner_name(path: str) -> str:
    """The name without a .gz."""
    return path[: -len(".gz")] if _is_packed(path) else path


def inner_suffix(path: StrPath) -> str:
    """The extension in lower case, passing over a .gz."""
    return Path(Path(path).stem if _is_packed(path) else path).suffix.lower()


def is_gzip(head: bytes) -> bool:
    return head.startswith(_SIGNATURE)


def gzip_writer(file: BinaryIO) -> gzip.GzipFile:
    """It writes no date or name, so equal data gives equal bytes."""
    return gzip.GzipFile("", "wb", _LEVEL, file, mtime=0)


@contextmanager
def packed(file: BinaryIO, path: StrPath) -> Iterator[BinaryIO]:
    """The file to write to: one that compresses, if the name says so."""
    with gzip_writer(file) if _is_packed(path) else nullcontext(file) as data:
        yield cast(BinaryIO, data)


@contextmanager
def unpacked(file: BinaryIO, path: StrPath) -> Iterator[BinaryIO]:
    """What a file holds, compressed or not, whatever its name."""
    if not hasattr(file, "peek"):
        file = BufferedReader(cast(RawIOBase, file))
    head = b"" if file.isatty() else cast(BufferedReader, file).peek()  # a terminal ends only once
    if not (is_gzip(head) and (_is_packed(path) or _unpacks(head))):
        yield file
        return
    with error_context("its gzip is damaged", (EOFError, gzip.BadGzipFile, zlib.error)):
        yield cast(BinaryIO, gzip.GzipFile(fileobj=file))


def _unpacks(head: bytes) -> bool:
    """An MBF board of 139x31 may begin with the signature too."""
    with suppress(zlib.error):
        return bool(zlib.decompressobj(_GZIP_WINDOW).decompress(head, 1))
    return False
