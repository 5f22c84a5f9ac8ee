"""Records for kernels that Python calls very often."""

from typing import Any, cast

import numpy as np
import numpy.typing as npt

from mstools.compiled.records import Record

Held = npt.NDArray[np.void]


def held(record: Record) -> Held:
    """An allocated record as an array of one, which reaches a kernel ten times as fast."""
    return np.asarray(cast(Any, record).base)
