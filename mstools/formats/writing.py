"""Writing boards and positions to a file, a folder or standard output."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile

from mstools.errors import InputError, unknown_name
from mstools.formats.batch import Batch
from mstools.formats.codecs import jsonl, link, mbf, mine, tatham, text
from mstools.formats.names import EXTENSIONS, REPLAY_EXTENSIONS
from mstools.model.board import Board
from mstools.model.position import Position
from mstools.storage.files import (
    StrPath,
    already_exists,
    atomic_write,
    explaining_write_errors,
    names_folder,
    open_output,
)

log = logging.getLogger(__name__)

_ENCODERS: dict[str, Callable[[Board], str | bytes]] = {
    "text": text.board_to_text,
    "jsonl": jsonl.board_to_json,
    "mbf": mbf.board_to_mbf,
    "mbf-hex": mbf.board_to_hex,
    "mine": mine.board_to_mine,
    "tatham": tatham.board_to_id,
    "tatham-masked": partial(tatham.board_to_id, masked=True),
    "link": link.board_to_link,
}
_POSITION_ENCODERS = {"text": text.position_to_text, "mine": mine.position_to_mine}
_ONE_BOARD = ("mbf", "mbf-hex", "mine")
_WITHOUT_START = ("mbf", "mbf-hex", "link")
_READ_ONLY = (".rawvf", ".sav", *REPLAY_EXTENSIONS)


def write_boards(
    boards: Iterable[Board | Batch], out: StrPath, format: str | None = None, force: bool = False
) -> int:
    """Write boards in constant memory, and return how many.

    `out` is a file, a folder (one that exists, or a name that ends in a slash) for one file a
    board, or "-" for standard output. Without `format` the extension decides, or else it is text.
    Raises `InputError` before taking the first board if `out` cannot be written, or if it exists
    and `force` is not set. A file appears only once it is whole.
    """
    out = os.fspath(out)
    format = _chosen_format(out, format)
    batches = _warning_of_lost_start(map(Batch.of, boards), format)
    if _is_folder(out):
        return _write_folder(_one_by_one(batches), Path(out), format, force)
    count = 0
    with open_output(out, force) as file:
        if format == "mbf" and file.isatty():
            raise InputError("MBF is binary: write it to a file with --out, or use mbf-hex")
        if format in _ONE_BOARD:
            batches = map(Batch.of, _at_most_one(_one_by_one(batches), format))
        for batch in batches:
            if format == "text":
                file.write(text.batch_to_bytes(batch))
            else:
                file.writelines(_encoded(board, format) for board in batch.boards())
            count += len(batch.mined)
    return count


def write_position(
    position: Position, out: StrPath, format: str | None = None, force: bool = False
) -> None:
    """Write a position as native text or `.mine`, to a file or "-"."""
    out = os.fspath(out)
    format = _chosen_format(out, format)
    if format not in _POSITION_ENCODERS:
        raise InputError(f"the {format} format holds boards: write a position as text or mine")
    with open_output(out, force) as file:
        file.write(_POSITION_ENCODERS[format](position).encode())


def _is_folder(out: str) -> bool:
    with explaining_write_errors(out):
        return out not in ("-", "") and (names_folder(out) or Path(out).is_dir())


def _chosen_format(out: str, format: str | None) -> str:
    if format is not None:
        if format not in EXTENSIONS:
            raise unknown_name("format", format, EXTENSIONS)
        return format
    suffix = Path(out).suffix.lower()
    if suffix in _READ_ONLY:
        raise InputError(f"{suffix} files cannot be written: choose from {', '.join(EXTENSIONS)}")
    return next((name for name, suffixes in EXTENSIONS.items() if suffix in suffixes), "text")


def _write_folder(boards: Iterable[Board], folder: Path, format: str, force: bool) -> int:
    suffix = EXTENSIONS[format][0]
    with explaining_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
        earlier = next(folder.glob(f"board-[0-9]*{suffix}"), None)
    if earlier and not force:
        raise already_exists(earlier)
    count = 0
    for board in boards:
        with atomic_write(folder / f"board-{count:06}{suffix}", force, sync=False) as file:
            file.write(_encoded(board, format))
        count += 1
    if (stale := folder / f"board-{count:06}{suffix}").exists():
        log.warning("Warning: %s and the files after it were there before, and remain.", stale)
    return count


def _encoded(board: Board, format: str) -> bytes:
    data = _ENCODERS[format](board)
    return data.encode() if isinstance(data, str) else data


def _one_by_one(batches: Iterable[Batch]) -> Iterator[Board]:
    return chain.from_iterable(batch.boards() for batch in batches)


def _at_most_one(boards: Iterable[Board], format: str) -> list[Board]:
    first_two = list(islice(boards, 2))
    if len(first_two) > 1:
        raise InputError(
            f"the {format} format holds one board: write to a folder, as --out boards/"
        )
    return first_two


def _warning_of_lost_start(batches: Iterable[Batch], format: str) -> Iterator[Batch]:
    due = format in _WITHOUT_START
    for batch in batches:
        if due and batch.start is not None:
            due = False
            log.warning(
                "Warning: the %s format drops the start cell %s. Only from there is a board sure "
                "to be safe or to need no guess; text, jsonl, mine and tatham keep it.",
                format,
                batch.start,
            )
        yield batch
