"""Opening the files that a user names. One that is written appears whole or not at all."""

import errno
import logging
import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout, suppress
from pathlib import Path
from typing import BinaryIO

from mstools.errors import InputError, Phrase

log = logging.getLogger(__name__)

StrPath = str | os.PathLike[str]

_BLOCK_BYTES = 1 << 20
_PAUSES = (0.02, 0.1, 0.5)  # seconds, between tries to replace a file that is in use
_WELL_KNOWN = {
    "a compressed file": "7z bz2 gz lz4 rar tar tgz xz zip zst",
    "a data file": "arrow db feather h5 hdf5 mat npy npz orc parquet pickle pkl sqlite",
    "a document": "doc docx epub htm html odt pdf pptx ps rtf tex",
    "a picture": "bmp eps gif jpeg jpg png svg tif tiff webp",
    "a table": "csv tsv",
    "a spreadsheet": "numbers ods xls xlsb xlsm xlsx",
    "structured text": "json jsonl ndjson toml xml yaml yml",
}


class _TrialOver(Exception):
    """Leaves `atomic_write` before it replaces anything."""


def input_name(path: str) -> str:
    return "standard input" if path == "-" else path


def is_stream(path: str) -> bool:
    """Standard input or output, a device or a pipe: not to be opened on trial, or twice."""
    with suppress(OSError):
        ordinary = stat.S_IFREG, stat.S_IFDIR
        return path == "-" or stat.S_IFMT(Path(path).stat().st_mode) not in ordinary
    return False


@contextmanager
def open_input(path: str) -> Iterator[BinaryIO]:
    """A file, or standard input for "-". A failure to read it becomes an `InputError`."""
    if not path:
        raise InputError("the name to read from is empty")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot read {input_name(path)}: {error.strerror}") from error


def read_at_most(file: BinaryIO, limit: int) -> bytes:
    """All of a file that is parsed whole. The wrong file may be huge, or have no end."""
    blocks = [file.read(_BLOCK_BYTES)]  # a single read would reserve memory for the whole limit
    while len(blocks[-1]) == _BLOCK_BYTES and len(blocks) * _BLOCK_BYTES <= limit:
        blocks.append(file.read(_BLOCK_BYTES))
    data = b"".join(blocks)
    if len(data) > limit:
        raise InputError(f"it is over the limit of {limit:,} bytes")
    return data


@contextmanager
def open_output(path: str, force: bool = False) -> Iterator[BinaryIO]:
    """`atomic_write`, or standard output for "-"."""
    if path == "-":
        with naming_output(path):
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    else:
        with atomic_write(path, force) as file:
            yield file


@contextmanager
def stdout_reserved() -> Iterator[BinaryIO]:
    """Standard output for one writer. What others print, in C too, goes to standard error."""
    reserved = sys.stdout.buffer
    sys.stdout.flush()
    with ExitStack() as undo:
        with suppress(OSError):  # the streams are not files, as in a test
            out, error = sys.stdout.fileno(), sys.stderr.fileno()
            reserved = os.fdopen(os.dup(out), "wb")
            undo.callback(close_quietly, reserved)
            undo.callback(os.dup2, reserved.fileno(), out)
            os.dup2(error, out)
        undo.enter_context(redirect_stdout(sys.stderr))
        yield reserved


def close_quietly(file: BinaryIO) -> None:
    """For a file that is flushed as it is written: only what has already failed can be left."""
    with suppress(OSError):
        file.close()


def open_in_place(path: Path) -> BinaryIO:
    """To write over. A shared folder refuses the usual O_CREAT on another user's file."""
    create = 0 if path.exists() else os.O_CREAT
    flags = os.O_WRONLY | os.O_TRUNC | create | getattr(os, "O_BINARY", 0)
    return os.fdopen(os.open(path, flags, 0o666), "wb")


def check_writable(path: StrPath, force: bool = True) -> None:
    """Raise now what `atomic_write` would raise after the work is done."""
    with suppress(_TrialOver), atomic_write(path, force):
        raise _TrialOver


@contextmanager
def atomic_write(path: StrPath, force: bool = False, *, sync: bool = True) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` if the block ends without an error.

    Missing folders are made. Raises `InputError` before the block if `path` cannot be written,
    or if it exists and `force` is not set. A device or a pipe is written in place. Without
    `sync` it does not wait for the disk: faster, but a power cut may then lose the file.
    """
    check_file_name(path)
    with explaining_write_errors(path):
        given = Path(path)
        if given.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        special = given.open("wb") if given.exists() and not given.is_file() else None
    if special:
        with naming_output(path), special:
            yield special
        return

    target = Path(os.path.realpath(path))  # write through a link, and keep it
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(6)}.tmp")
    with explaining_write_errors(path):
        if target.exists() and not force:
            raise already_exists(path)
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
        if not target.parent.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("xb")
    try:
        with naming_output(path), file:
            yield file
            if sync:
                file.flush()
                os.fsync(file.fileno())
        if target.exists() and not force:  # it appeared while we were writing
            raise already_exists(path)
        with suppress(OSError):
            shutil.copymode(target, draft)
            if hasattr(os, "chown"):  # those who share the file by its group must not lose it
                os.chown(draft, -1, target.stat().st_gid)
        with explaining_write_errors(path):
            _replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while either file is open, as a reader or a virus scanner has it briefly."""
    if _is_pinned(target):
        with draft.open("rb") as source, open_in_place(target) as file:
            shutil.copyfileobj(source, file)
        return
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def _is_pinned(target: Path) -> bool:
    """Whether it is another user's, in a folder such as /tmp where only owners may replace."""
    folder = target.parent.stat()
    if not (folder.st_mode & stat.S_ISVTX and target.exists()):
        return False
    return os.geteuid() not in (0, folder.st_uid, target.stat().st_uid)


def names_folder(path: StrPath) -> bool:
    return os.fspath(path).endswith(("/", os.sep))


def check_file_name(path: StrPath) -> None:
    """`Path` would take "" for the current folder, and "new/" for a file."""
    if not os.fspath(path):
        raise InputError("the name to write to is empty")
    if names_folder(path):
        raise InputError(f"cannot write {path}: name a file, not a folder")


def already_exists(path: StrPath) -> InputError:
    return InputError(f"{path} exists", hint=Phrase("add {force} to replace it", force=True))


@contextmanager
def naming_output(path: StrPath) -> Iterator[None]:
    """The error from a full disk does not say which file it is about."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or ("standard output" if path == "-" else str(path))
        raise


def is_closed_pipe(error: BaseException) -> bool:
    """Whether the reader of our output has gone. Windows says only "Invalid argument"."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        if error.filename is not None:
            return bool(error.filename == "standard output")
        with suppress(OSError):  # it came from `print`, if it came from a pipe
            return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


@contextmanager
def explaining_write_errors(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def warn_of_extension(path: StrPath, content: str) -> None:
    """Warn if `path`, which gets `content` (such as "plain CSV"), is named as another kind of file.

    Call it only where the extension is not one of those that chose the content.
    """
    suffix = Path(path).suffix.lower()
    for kind, extensions in _WELL_KNOWN.items():
        if suffix[1:] in extensions.split() and suffix[1:] not in content.lower().split():
            log.warning(
                "Warning: %s is written as %s, though %s names %s.", path, content, suffix, kind
            )
