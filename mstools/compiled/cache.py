"""Compiled kernels, kept in the user's cache folder, which stays writable when the install is not.

Numba's own cache misses an edit to a callee in another module, runs whatever a damaged file
holds, and fails on a full disk. Here a file is named by a hash of all that its code depends on,
and starts with a checksum: one that is damaged or half written is compiled again.
"""

import hashlib
import logging
import os
import pickle
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core import caching, compiler, serialize

from mstools.compiled.fingerprint import fingerprint
from mstools.storage.folders import user_folder

_SUFFIX = ".kernel"
_CHECKSUM_BYTES = 32
_UNUSED_SECONDS = 14 * 24 * 3600

log = logging.getLogger(__name__)


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """What Numba asks before it compiles a kernel, and tells afterwards."""

    def __init__(self, function: FunctionType) -> None:
        self._function, self._folder = function, _folder()

    def holds(self, signature: Any, context: Any) -> bool:
        return os.path.isfile(self._path(signature, context))  # noqa: PTH113 - Path may raise

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        data = _read(self._path(signature, context))
        if data is None:
            announce_compiling()
            return None
        return compiler.CompileResult._rebuild(context, *pickle.loads(data))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        _prune(self._folder)
        path = self._path(signature, compiled.target_context)
        try:
            _write(path, serialize.dumps(compiled._reduce()))
        except OSError as error:
            _say_once(
                f"Cannot keep the compiled code in {self._folder} ({error.strerror}). "
                "Set MSTOOLS_CACHE_DIR to a writable folder to wait only once."
            )

    def _path(self, signature: Any, context: Any) -> Path:
        source = fingerprint(self._function), tuple(signature)
        tools = sys.version, numba.__version__, bool(numba.core.config.BOUNDSCHECK)
        key = repr((source, tools, context.codegen().magic_tuple()))
        name = f"{self._function.__module__}.{self._function.__name__}"
        return self._folder / f"{name}-{_checksum(key.encode()).hex()[:24]}{_SUFFIX}"


def announce_compiling() -> bool | None:
    """Say so, once. Returns tqdm's `disable`: a bar goes only to a terminal that gets notices."""
    _say_once("Compiling for this machine. Only the first run waits for this.")
    return None if log.isEnabledFor(logging.INFO) else True


def is_writable() -> bool:
    """Whether compiled code can be kept."""
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
    return os.access(_folder(), os.W_OK)


def _folder() -> Path:
    return user_folder("cache") / "kernels"


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):  # a read-only cache still serves
        os.utime(path)
    checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return data if checksum == _checksum(data) else None


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)  # it may be another user's, or another process may be writing it
    path.write_bytes(_checksum(data) + data)


def _prune(folder: Path) -> None:
    with suppress(OSError):  # another process may be pruning too
        for path in folder.glob(f"*{_SUFFIX}"):
            if time.time() - path.stat().st_mtime > _UNUSED_SECONDS:
                path.unlink()


@cache
def _say_once(message: str) -> None:
    log.info(message)
