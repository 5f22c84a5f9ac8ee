"""Address space that costs nothing until it is used."""

import mmap
import os

# A fork must not share records. Windows has no fork, and would count a copy's size twice.
_PRIVATE = mmap.ACCESS_WRITE if os.name == "nt" else mmap.ACCESS_COPY


def reserve(size: int) -> mmap.mmap:
    """Anonymous memory, whose pages cost nothing until they are written.

    Windows and `ulimit -v` count it in full all the same. Raises `MemoryError` if they refuse.
    """
    try:
        return mmap.mmap(-1, size, access=_PRIVATE)
    except OSError as error:
        raise MemoryError(f"cannot reserve {size / 1e6:,.0f} MB of address space") from error
