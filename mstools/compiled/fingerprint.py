"""A hash of all that a kernel is compiled from, so that stale machine code is never run.

Reading import statements would miss some, since a name can come from anywhere by any route. So
this follows what the compiler itself does: from the kernel's code to the objects that its names
stand for, and on through every helper that it can call. Comments and line numbers play no part.
"""

import hashlib
from collections.abc import Iterator
from enum import EnumMeta
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_COMPILERS_OWN = {"builtins", "math", "numba", "numpy", "operator", "_operator"}
_PLAIN = (int, float, complex, str, bytes, range, type(None), type(...), np.generic, np.dtype)


@cache
def fingerprint(function: FunctionType) -> str:
    """A function's hash. Raises `TypeError` if it uses an object that could change unseen."""
    parts = [_compiler_hash(), *_parts(function, frozenset(), set())]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@cache
def _compiler_hash() -> str:
    """A hash of this package, which defines operators and options that no kernel names."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(b"".join(sources)).hexdigest()


def _parts(value: Any, names: frozenset[str], seen: set[object]) -> Iterator[object]:
    """What describes a value. Of a module, only the attributes among `names` can be in use."""
    if hasattr(type(value), "interface"):
        yield value.__module__, value.__name__, value.interface  # a kernel has code of its own
    elif isinstance(value, _PLAIN):
        yield value
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    elif isinstance(value, tuple | list | frozenset):
        yield getattr(value, "_fields", len(value))
        for item in sorted(value, key=repr) if isinstance(value, frozenset) else value:
            yield from _parts(item, names, seen)
    elif isinstance(value, ModuleType):
        yield from _named(vars(value), names, seen) if _is_new((value, names), seen) else ()
    elif _home(value) in _COMPILERS_OWN:
        yield getattr(value, "__name__", type(value).__name__)
    elif isinstance(value, FunctionType):
        yield value.__qualname__
        yield from _function_parts(value, seen) if _is_new(value, seen) else ()
    elif isinstance(value, EnumMeta):
        yield value.__members__
    elif isinstance(value, type) and issubclass(value, tuple):
        yield getattr(value, "_fields", ()), getattr(value, "_field_defaults", ())
    else:
        raise TypeError(f"cannot tell when {value!r} changes, so compiled code must not use it")


def _function_parts(function: FunctionType, seen: set[object]) -> Iterator[object]:
    if function.__module__.startswith(f"{__package__}."):  # its source is in every hash
        return
    codes = list(_nested(function.__code__))
    names = frozenset(name for code in codes for name in code.co_names)
    yield function.__module__
    for code in codes:
        yield code.co_code, code.co_names, code.co_varnames
        constants = (c for c in code.co_consts if not isinstance(c, CodeType))
        yield from _parts([c for c in constants if c is not function.__doc__], names, seen)
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    yield from _parts([function.__defaults__, enclosed], names, seen)
    yield from _named(function.__globals__, names, seen)


def _named(space: dict[str, Any], names: frozenset[str], seen: set[object]) -> Iterator[object]:
    for name in sorted(names & space.keys()):
        yield name
        yield from _parts(space[name], names, seen)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _home(value: object) -> str:
    return (getattr(value, "__module__", None) or type(value).__module__).partition(".")[0]


def _is_new(key: object, seen: set[object]) -> bool:
    is_new = key not in seen
    seen.add(key)
    return is_new
