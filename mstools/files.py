"""Writing a file so that it appears whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mstools.errors import InputError

StrPath = str | os.PathLike[str]


@contextmanager
def atomic_write(path: StrPath, force: bool = False, *, sync: bool = True) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` if the block ends without an error.

    Missing folders are made. Raises `InputError` before the block if `path` cannot be written,
    or if it exists and `force` is not set. A device or a pipe is written in place. Without
    `sync` it does not wait for the disk: faster, but a power cut may then lose the file.
    """
    with explaining_write_errors(path):
        given = Path(path)
        if given.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        special = given.open("wb") if given.exists() and not given.is_file() else None
    if special:
        with special:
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
        with file:
            yield file
            if sync:
                file.flush()
                os.fsync(file.fileno())
        if target.exists() and not force:  # it appeared while we were writing
            raise already_exists(path)
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def already_exists(path: StrPath) -> InputError:
    return InputError(f"{path} exists: add --force to replace it")


@contextmanager
def explaining_write_errors(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
