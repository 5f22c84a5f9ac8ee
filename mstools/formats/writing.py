"""Writing boards and positions to a file, a folder or standard output."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from mstools.errors import InputError, Phrase, unknown_name
from mstools.formats.codec import Batch, Codec, Writer, as_bytes
from mstools.formats.codecs import text
from mstools.formats.names import REPLAY_EXTENSIONS
from mstools.formats.registry import OUTPUT_FORMATS
from mstools.model.board import Board
from mstools.model.position import Position
from mstools.storage.files import (
    StrPath,
    already_exists,
    atomic_write,
    explaining_write_errors,
    names_folder,
    open_output,
    warn_of_extension,
)
from mstools.storage.packing import inner_name, inner_suffix, packed
from mstools.words import listed

log = logging.getLogger(__name__)

_READ_ONLY = (".rawvf", ".sav", *REPLAY_EXTENSIONS)


def write_boards(
    boards: Iterable[Board | Batch], out: StrPath, format: str | None = None, force: bool = False
) -> int:
    """Write boards in constant memory, and return how many.

    `out` is a file, a folder (one that exists, or a name that ends in a slash) for one file a
    board, or "-" for standard output. Without `format` the extension decides, or else it is text;
    a name that ends in .gz is compressed.
    Raises `InputError` before taking the first board if `out` cannot be written, or if it exists
    and `force` is not set. A file appears only once it is whole.
    """
    out = os.fspath(out)
    codec, count = _chosen_codec(out, format), 0
    assert codec.write

    def batches() -> Iterator[Batch]:
        nonlocal count
        for batch in _warning_of_lost_start(map(Batch.of, boards), codec):
            count += len(batch.mined)
            yield batch

    if _is_folder(out):
        _write_folder(_one_by_one(batches()), Path(out), codec.write, codec.extensions[0], force)
    else:
        with _opened(out, codec, force) as file:
            file.writelines(codec.write(batches() if codec.holds_many else _one(batches(), codec)))
    return count


def write_position(
    position: Position, out: StrPath, format: str | None = None, force: bool = False
) -> None:
    """Write a position as native text, `.mine` or a picture, to a file or "-"."""
    out = os.fspath(out)
    codec = _chosen_codec(out, format)
    if codec.write_position is None:
        able = listed(
            (name for name, other in OUTPUT_FORMATS.items() if other.write_position), "or"
        )
        raise InputError(f"the {codec.name} format holds boards: write a position as {able}")
    if codec is not text.CODEC and (position.assumed or position.doubtful or position.unread):
        confirming = "" if position.doubtful else ", or confirm it with {mines} and {cropped}"
        raise InputError(
            f"the {codec.name} format cannot say what is assumed or in doubt",
            hint=Phrase(f"write the position as text{confirming}"),
        )
    with _opened(out, codec, force) as file:
        file.write(as_bytes(codec.write_position(position)))


@contextmanager
def _opened(out: str, codec: Codec, force: bool) -> Iterator[BinaryIO]:
    with open_output(out, force) as file, packed(file, out) as data:
        if codec.is_binary and file.isatty():
            raise InputError(
                f"{codec.name} is binary", hint=Phrase("write it to a file with {out}")
            )
        if inner_suffix(out) not in codec.extensions:
            warn_of_extension(inner_name(out), codec.name)
        yield data


def _is_folder(out: str) -> bool:
    with explaining_write_errors(out):
        return out not in ("-", "") and (names_folder(out) or Path(out).is_dir())


def _chosen_codec(out: str, format: str | None) -> Codec:
    if format is not None:
        if format not in OUTPUT_FORMATS:
            raise unknown_name("format", format, OUTPUT_FORMATS)
        return OUTPUT_FORMATS[format]
    suffix, codecs = inner_suffix(out), OUTPUT_FORMATS.values()
    if suffix in _READ_ONLY:
        choices = ", ".join(OUTPUT_FORMATS)
        raise InputError(f"{suffix} files cannot be written: choose from {choices}")
    return next((codec for codec in codecs if suffix in codec.extensions), text.CODEC)


def _write_folder(
    boards: Iterable[Batch], folder: Path, write: Writer, suffix: str, force: bool
) -> None:
    with explaining_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
        earlier = next(folder.glob(f"board-[0-9]*{suffix}"), None)
    if earlier and not force:
        raise already_exists(earlier)
    count = 0
    for board in boards:
        with atomic_write(folder / f"board-{count:06}{suffix}", force, sync=False) as file:
            file.writelines(write([board]))
        count += 1
    if (stale := folder / f"board-{count:06}{suffix}").exists():
        log.warning("Warning: %s and the files after it were there before, and remain.", stale)


def _one_by_one(batches: Iterable[Batch]) -> Iterator[Batch]:
    return map(Batch.of, chain.from_iterable(batch.boards() for batch in batches))


def _one(batches: Iterable[Batch], codec: Codec) -> list[Batch]:
    first_two = list(islice(_one_by_one(batches), 2))
    if len(first_two) > 1:
        hint = Phrase("write to a folder, as {out}", out="boards/")
        raise InputError(f"the {codec.name} format holds one board", hint=hint)
    return first_two


def _warning_of_lost_start(batches: Iterable[Batch], codec: Codec) -> Iterator[Batch]:
    due = not codec.keeps_start
    for batch in batches:
        if due and batch.start is not None:
            due = False
            log.warning(
                "Warning: the %s format drops the start cell %s. Only from there is a board sure "
                "to be safe or to need no guess; text, jsonl, mine and tatham keep it.",
                codec.name,
                batch.start,
            )
        yield batch
