"""The TOML files that users write: sweeps and strategies."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mstools.errors import InputError, blaming
from mstools.storage.files import input_name, open_input, read_at_most
from mstools.storage.text import detect_encoding

_MOST_BYTES = 1_000_000  # room for the longest sweep allowed, with each run written out


@contextmanager
def read_toml(path: str) -> Iterator[dict[str, Any]]:
    """The keys of a file. Any `ValueError` of the block is blamed on the file too."""
    with open_input(path) as file, blaming(input_name(path), ValueError):
        data = read_at_most(file, _MOST_BYTES)
        try:
            yield tomllib.loads(data.decode(detect_encoding(data)))
        except RecursionError as error:
            raise InputError("its lists are nested too deeply") from error
