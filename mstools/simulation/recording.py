"""Writing an experiment down as it is played, so that any stop loses two seconds at most."""

import logging
import os
from contextlib import closing
from typing import BinaryIO

from mstools.errors import InputError, MstoolsError, Phrase
from mstools.simulation.experiment import Experiment, interrupt_deferred
from mstools.simulation.resuming import Checkpoint
from mstools.simulation.summary_file import SummaryFile, csv_text, row_keys
from mstools.simulation.tally import Tally, summary_of
from mstools.storage.files import is_closed_pipe

log = logging.getLogger(__name__)


class Recording:
    """The files are checked when it is made, so that no run ends with nowhere to go.

    A file named "-" is `stdout`. With `once`, a row that the summary already has is not added a
    second time. With `force`, the games of another run are replaced. `replays_out` is a folder
    for the lost games of a lone run, which must keep its trajectories.
    """

    def __init__(
        self,
        experiment: Experiment,
        stdout: BinaryIO | None,
        out: str,
        games_out: str | None = None,
        once: bool = False,
        force: bool = False,
        replays_out: str | None = None,
    ) -> None:
        _check_distinct([out, games_out, *(path for path in experiment.board_files if path != "-")])
        self.experiment, self._once, self._force = experiment, once, force
        self._summary = SummaryFile(out, stdout)
        self._games, self._lost = None, None
        if games_out is not None:
            from mstools.simulation.games_file import GamesFile  # late, since it loads pandas

            self._games = GamesFile(games_out, stdout)
        if replays_out is not None:
            from mstools.simulation.lost_games import LostGames  # late, since it loads every format

            self._lost = LostGames(replays_out, experiment.strategies)
        self._checkpoint = Checkpoint(experiment, out, self._games, self._lost)
        self.is_in_summary = self.has_failed_to_write = False

    def play(self, jobs: int | None, scheduler: str | None, restart: bool, unchanged: bool) -> None:
        """Resume if possible, play the rest, and write the summary, even of a run that stops."""
        with closing(self):
            if self._games:
                self._games.claim()
            self._checkpoint.resume(restart, self._force, unchanged)
            tallies = self.experiment.tallies
            try:
                self._record_chunks(jobs, scheduler)
            except KeyboardInterrupt:
                self._stop([tally for tally in tallies if tally.games])
                raise
            except (MstoolsError, OSError):
                self._stop([tally for tally in tallies if tally.finished])
                raise
            with interrupt_deferred():
                self._write(tallies)
                self._checkpoint.file.remove()

    def close(self) -> None:
        if self._games:
            self._games.close(resumable=self._checkpoint.file.exists)
        self._checkpoint.close()

    def _record_chunks(self, jobs: int | None, scheduler: str | None) -> None:
        with self.experiment.workers(jobs, scheduler) as workers:
            for tally, chunk in self.experiment.play(workers, True, self._checkpoint.journal):
                if self._lost:
                    self._lost.add(tally.seed, chunk)
                with interrupt_deferred():  # the file, the tally and the checkpoint must agree
                    if self._games:
                        self._games.add(tally.run, chunk.results)
                    tally.add(chunk)
                    self._checkpoint.add(tally, chunk)

    def _stop(self, tallies: list[Tally]) -> None:
        with interrupt_deferred():
            if self._write(tallies):
                log.info("The same command will go on from here.")

    def _write(self, tallies: list[Tally]) -> bool:
        """The checkpoint learns of the rows first, in case we are killed between the two."""
        table, earlier = summary_of(tallies), self._checkpoint.summary_rows
        self._checkpoint.summary_rows = rows = earlier | row_keys(table)
        saved = self._checkpoint.save()
        try:
            try:
                if tallies:
                    self._summary.add(table, replacing=rows if self._once else earlier)
                self.is_in_summary = True
            finally:
                if self._games:
                    self._games.convert()
        except (InputError, OSError) as error:
            self.has_failed_to_write = not is_closed_pipe(error)
            if saved:
                log.info(
                    "The games are safe in a checkpoint. Once the file can be written, the same "
                    "command records them without playing them again."
                )
            elif self.has_failed_to_write and not self.is_in_summary:
                log.info(f"To add to the summary yourself:\n{csv_text(table)}")
            raise
        return saved


def _check_distinct(files: list[str | None]) -> None:
    paths = [os.path.realpath(file) for file in files if file and file != os.devnull]
    if len(set(paths)) < len(paths):
        raise InputError(Phrase("{out}, {games_out} and {boards} must be different files"))
