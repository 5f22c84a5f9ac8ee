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

_core: Any = numba.core
_NullCache: Any = caching.NullCache
_CompileResult: Any = compiler.CompileResult
_dumps: Any = serialize.dumps

_SUFFIX = ".kernel"
_CHECKSUM_BYTES = 32
_UNUSED_SECONDS = 14 * 24 * 3600

log = logging.getLogger(__name__)


class KernelCache(_NullCache):  # type: ignore[misc]
    """What Numba asks before it compiles a kernel, and tells afterwards."""

    def __init__(self, function: FunctionType) -> None:
        self._function, self._folder = function, user_folder("cache") / "kernels"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        data = _read(self._path(signature, context))
        if data is None:
            _say_once("Compiling for this machine. Only the first run waits for this.")
            return None
        return _CompileResult._rebuild(context, *pickle.loads(data))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        _prune(self._folder)
        try:
            _write(self._path(signature, compiled.target_context), _dumps(compiled._reduce()))
        except OSError as error:
            _say_once(
                f"Cannot keep the compiled code in {self._folder} ({error.strerror}). "
                "Set MSTOOLS_CACHE_DIR to a writable folder to wait only once."
            )

    def _path(self, signature: Any, context: Any) -> Path:
        tools = sys.version, numba.__version__, bool(_core.config.BOUNDSCHECK)
        key = repr((fingerprint(self._function), signature, tools, context.codegen().magic_tuple()))
        name = f"{self._function.__module__}.{self._function.__name__}"
        return self._folder / f"{name}-{_checksum(key.encode()).hex()[:24]}{_SUFFIX}"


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
