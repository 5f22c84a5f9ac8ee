"""Resuming a command that was stopped.

A `Checkpoint` is how far a command has got, and a `CheckpointFile` keeps it in the user's state
folder, with its `provenance` and beside its `journal`. The end of this file reads the checkpoints
of earlier releases.
"""

import hashlib
import json
import logging
import math
import os
import secrets
import shutil
import time
import zlib
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from mstools.errors import InputError, Notice, Phrase
from mstools.rules import Rules
from mstools.simulation.chunks import PlayedChunk, solver_identity
from mstools.simulation.experiment import Experiment
from mstools.simulation.journal import Journal
from mstools.simulation.provenance import Json, Provenance
from mstools.simulation.run import Run
from mstools.simulation.summary_file import ROW_KEY, RowKey
from mstools.simulation.tally import Tally
from mstools.simulation.workers import any_own
from mstools.storage.documents import DamagedFileError, Format, user_folder
from mstools.storage.files import StrPath, is_stream

if TYPE_CHECKING:
    from mstools.simulation.games_file import GamesFile
    from mstools.simulation.lost_games import LostGames

log = logging.getLogger(__name__)

_FORMAT = Format("mstools checkpoint", version=2)
_SAVING_SECONDS = 2
_DEAR_SECONDS = 60


class Checkpoint:
    def __init__(
        self, experiment: Experiment, out: str, games: "GamesFile | None", lost: "LostGames | None"
    ) -> None:
        games_out = games.path if games else None
        command = command_of(experiment, out, games_out)
        self.file = CheckpointFile(command | ({"lost": _real_path(lost.folder)} if lost else {}))
        self.summary_rows: set[RowKey] = set()  # that the summary may have from earlier stops
        self.journal: Journal | None = None
        self._experiment, self._games, self._lost = experiment, games, lost
        self._provenance = Provenance(experiment)
        # What has gone through a pipe can be neither read again nor taken back.
        self._is_possible = not any(
            map(is_stream, filter(None, [games_out, *experiment.board_files]))
        )
        # Only a checkpoint shows that files or a journal are this command's own.
        is_urgent = games or lost or any_own(experiment.strategies)
        self._due = time.monotonic() + (0 if is_urgent else _SAVING_SECONDS)

    def resume(self, restart: bool, force: bool, unchanged: bool) -> None:
        """Go on from where this command was stopped, if it was and nothing has changed since.

        Otherwise raises `InputError` if starting afresh would replace games, unless it has `force`
        or they are those that `restart` gives up. `unchanged` vouches for the strategies.
        """
        saved = self.file.take_over(self._experiment.given_seed) if self._is_possible else None
        if self._is_possible:
            self.journal = Journal(self.file.journal_folder, solver_identity())
        games, owns_games = self._games, False
        if saved:
            owns_games = not games or games.holds(**saved["games_file"])
        if saved and not restart:
            change = self._provenance.change_of_boards(saved)
            if games and not owns_games:
                change = change or f"{games.path} has changed"
            if not (change or unchanged):
                change = self._change_of_strategies(saved, force)
            if not change:
                self._restore(saved, unchanged)
                return
            log.info(f"Starting afresh: {change} since this command was stopped.")
        if games and not (force or (restart and owns_games)):
            games.check_unused()
        if self._lost:
            self._lost.claim(self._experiment.tallies[0].seed, force or (restart and owns_games))
        if saved:
            self.file.remove()

    def add(self, tally: Tally, chunk: PlayedChunk) -> None:
        """Call it once the tally and the games file have the chunk. It saves when that is due."""
        self._provenance.add(tally, chunk)
        if time.monotonic() >= self._due:
            self.save()

    def save(self) -> bool:
        """Says whether the command can now be resumed."""
        self._due, tallies = time.monotonic() + _SAVING_SECONDS, self._experiment.tallies
        if not (self.journal and self._experiment.games):
            return False
        is_saved = self.file.save(
            seed=tallies[0].seed,
            provenance=self._provenance.to_json(),
            tallies=list(map(_tally_to_json, tallies)),
            games_file=self._games.mark() if self._games else None,
            summary_rows=[
                dict(zip(ROW_KEY, key, strict=True)) for key in sorted(self.summary_rows)
            ],
        )
        if is_saved:
            self.journal.drop_counted([tally.games for tally in tallies])
        return is_saved

    def close(self) -> None:
        """A journal is of no use without its checkpoint."""
        if self.file.exists:
            self.file.release()
        else:
            self.file.remove()

    def _change_of_strategies(self, saved: Json, force: bool) -> str | None:
        """A long run of the user's own may have been paid for, so it is not given up unasked."""
        change = self._provenance.change_of_strategies(saved)
        seconds = sum(tally["seconds"] for tally in saved["tallies"])
        is_dear = seconds > _DEAR_SECONDS and any_own(self._experiment.strategies)
        if change and is_dear and not force:
            hint = "add {unchanged} to go on with its games, or {restart} to give them up"
            raise InputError(
                f"{change} since this command was stopped",
                hint=Phrase(hint, unchanged=True, restart=True),
            )
        return change

    def _restore(self, saved: Json, unchanged: bool) -> None:
        if self._games:
            self._games.go_back_to(**saved["games_file"])
        for tally, fields in zip(self._experiment.tallies, saved["tallies"], strict=True):
            _restore_tally(tally, fields)
        self._provenance.restore(saved["provenance"], unchanged)
        for place, tally in enumerate(self._experiment.tallies):
            if self.journal and tally.games:  # or else its provenance is unknown
                self.journal.read(place)
        self.summary_rows = {tuple(row[name] for name in ROW_KEY) for row in saved["summary_rows"]}
        text = f"Resuming after {self._experiment.games:,} games of seed {saved['seed']}"
        log.info(Notice(text, Phrase("{restart} would start afresh", restart=True)))


