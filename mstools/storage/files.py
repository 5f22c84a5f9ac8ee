"""Opening the files that a user names. One that is written appears whole or not at all."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from mstools.errors import InputError

StrPath = str | os.PathLike[str]

_PAUSES = (0.02, 0.1, 0.5)  # seconds, between tries to replace a file that is in use


def input_name(path: str) -> str:
    return "standard input" if path == "-" else path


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
    data = file.read(limit + 1)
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
        with explaining_write_errors(path):
            _replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while either file is open, as a reader or a virus scanner has it briefly."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def names_folder(path: StrPath) -> bool:
    return os.fspath(path).endswith(("/", os.sep))


def check_file_name(path: StrPath) -> None:
    """`Path` would take "" for the current folder, and "new/" for a file."""
    if not os.fspath(path):
        raise InputError("the name to write to is empty")
    if names_folder(path):
        raise InputError(f"cannot write {path}: name a file, not a folder")


def already_exists(path: StrPath) -> InputError:
    return InputError(f"{path} exists: add --force to replace it")


@contextmanager
def naming_output(path: StrPath) -> Iterator[None]:
    """The error from a full disk does not say which file it is about."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or ("standard output" if path == "-" else str(path))
        raise


@contextmanager
def explaining_write_errors(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
