"""What the score file and saved games share: their folder, and the check of a stored time."""

import math
import os
from pathlib import Path
from typing import Any

import platformdirs

from mstools.errors import InputError


def data_folder() -> Path:
    return Path(os.environ.get("MSTOOLS_DATA_DIR") or platformdirs.user_data_dir("mstools"))


def checked_seconds(value: Any) -> float:
    if not 0 <= value < math.inf:
        raise InputError(f"{value} is not a number of seconds")
    return float(value)
