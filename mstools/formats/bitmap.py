"""Mines as digits that each stand for a few cells, in reading order, the first in the top bit."""

import numpy as np

from mstools.errors import InputError
from mstools.model.cells import Mask
from mstools.rules import checked_size

_DIGITS = "0123456789abcdefghijklmnopqrstuv"


def to_digits(mined: Mask, bits: int) -> str:
    padded = np.append(mined, np.zeros(-mined.size % bits, np.bool_))
    values = np.packbits(padded.reshape(-1, bits), axis=1) >> (8 - bits)
    return "".join(_DIGITS[value] for value in values.ravel().tolist())


def from_digits(digits: str, bits: int, rows: int, cols: int) -> Mask:
    checked_size(rows, cols)
    needed = -(-rows * cols // bits)
    if len(digits) != needed:
        raise InputError(
            f"a board {cols} wide and {rows} high needs {needed} digits, found {len(digits)}"
        )
    values = [_DIGITS.find(digit.lower(), 0, 2**bits) for digit in digits]
    if -1 in values:
        at = values.index(-1)
        raise InputError(f"unknown character {digits[at]!r} at digit {at + 1} of the mines")
    cells = np.unpackbits(np.array(values, np.uint8)[:, None], axis=1)[:, -bits:]
    return cells.ravel()[: rows * cols].reshape(rows, cols).astype(np.bool_)