def command_of(experiment: Experiment, out: str, games_out: str | None) -> Json:
    """All that two commands must share to be the same. A lone seed is compared apart from this."""
    return {
        "runs": list(map(_run_to_json, experiment.runs)),
        "seeds": experiment.seeds if len(experiment.seeds) > 1 else None,
        "out": _real_path(out),
        "games_out": games_out and _real_path(games_out),
    }


def _run_to_json(run: Run) -> Json:
    fields: Json = {
        "strategies": list(map(str, run.strategies)),
        "n": run.n,
        "precision": run.precision,
        "verdicts": run.with_verdicts,
        "grades": run.with_grades,
    }
    source = run.source
    if isinstance(source, Rules):
        names = "rows", "cols", "mines", "first_click", "start"
        return fields | {"rules": {name: getattr(source, name) for name in names}}
    reading = {name: value for name, value in source.reading.items() if value is not None}
    boards = {"path": source.path, "start": source.start, "reading": reading}
    return fields | {"boards": boards, "file": _real_path(source.path)}


def _real_path(path: StrPath) -> str:
    return "-" if path == "-" else os.path.realpath(path)


def _tally_to_json(tally: Tally) -> Json:
    names = "seed", "games", "seconds", "finished", "shared_rules", "sums", "paired_sums"
    return {name: getattr(tally, name) for name in names}


def _restore_tally(tally: Tally, fields: Json) -> None:
    """A sum that the checkpoint lacks stays at zero."""
    tally.seed, tally.games, tally.seconds = fields["seed"], fields["games"], fields["seconds"]
    tally.finished, tally.shared_rules = fields["finished"], fields["shared_rules"]
    for index, sums in enumerate(tally.sums):
        sums.update(fields["sums"][index])
        for rival, paired_sums in enumerate(tally.paired_sums[index]):
            paired_sums.update(fields["paired_sums"][index][rival])


class CheckpointFile:
    """Its name starts with a hash of its command.

    Whoever is writing it holds a lock, which the system frees however the process ends, so no
    command takes over from one that is running.
    """

    def __init__(self, command: Json) -> None:
        self._folder, self._command = user_folder("state") / "checkpoints", command
        self._key = _hashed(json.dumps(command, sort_keys=True))
        self._point_at(self._folder / f"{self._key}-{secrets.token_hex(4)}.json")
        self._warned = False

    def take_over(self, seed: int | None) -> Json | None:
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
    def journal_folder(self) -> Path:
        return self._path.with_suffix(".journal")

    def save(self, **fields: Any) -> bool:
        """A run is worth more than its checkpoint, so a failure is only a warning."""
        saved = {"command": self._command, **fields}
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
        shutil.rmtree(self.journal_folder, ignore_errors=True)
        with suppress(OSError):
            self._path.unlink(missing_ok=True)
        self.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink(missing_ok=True)

    def _locked_and_read(self) -> Json | None:
        try:
            self._lock.acquire()
        except OSError:  # its command is still running
            return None
        try:
            with _FORMAT.read(self._path) as fields:
                saved: Json = fields["saved"]
                if fields["checksum"] != _checksum(saved):  # a wrong count would pass for a result
                    raise InputError("its checksum does not match")
                if fields["version"] == 1:
                    return migrate_version_1(saved, self._command, self._path.stat().st_mtime)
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
            keys = self._key, _key_in_version_1(self._command)
            paths = (path for key in keys for path in self._folder.glob(f"{key}-*.json"))
            return sorted(paths, key=os.path.getmtime, reverse=True)
        return []


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _checksum(saved: Json) -> int:
    return zlib.crc32(json.dumps(saved).encode())


