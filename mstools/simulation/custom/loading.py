"""A strategy written in Python: finding it by name, and sending it to other processes."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from mstools.errors import InputError, MstoolsError, unknown_name
from mstools.simulation.custom.games import Chooser, described_exception
from mstools.simulation.custom.reads import noting_reads
from mstools.solver.strategies import Strategy


@dataclass(frozen=True)
class OwnStrategy:
    name: str
    choose: Chooser
    changes = ""  # it has no settings

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class NamedFunction:
    """`file.py:function` or `module:function`. It travels as its source, and is loaded afresh."""

    text: str
    path: Path | None  # a compiled module has none
    source: bytes
    function: Chooser

    def __call__(self, position: Any) -> Any:
        return self.function(position)

    def __reduce__(self) -> tuple[object, ...]:
        return _reloaded, (self.text, self.path, self.source)


AnyStrategy = Strategy | OwnStrategy


def parse_strategy(given: str | Chooser, folder: Path = Path()) -> AnyStrategy:
    """A built-in strategy or the user's own, whose files are looked for from `folder`."""
    if callable(given):
        return OwnStrategy(getattr(given, "__name__", type(given).__name__), given)
    if not isinstance(given, str):
        raise InputError(f"a strategy is a name or a function, not {given!r}")
    if given.lower().endswith(".toml"):
        return Strategy.parse(str(folder / given))
    if given.endswith(".py"):
        raise InputError(f"name the strategy's function too, as in {given}:choose")
    if ":" in given:
        return OwnStrategy(given, _found(given, folder))
    return Strategy.parse(given)


def source_of(strategy: AnyStrategy) -> bytes:
    """The source of a named function, and of the modules imported from beside it."""
    named = strategy.choose if isinstance(strategy, OwnStrategy) else None
    if not isinstance(named, NamedFunction) or named.path is None:
        return b""
    paths = filter(None, map(_path_of, list(sys.modules.values())))
    beside = sorted({path for path in paths if path.parent == named.path.parent})
    return named.source + b"".join(map(_bytes_of, beside))


def _found(text: str, folder: Path) -> NamedFunction:
    place = text.rpartition(":")[0]
    if not place.endswith(".py"):
        return _imported(text, folder.resolve())
    path = (folder / place).resolve()
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {folder / place}: {error.strerror}") from error
    return _executed(text, path, source)


def _reloaded(text: str, path: Path, source: bytes) -> NamedFunction:
    if text.rpartition(":")[0].endswith(".py"):
        return _executed(text, path, source)
    named = _imported(text, Path.cwd())
    if named.source.splitlines() != source.splitlines():
        raise MstoolsError(f"a worker has another version of {text}, in {named.path}")
    return named


def _imported(text: str, folder: Path) -> NamedFunction:
    with _loading(text, folder):
        module = import_module(text.rpartition(":")[0])
    path = _path_of(module)
    return NamedFunction(text, path, _bytes_of(path), _function_in(module, text))


@cache
def _executed(text: str, path: Path, source: bytes) -> NamedFunction:
    # Named so that a file called random.py replaces nothing.
    module = ModuleType(f"strategy_{hashlib.sha256(source).hexdigest()[:16]}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    with _loading(text, path.parent):
        exec(compile(source, path, "exec"), vars(module))
    return NamedFunction(text, path, source, _function_in(module, text))


@contextmanager
def _loading(text: str, folder: Path) -> Iterator[None]:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        with noting_reads():
            yield
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {text}: {described_exception(error)}") from error


def _function_in(module: ModuleType, text: str) -> Chooser:
    place, _, name = text.rpartition(":")
    try:
        function: Chooser = attrgetter(name)(module)
    except AttributeError:
        known = [key for key, value in vars(module).items() if callable(value)]
        raise unknown_name(f"function in {place}:", name, known or ["none"]) from None
    if not callable(function):
        raise InputError(f"{text} is not a function")
    return function


def _path_of(module: object) -> Path | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(file) if isinstance(file, str) else None


def _bytes_of(path: Path | None) -> bytes:
    return path.read_bytes() if path and os.access(path, os.R_OK) else b""
