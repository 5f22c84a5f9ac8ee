"""Files under a .gz name."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, cast

from mstools.errors import blaming
from mstools.storage.files import StrPath

_SIGNATURE = b"\x1f\x8b\x08"
_LEVEL = 6  # as the gzip command; Python's 9 takes many times as long on boards


def _is_packed(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".gz"


def inner_suffix(path: StrPath) -> str:
    """The extension in lower case, passing over a .gz."""
    return Path(Path(path).stem if _is_packed(path) else path).suffix.lower()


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
    """What a file holds. One that is not compressed, whatever its name, is read as it is."""
    if not (_is_packed(path) and cast(BufferedReader, file).peek().startswith(_SIGNATURE)):
        yield file
        return
    with blaming("its gzip is damaged", (EOFError, gzip.BadGzipFile, zlib.error)):
        yield cast(BinaryIO, gzip.GzipFile(fileobj=file))