def migrate_version_1(old: Json, command: Json, saved_at: float) -> Json:
    """A checkpoint of release 0.1.0 or 0.2.0, in today's form.

    Those of 0.1.0 have no samples to play again. But `basic` and `safest` still make the moves
    that they made then, as tests/released checks, so their games count as today's solver's.
    """
    solver, *inputs = old["origin"]
    solvers = {name: solver for run in command["runs"] for name in run["strategies"]}
    if solver == "0.1.0+4d2e936b28c65550.c070e7de":
        solvers |= dict.fromkeys(["basic", "safest"], solver_identity())
    strategies = len(inputs) - sum("boards" in run for run in command["runs"])
    tallies = list(map(_tally_from_version_1, old["tallies"]))
    for tally, run in zip(tallies, cycle(command["runs"])):
        if run.get("rules", {}).get("first_click") == "xp":  # its risks were not the true ones
            tally["sums"] = [sums | {"excess_risk": math.nan} for sums in tally["sums"]]
    row_key = ["boards", "cols", "first_click", "games", "mines", "rows", "seed", "settings"]
    row_key += ["start_col", "start_row", "strategy", "wins"]
    return {
        "command": command,
        "seed": old["seed"],
        "provenance": {
            "began": old.get("began", saved_at - sum(each["seconds"] for each in old["tallies"])),
            "solvers": solvers,
            "sources": inputs[:strategies],
            "boards": inputs[strategies:],
            "samples": old.get("samples", [{}] * len(old["tallies"])),
        },
        "tallies": tallies,
        "games_file": old["games_file"]
        and dict(zip(["size", "checksum"], old["games_file"], strict=True)),
        "summary_rows": [dict(zip(row_key, row, strict=True)) for row in old["written"]],
    }


def _tally_from_version_1(old: Json) -> Json:
    """Each strategy had its sums against the one rival among its own."""
    paired = "won_alone", "adjusted_lead", "adjusted_lead_squared"
    places = range(len(old["sums"]))
    return {name: old[name] for name in ("seed", "games", "seconds", "finished")} | {
        "shared_rules": old["_shared"],
        "sums": [{name: own[name] for name in own if name not in paired} for own in old["sums"]],
        "paired_sums": [
            [{name: own.get(name, 0.0) for name in paired if rival != index} for rival in places]
            for index, own in enumerate(old["sums"])
        ],
    }


def _key_in_version_1(command: Json) -> str:
    """It was a hash of the `repr` of the objects that then described a command."""
    if "lost" in command or any(run["grades"] for run in command["runs"]):
        return "none"
    runs, files, unjudged = [], [command["out"], command["games_out"]], []
    for number, run in enumerate(command["runs"]):
        if "rules" in run:
            kind, fields = "Rules", run["rules"]
        else:
            always = dict.fromkeys(["input_format", "mine_symbol", "hidden_symbol"])
            given = {name: value for name, value in run["boards"]["reading"].items() if value}
            kind, fields = "BoardFile", run["boards"] | {"reading": always | given}
            files.append(run["file"])
        source = ", ".join(f"{name}={value!r}" for name, value in fields.items())
        rest = ", ".join(map(repr, [*run["strategies"], run["n"], run["precision"]]))
        runs.append(f"({kind}({source}), {rest})")
        if not run["verdicts"]:
            unjudged.append(number)
    text = f"([{', '.join(runs)}], {files})"
    text += f" seeds {command['seeds']}" if command["seeds"] else ""
    text += f" unjudged {unjudged}" if unjudged else ""
    return _hashed(ascii(text))
