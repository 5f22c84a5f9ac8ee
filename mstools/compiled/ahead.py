"""Compiling many kernels at once, on all cores.

A kernel compiles itself when it is first called, but on one core, since Numba holds a lock. So
other processes compile some of them into the cache, from which this one loads them. They are only
a help: whatever they fail to leave there is compiled here.
"""

import gc
import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import IO, Any, cast

from tqdm import tqdm

from mstools.compiled.cache import announce_compiling, is_writable
from mstools.compiled.jit import KERNELS, Kernel, address_of
from mstools.parallel import core_count

_KERNELS_A_PROCESS = 4  # fewer would not repay its start
_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_ONE_AT_A_TIME = Lock()


@cache
def compile_ahead(*rooms: str) -> None:
    """Compile the kernels of imported modules or packages. Each must be one that others call."""
    with _ONE_AT_A_TIME:
        kernels = (kernel for kernel in KERNELS if kernel.py_func.__module__.startswith(rooms))
        missing = deque(kernel for kernel in kernels if not kernel.is_ready())
        if not missing:
            return
        others = min(core_count() - 1, len(missing) // _KERNELS_A_PROCESS) * is_writable()
        bar = tqdm(total=len(missing), unit=" parts", leave=False, disable=announce_compiling())
        with bar, ThreadPoolExecutor(others + 1) as threads:
            for _ in range(others):
                threads.submit(_compile_elsewhere, missing, bar.update)
            try:
                for kernel in _taken(missing):
                    kernel.address()
                    bar.update()
            finally:
                missing.clear()


def _taken(missing: deque[Kernel]) -> Iterator[Kernel]:
    with suppress(IndexError):
        while True:
            yield missing.popleft()


def _compile_elsewhere(missing: deque[Kernel], note_done: Callable[[], object]) -> None:
    command = [sys.executable, "-P", "-c", _BOOT, *map(str, sys.path)]
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with suppress(OSError), subprocess.Popen(command, text=True, **pipes) as process:
        names, replies = cast(IO[str], process.stdin), cast(IO[str], process.stdout)
        replies.readline()  # it takes nothing until it has started
        for kernel in _taken(missing):
            print(kernel.py_func.__module__, kernel.__name__, file=names, flush=True)
            if not replies.readline():
                return
            note_done()


def serve() -> None:
    """The life of such a process, which ends when its pipe closes."""
    gc.disable()
    print(flush=True)
    for line in sys.stdin:
        address_of(*line.split())
        print(flush=True)
    os._exit(0)  # without taking Numba's million objects apart
