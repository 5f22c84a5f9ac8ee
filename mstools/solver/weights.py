"""The weights of the two networks, as a file; docs/training.md describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import numpy.typing as npt

from mstools.errors import InputError, error_context, unknown_name
from mstools.solver.features import INPUTS
from mstools.storage.documents import Format
from mstools.storage.files import open_input, read_at_most

SHIPPED_FILE = Path(__file__).with_name("weights.json")
MAX_WIDTH = 64
_FORMAT = Format("mstools weights", 1)
_MOST_BYTES = 5_000_000
_LARGEST_WEIGHT = 1e6

Matrix = npt.NDArray[np.float32]


class Layers(NamedTuple):
    """Each has a row for each of its inputs, and then one of biases."""

    first: Matrix
    second: Matrix
    last: Matrix

    def to_json(self) -> dict[str, Any]:
        """Converting through text gives each number only the digits that its 32 bits need."""
        return {
            name: rows.astype(str).astype(float).tolist() for name, rows in self._asdict().items()
        }


@dataclass(frozen=True)
class Weights:
    """Holds the file's bytes too, so that it can be sent to other machines."""

    name: str
    content: bytes = field(repr=False)
    networks: dict[str, Layers] = field(repr=False, compare=False)

    @classmethod
    def read(cls, name: str, folder: Path = Path()) -> Self:
        """Raises `InputError` unless the file holds two networks that the solver can run."""
        path = str(folder / name) if name else ""
        with open_input(path) as file, error_context(path):
            content = read_at_most(file, _MOST_BYTES)
        with _FORMAT.parse(content, name) as fields:
            return cls(name, content, {each: _layers_in(fields[each], each) for each in INPUTS})

    @classmethod
    def written(cls, path: Path, networks: Mapping[str, Layers]) -> Self:
        fields = {name: {"features": INPUTS[name], **networks[name].to_json()} for name in INPUTS}
        _FORMAT.write(path, fields)
        return cls.read(str(path))


@cache
def shipped_weights() -> Weights:
    return Weights.read(SHIPPED_FILE.name, SHIPPED_FILE.parent)


def _layers_in(fields: dict[str, Any], network: str) -> Layers:
    with error_context(f"the network {network!r}", ValueError):
        features = fields["features"]
        layers: list[Matrix] = []
        for name in Layers._fields:
            inputs = layers[-1].shape[1] if layers else len(features)
            layers.append(_matrix(name, fields[name], inputs, 1 if name == "last" else MAX_WIDTH))
        first, second, last = layers
        return Layers(_in_our_order(first, features, INPUTS[network]), second, last)


def _matrix(name: str, rows: Any, inputs: int, widest: int) -> Matrix:
    matrix = np.array(rows, np.float64)
    if matrix.ndim != 2 or len(matrix) != inputs + 1 or not 1 <= matrix.shape[1] <= widest:
        raise InputError(f"{name!r} must have {inputs + 1} rows of up to {widest} numbers")
    if not (abs(matrix) <= _LARGEST_WEIGHT).all():
        raise InputError(f"{name!r} must hold numbers within {_LARGEST_WEIGHT:,.0f} of zero")
    return matrix.astype(np.float32)


def _in_our_order(first: Matrix, features: list[str], ours: list[str]) -> Matrix:
    """A feature that the network was not trained on gets weights of zero."""
    if len(set(features)) < len(features):
        raise InputError("a feature is named twice")
    ordered = np.zeros((len(ours) + 1, first.shape[1]), np.float32)
    for feature, row in zip(features, first[:-1], strict=True):
        if feature not in ours:
            raise unknown_name("feature", feature, ours)
        ordered[ours.index(feature)] = row
    ordered[-1] = first[-1]
    return ordered
