"""Records for kernels that Python calls very often."""

from typing import Any, cast

import numpy as np
import numpy.typing as npt

from mstools.compiled.records import Record, layout

Held = npt.NDArray[np.void]


def held(kind: type[Record], record: Record) -> Held:
    """An allocated record as an array of one, which reaches a kernel ten times as fast.

    It has the one dtype of its kind, since Numba may take milliseconds to recognise a new one.
    """
    return np.frombuffer(cast(Any, record).base, layout(cast(type, kind)))
