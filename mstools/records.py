"""Records: the mutable state that kernels share.

A record is passed as one pointer, where a tuple of arrays is copied and reference-counted at
every call, at twenty times the cost. Each has one capacity, that of the largest board: memory
that is never touched is never used.

    class Stack(Record):
        top: int
        items: Array[int] = array(np.int32, 100)
"""

import mmap
import os
import threading
from functools import cache
from typing import Any, Protocol, TypeVar, cast

import numpy as np
import numpy.typing as npt

T = TypeVar("T")
R = TypeVar("R", bound="Record")

_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_}
# A fork must not share records. Windows has no fork, and would count a copy's size twice.
_PRIVATE = mmap.ACCESS_WRITE if os.name == "nt" else mmap.ACCESS_COPY


class Record:
    """Subclasses only describe fields; `allocate` makes the real thing."""

    @staticmethod
    def prepare(record: Any) -> None:
        """Fill in what a newly allocated record needs besides zeros."""


class Array(Protocol[T]):
    """A field of fixed capacity. Python code that wants NumPy's methods calls `np.asarray`."""

    def __getitem__(self, index: int | tuple[int, int], /) -> T: ...
    def __setitem__(self, index: int | tuple[int, int], value: T, /) -> None: ...
    def __array__(self) -> npt.NDArray[Any]: ...


def array(item: type, *shape: int) -> Any:
    """Declare a field that holds NumPy scalars or smaller records."""
    return np.dtype((item if hasattr(item, "dtype") else layout(item), shape))


@cache
def layout(record: type) -> np.dtype[np.void]:
    fields = [
        (name, vars(record).get(name, _SCALARS.get(kind)) or layout(kind))
        for name, kind in record.__annotations__.items()
    ]
    assert not any(hasattr(np.record, name) for name, _ in fields), "NumPy would hide the field"
    return np.dtype(fields, align=True)


def reserve(size: int) -> mmap.mmap:
    """Anonymous memory, whose pages cost nothing until they are written.

    Windows and `ulimit -v` count it in full all the same. Raises `MemoryError` if they refuse.
    """
    try:
        return mmap.mmap(-1, size, access=_PRIVATE)
    except OSError as error:
        raise MemoryError(f"cannot reserve {size / 1e6:,.0f} MB of address space") from error


def allocate(record: type[R]) -> R:
    """A new record, zeroed and prepared."""
    dtype = layout(cast(type, record))
    allocated = np.frombuffer(reserve(dtype.itemsize), dtype).view(np.recarray)[0]
    record.prepare(allocated)
    return cast(R, allocated)


_local = threading.local()


def scratch(record: type[R]) -> R:
    """This thread's own reusable record. Hold it only across calls that cannot ask for it too."""
    held = vars(_local).setdefault("records", {})
    if record not in held:
        held[record] = allocate(record)
    return cast(R, held[record])
