"""How code is compiled, and where the result is kept.

Numba's own cache misses an edit to a callee in another module. So each module's kernels are
cached in a folder named by a hash of its source and of all that it imports from this package.
The folders are in the user's cache, which stays writable when the install is not.
"""

import hashlib
import logging
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.extending import register_jitable

from mstools.linking import HELPER_COMPILER

F = TypeVar("F", bound=Callable[..., object])

_config: Any = numba.core.config
_IMPORT = re.compile(rb"^from (mstools[\w.]*) import", re.MULTILINE)
_UNUSED_SECONDS = 14 * 24 * 3600

log = logging.getLogger(__name__)


def kernel(function: F) -> F:
    """A compiled function that Python calls; it runs without the GIL. Keep to one signature."""
    folder = _cache_folder(function.__module__)
    previous, _config.CACHE_DIR = _config.CACHE_DIR, str(folder)
    try:
        jit = numba.njit(cache=folder is not None, nogil=True, error_model="numpy")
        return cast(F, jit(function))
    finally:
        _config.CACHE_DIR = previous


def helper(function: F) -> F:
    """A function that is compiled into the kernels that call it. It cannot recurse."""
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": HELPER_COMPILER}
    return register_jitable(**options)(function)


@cache
def _source(module: str) -> bytes:
    path = Path(__file__).parent.parent.joinpath(*module.split("."))
    return (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes()


@cache
def _dependencies(module: str) -> frozenset[str]:
    imported = (name.decode() for name in _IMPORT.findall(_source(module)))
    return frozenset({module}).union(*map(_dependencies, imported))


def source_hash(module: str) -> str:
    """A hash of a module of this package and everything that it imports from the package."""
    sources = map(_source, sorted(_dependencies(module)))
    return hashlib.sha256(b"".join(sources)).hexdigest()[:16]


@cache
def _cache_folder(module: str) -> Path | None:
    """The module's cache folder, or None where nothing can be written."""
    root = Path(os.environ.get("MSTOOLS_CACHE_DIR") or platformdirs.user_cache_dir("mstools"))
    checks = "-checked" if _config.BOUNDSCHECK else ""
    folder = root / "kernels" / f"{module}-{source_hash(module)}{checks}"
    try:
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            _prune(folder.parent)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)
    except OSError:
        return None
    return folder


def _prune(kernels: Path) -> None:
    for folder in kernels.glob("mstools.*"):
        with suppress(OSError):  # another process may be pruning too
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder)


class _CompileNotice(event.Listener):
    """Explains the wait, once, when a kernel is not in the cache."""

    given = False

    def on_start(self, event: Any) -> None:
        module = event.data["dispatcher"].py_func.__module__ or ""
        if self.given or not module.startswith("mstools."):
            return
        self.given = True
        if _cache_folder(module):
            log.info("Compiling for this machine. Only the first run waits for this.")
        else:
            log.info("Compiling. Set MSTOOLS_CACHE_DIR to a writable folder to wait only once.")

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())  # type: ignore[no-untyped-call]
