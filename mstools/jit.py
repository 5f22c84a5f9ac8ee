"""How code is compiled: kernels, which Python calls, and the helpers inside them."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from mstools.cache import KernelCache
from mstools.linking import HELPER_COMPILER

F = TypeVar("F", bound=Callable[..., object])

_IMPORT = re.compile(rb"^from ([\w.]+) import", re.MULTILINE)


def kernel(function: F) -> F:
    """A compiled function that Python calls; it runs without the GIL. Keep to one signature."""
    module = function.__module__
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = KernelCache(f"{module}.{function.__name__}", source_hash(module))
    return cast(F, dispatcher)


def helper(function: F) -> F:
    """A function that is compiled into the kernels that call it. It cannot recurse."""
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": HELPER_COMPILER}
    return register_jitable(**options)(function)


def source_hash(module: str) -> str:
    """A hash of a module of this package and everything that it imports from the package."""
    sources = map(_source, sorted(_dependencies(module)))
    return hashlib.sha256(b"".join(sources)).hexdigest()[:16]


@cache
def _dependencies(module: str) -> frozenset[str]:
    imported = (name.decode() for name in _IMPORT.findall(_source(module)))
    ours = {"mstools", module.partition(".")[0]}  # kernels beside the package import their own too
    followed = (name for name in imported if name.partition(".")[0] in ours)
    return frozenset({module}).union(*map(_dependencies, followed))


@cache
def _source(module: str) -> bytes:
    path = Path(__file__).parent.parent.joinpath(*module.split("."))
    source = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes()
    return source.replace(b"\r\n", b"\n")  # so that a clone on Windows is the same solver
