"""What `NUMBA_BOUNDSCHECK=1` refuses. Numba reads it as it loads, so this file is also a script."""

import subprocess
import sys

import numpy as np
import pytest

from mstools.compiled.bytes import RUN, flags_at, word_at
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, allocate, array

pytestmark = pytest.mark.slow

SIZE = 2 * RUN
TABLE = np.arange(SIZE)


class Fields(Record):
    values: Array[int] = array(np.uint8, SIZE)
    square: Array[int] = array(np.uint8, SIZE, SIZE)


# The highest index that each case of `access` may be given.
HIGHEST = [*[SIZE - 1] * 8, 1, SIZE - 8, SIZE - RUN]


@helper
def item(cells, index):
    return cells[0, index]


@kernel
def access(case, fields, cells, index):
    if case == 0:
        fields.values[index] = 1
    elif case == 1:
        return fields.square[0, index]
    elif case == 2:
        return fields.square[index][0]
    elif case == 3:
        return TABLE[index]
    elif case == 4:
        cells[index, 0] = 1
    elif case == 5:
        return cells[index][0]
    elif case == 6:
        return cells[0][index]
    elif case == 7:
        return item(cells, index)
    elif case == 8:
        return cells.shape[index]
    elif case == 9:
        return word_at(fields.values, index)
    elif case == 10:
        return flags_at(fields.values, index, 1)
    return 0


def test_an_index_is_refused_below_zero_and_past_the_end(environment):
    checked = environment | {"NUMBA_BOUNDSCHECK": "1"}
    result = subprocess.run([sys.executable, __file__], env=checked, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


if __name__ == "__main__":
    records = allocate(Fields), np.zeros((SIZE, SIZE), np.int64)
    for case, highest in enumerate(HIGHEST):
        for index in 0, highest:
            access(case, *records, index)
        for index in -1, highest + 1:
            print(case, index, file=sys.stderr)
            with pytest.raises(IndexError):
                access(case, *records, index)
