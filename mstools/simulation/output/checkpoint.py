"""How far a command has got, in the user's state folder.

A checkpoint's name starts with a hash of its command. Whoever is writing it holds a lock, which
the system frees however the process ends, so no command takes over from one that is running.
"""

import hashlib
import json
import logging
import os
import secrets
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from mstools.errors import InputError
from mstools.storage.documents import DamagedFileError, Format
from mstools.storage.folders import user_folder

log = logging.getLogger(__name__)

_FORMAT = Format("mstools checkpoint", version=1)


class Checkpoint:
    def __init__(self, command: str) -> None:
        """`command` describes all that is asked for except the seed."""
        self._folder, self._command = user_folder("state") / "checkpoints", command
        self._key = hashlib.sha256(ascii(command).encode()).hexdigest()[:24]
        self._point_at(self._folder / f"{self._key}-{secrets.token_hex(4)}.json")
        self._warned = False

    def take_over(self, seed: int | None) -> dict[str, Any] | None:
        """What this command last saved, with that seed if one is given. Saving goes on there."""
        own = self._path
        for path in self._newest_first():
            self._point_at(path)
            saved = self._locked_and_read()
            if saved and seed in (None, saved["seed"]):
                return saved
            self.release()
        self._point_at(own)
        return None

    @property
    def exists(self) -> bool:
        return os.path.exists(self._path)  # noqa: PTH110 - Path raises on a folder that is barred

    @property
    def saved_at(self) -> float:
        return self._path.stat().st_mtime

    def save(self, seed: int, **state: Any) -> bool:
        """A run is worth more than its checkpoint, so a failure is only a warning."""
        saved = {"command": self._command, "seed": seed, **state}
        try:
            if not self._lock.is_locked:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._lock.acquire()
            _FORMAT.write(self._path, {"checksum": _checksum(saved), "saved": saved})
        except (OSError, InputError) as error:
            if not self._warned:
                log.info(f"Cannot save a checkpoint ({error}). MSTOOLS_STATE_DIR moves them.")
            self._warned = True
            return False
        return True

    def release(self) -> None:
        self._lock.release()

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink(missing_ok=True)
        self.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink(missing_ok=True)

    def _locked_and_read(self) -> dict[str, Any] | None:
        try:
            self._lock.acquire()
        except OSError:  # its command is still running
            return None
        try:
            with _FORMAT.read(self._path) as fields:
                saved: dict[str, Any] = fields["saved"]
                if fields["checksum"] != _checksum(saved):  # a wrong count would pass for a result
                    raise InputError("its checksum does not match")
                return saved
        except InputError as error:
            log.info(f"Passing over a checkpoint: {error}.")
            if isinstance(error, DamagedFileError):
                self.remove()
            return None

    def _point_at(self, path: Path) -> None:
        self._path, self._lock = path, FileLock(path.with_suffix(".lock"), blocking=False)

    def _newest_first(self) -> list[Path]:
        with suppress(OSError):
            paths = self._folder.glob(f"{self._key}-*.json")
            return sorted(paths, key=os.path.getmtime, reverse=True)
        return []


def _checksum(saved: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(saved).encode())
