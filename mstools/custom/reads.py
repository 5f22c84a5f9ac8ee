"""The data files, such as weights, that strategies in Python have read in this process."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from mstools.storage.folders import user_folder

_paths: set[Path] = set()
_listeners: list[None] = []


@contextmanager
def noting_reads() -> Iterator[None]:
    """Take the files that Python opens for reading in this block for a strategy's."""
    _install_hook()
    _listeners.append(None)
    try:
        yield
    finally:
        _listeners.pop()


def file_changed_since(moment: float) -> Path | None:
    """One of the noted files that has been written or replaced since then, if any has."""
    libraries = map(Path, (sys.prefix, sys.base_prefix, "/sys"))
    not_its_own = {*libraries, Path(__file__).parents[1], user_folder("cache")}
    for path in sorted(_paths):
        if path.suffix not in (".py", ".pyc") and not_its_own.isdisjoint(path.parents):
            with suppress(OSError):
                stat = path.stat()
                if path.is_file() and stat.st_size and max(stat.st_mtime, stat.st_ctime) > moment:
                    return path
    return None


@cache  # a hook cannot be removed
def _install_hook() -> None:
    def note(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and _listeners:
            file, _, flags = details
            if not (isinstance(file, int) or flags & (os.O_WRONLY | os.O_RDWR)):
                _paths.add(Path(os.fsdecode(file)).absolute())

    sys.addaudithook(note)
