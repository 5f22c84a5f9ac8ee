"""The weights of the networks that score clicks and chords; docs/training.md describes the file."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from mstools.errors import InputError
from mstools.solver.efficient.features import FEATURES
from mstools.solver.weights import Layers
from mstools.storage.documents import Format

SHIPPED_FILE = Path(__file__).with_name("weights.json")
NETWORKS = ("click", "chord")
_FORMAT = Format("mstools efficient weights", 1)


def read_networks(path: Path = SHIPPED_FILE) -> dict[str, Layers]:
    with _FORMAT.read(path) as fields:
        if fields["features"] != FEATURES:
            raise InputError("it was trained on other features")
        return {
            name: Layers(*(np.array(fields[name][layer], np.float32) for layer in Layers._fields))
            for name in NETWORKS
        }


def write_networks(path: Path, networks: Mapping[str, Layers]) -> None:
    fields = {name: layers.to_json() for name, layers in networks.items()}
    _FORMAT.write(path, {"features": FEATURES, **fields})
