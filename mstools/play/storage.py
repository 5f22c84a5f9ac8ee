"""The player's data folder, and the versioned JSON files in it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs

from mstools.errors import InputError
from mstools.files import atomic_write, explaining_write_errors

VERSION = 1


class DamagedFileError(InputError):
    """The file is not what we wrote."""


def data_folder() -> Path:
    return Path(os.environ.get("MSTOOLS_DATA_DIR") or platformdirs.user_data_dir("mstools"))


def write_document(path: Path, format: str, fields: dict[str, Any]) -> None:
    with explaining_write_errors(path), atomic_write(path, force=True) as file:
        file.write(json.dumps({"format": format, "version": VERSION, **fields}).encode() + b"\n")


@contextmanager
def read_document(path: Path, format: str) -> Iterator[dict[str, Any]]:
    """The fields of a file. If the block cannot make sense of them, the file is damaged."""
    try:
        text = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    with _blaming(path):
        fields = json.loads(text)
        if fields["format"] != format:
            raise InputError(f"it is not a file of the kind {format!r}")
        is_newer = fields["version"] > VERSION
    if is_newer:
        raise InputError(f"{path} was written by a newer mstools: upgrade to read it")
    with _blaming(path):
        yield fields


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise DamagedFileError(f"{path} is damaged: it lacks {error}") from error
    except (AttributeError, OverflowError, RecursionError, TypeError, ValueError) as error:
        raise DamagedFileError(f"{path} is damaged: {error}") from error
