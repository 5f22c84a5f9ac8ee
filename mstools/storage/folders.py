"""Where mstools keeps its own files for a user."""

import os
from pathlib import Path
from typing import Literal

import platformdirs


def user_folder(kind: Literal["cache", "data", "state"]) -> Path:
    """The system's usual folder, unless MSTOOLS_CACHE_DIR or its like names another."""
    usual = getattr(platformdirs, f"user_{kind}_dir")
    return Path(os.environ.get(f"MSTOOLS_{kind.upper()}_DIR") or usual("mstools"))
