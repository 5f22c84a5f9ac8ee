"""How code is compiled: kernels, which Python calls, and the helpers inside them."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from mstools.compiled.cache import KernelCache
from mstools.compiled.linking import HELPER_COMPILER

F = TypeVar("F", bound=Callable[..., object])


def kernel(function: F) -> F:
    """A compiled function that Python calls; it runs without the GIL. Keep to one signature."""
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = KernelCache(dispatcher.py_func)
    return cast(F, dispatcher)


def helper(function: F) -> F:
    """A function that is compiled into the kernels that call it. It cannot recurse."""
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": HELPER_COMPILER}
    return register_jitable(**options)(function)
