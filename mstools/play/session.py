"""All that a player can do and see, for any of the three views.

A command returns at once. Whatever is slow goes on as `Pending` work, which the next one cancels.
"""

import asyncio
import shlex
import sys
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt

from mstools.errors import InputError, MstoolsError, error_context
from mstools.model.game import Move
from mstools.play import coach, saves
from mstools.play.background import DEALER, SOLVER, Pending, load_engine
from mstools.play.coach import Note, Odds
from mstools.play.match import Face, Match, conclude
from mstools.rules import HIDDEN, Cell, Kind

if TYPE_CHECKING:
    from mstools.play.autopilot import Autopilot
    from mstools.review.replay import Replay

Job = Callable[[], Awaitable[None]]

_NO_ODDS = Odds({}, "")
_WAY_BACK = "Undo brings back the game that you left."
_SAVED = "Saved. To go on later: mstools play {}"
_ODDS_WARNING = "Switch the odds off before your first click, or this game will set no record."


class Session:
    """Call `start`, and then the commands, inside a running event loop."""

    def __init__(
        self, match: Match, on_change: Callable[[], object] = lambda: None, pace: float = 0.1
    ) -> None:
        self._on_change = on_change
        self._pace = pace  # seconds between the solver's moves
        self._pending = Pending(on_change)
        self._left: Match | None = None  # a game that was left for another, and can be had back
        self.warning = ""  # why a game could not be stored
        self._clear(match)

    def _clear(self, match: Match) -> None:
        self.match = match
        self._has_moved = False  # since the game was taken up
        self._needs_storing = False
        self.outcome = ""  # how the game ended
        self.kept_file: Path | None = None  # once it has ended, if games are kept
        self.note = Note()
        self.odds: Odds = _NO_ODDS
        self.paused = self.solving = self.wants_odds = self._needs_verdict = False
        self._hint_step = 0
        self._autopilot = cache(partial(_autopilot_for, match))
        self._early_click: Cell | None = None  # the first, until the mines have been laid for it

    def start(self, match: Match | None = None) -> None:
        """Begin the session's game, or another for the same strategy."""
        if match is not None:
            match.strategy = self.match.strategy
            self._put_aside()
            if self._has_moved:
                self._left = self.match if self.match.status == "playing" else None
            self._clear(match)
        saves.claim(self.match)
        DEALER.submit(load_engine)
        self._then()

    @property
    def faces(self) -> npt.NDArray[np.int8]:
        """The board for a screen: covered during a pause, and fully flagged after a win."""
        faces = self.match.faces
        if self.paused:
            faces[:] = Face.HIDDEN
        elif self.match.status == "won":
            faces[faces == Face.HIDDEN] = Face.FLAG
        return faces

    @property
    def remark(self) -> str:
        """What to say now, after any outcome."""
        if self.paused:
            return f"Paused. {self.note.text}".strip()
        legend = "" if self.outcome else self.odds.legend
        if legend and self.match.game is None and not self.match.why_no_record:
            legend += f" {_ODDS_WARNING}"
        offer = _WAY_BACK if self._can_go_back else ""
        return self._pending.excuse or self.note.text or self.warning or legend or offer

    @property
    def others(self) -> list[Path]:
        """The other unfinished games, from the latest."""
        return [file for file in saves.unfinished() if file != self.match.file]

    @property
    def busy(self) -> bool:
        return self._pending.busy

    async def settled(self, timeout: float | None = None) -> None:
        """Wait for the slow work to end."""
        await self._pending.settled(timeout)

    def stop(self) -> None:
        """Give up the slow work, and store any moves that the solver has made."""
        self._pending.stop()
        self.solving = False
        self._store()

    def move(self, kind: Kind, cell: Cell) -> None:
        """Click, flag or chord. Raises `InputError` for a cell off the board."""
        match = self.match
        move = Move(kind, match.checked(cell))
        if self.paused:
            self.pause()
        elif match.game is None and match.first_click is not None:
            return  # the board is on its way, and nobody should click on it unseen
        elif match.game is None and kind == "click" and match.faces[move.cell] == Face.HIDDEN:
            self._early_click = move.cell
            self._then()
        elif match.status == "playing":
            self._play(move)
            self._then()

    def open(self, cell: Cell) -> None:
        """The main button: it clicks a hidden cell, and chords on a number."""
        is_open = self.match.faces[self.match.checked(cell)] < Face.HIDDEN
        self.move("chord" if is_open else "click", cell)

    def undo(self) -> None:
        """Take back a move. Before the first, go back to an unfinished game that was left."""
        self.paused, self._early_click = False, None
        if self._go_back():
            self.match.assisted = True
            self.match.run_clock()
        elif self.match.undo():
            self._has_moved = self._needs_storing = True
            self._moved()
        else:
            self.note = Note("There is nothing to undo.")
        self._then()

    def hint(self) -> None:
        """Each call for the same position tells more."""
        self._help(self._hint)

    def coach(self) -> None:
        """A hint of the move that saves the most clicks."""
        self._help(partial(self._hint, is_efficient=True))

    def step(self) -> None:
        """Let the solver make one move."""
        self._help(partial(self._solver_turn, only_one=True))

    def solve(self) -> None:
        """Let the solver play to the end, or stop it."""
        if self.solving:
            self._then()
        else:
            self._help(self._solve)

    def toggle_odds(self) -> None:
        self.wants_odds, self.odds = not self.wants_odds, _NO_ODDS
        if self.match.status == "playing" and not self.paused:
            self.note = Note()  # to make room for the legend
        self._then()

    def pause(self) -> None:
        """Stop the clock while the views hide the board, or go on."""
        if self.paused:
            self.paused, self.note = False, Note()
            self.match.run_clock()
        elif self.match.clock.running:
            self.paused, self.note, self.odds = True, Note(), _NO_ODDS
            self.match.clock.run(False)
        self._then()

    def go_on(self) -> None:
        """End a pause, however often it is asked."""
        if self.paused:
            self.pause()

    def new(self) -> None:
        self.start(Match(self.match.setup.following()))

    def retry(self) -> None:
        """The same board again, from the same first click."""
        setup, game, opening = self.match.setup, self.match.game, self.match.first_click
        if game is not None:
            opening = opening if game.opened else None
            setup = replace(setup, board=game.board, opening=opening)
        self.start(Match(setup))

    def choose(self, rows: int, cols: int, mines: int, no_guess: bool) -> None:
        """Start at another level. Raises `InputError` if no board has these numbers."""
        self.start(Match(self.match.setup.resized(rows, cols, mines, no_guess)))

    def save(self, path: Path | None = None) -> None:
        """Store the game with its clock, or write a copy to a file. Raises `InputError`."""
        if path is not None:
            saves.save(self.match, path)
        elif self.match.status == "playing":
            saves.store(self.match)
        else:
            raise InputError("the game is over, so there is nothing to go on with")
        quote = '"{}"'.format if sys.platform == "win32" else shlex.quote
        self.note = Note(_SAVED.format("--resume" if path is None else quote(str(path))))
        self._on_change()

    def leave(self) -> str:
        """Say how to go on with the game, if it is unfinished."""
        if self.match.file is None:
            self._go_back()
        self._put_aside()
        is_stored = self.match.file is not None and not saves.is_taken(self.match)
        return self.warning or (_SAVED.format("--resume") if is_stored else "")

    def resume(self, key: str | None = None) -> None:
        """Go on with one of the `others`, by default the latest. Raises `InputError`."""
        self.start(saves.load(saves.find(key, but=self.match.file)))

    def replay(self) -> "Replay":
        """The game, for its review. Raises `InputError` until it ends: a replay has the mines."""
        from mstools.review.replay import replay_of

        if self.match.status == "playing":
            raise InputError("a game is reviewed once it has ended")
        return replay_of(saves.as_saved(self.match))

    def last_replay(self) -> "Replay":
        """This game if it has ended, or else the one that was kept last. Raises `InputError`."""
        from mstools.review.files import read_replay

        if self.match.status != "playing":
            return self.replay()
        file = saves.kept_files()[-1]
        with error_context(str(file)):
            return read_replay(file)

    def apologize(self, error: Exception) -> None:
        """Show why something could not be done."""
        self.note = Note(f"Sorry: {'out of memory' if isinstance(error, MemoryError) else error}.")
        self._on_change()

    @property
    def _can_go_back(self) -> bool:
        return not (self._left is None or self._has_moved or saves.is_taken(self._left))

    def _go_back(self) -> bool:
        """Take up the game that was left, if there is one and this game has had no move."""
        if self._left is None or not self._can_go_back:
            return False
        self._clear(self._left)
        self._left, self._has_moved, self._needs_storing = None, True, True
        return True

    def _play(self, move: Move) -> None:
        if self.match.play(move):
            self._has_moved = self._needs_storing = True
            self.match.resumed |= saves.is_taken(self.match)
            self._moved()
            if self.outcome:
                self._keep()
                saves.release(self.match)

    def _store(self) -> None:
        """Until the mines are laid, there is no game to store."""
        if self._needs_storing and self.match.game is not None and self.match.status == "playing":
            try:
                saves.store(self.match)
                self.warning, self._needs_storing = "", False
            except MstoolsError as error:
                self.warning = f"The game was not saved: {error}."

    def _put_aside(self) -> None:
        """Stop the clock, and store its time too, unless another view now has the game."""
        self.match.clock.run(False)
        self._needs_storing |= self.match.file is not None and not saves.is_taken(self.match)
        self._store()

    def _keep(self) -> None:
        self.warning = ""
        try:
            self.kept_file = saves.keep(saves.as_saved(self.match))
        except MstoolsError as error:
            self.outcome += f" The game was not kept: {error}."

    def _moved(self) -> None:
        self.note, self._hint_step, self.kept_file = Note(), 0, None
        self.outcome = conclude(self.match)
        self._needs_verdict = self.match.status == "lost"

    def _help(self, job: Job) -> None:
        if self.paused:
            self.pause()
        elif self.match.status == "playing":
            self._then(job)

    async def _deal(self, start: Cell) -> None:
        match = self.match
        is_search = match.setup.needs_search
        await self._pending.wait(DEALER, "Laying the mines", load_engine)
        queue = SOLVER if is_search else DEALER
        doing = f"Finding a board {match.setup.wanted}" if is_search else "Laying the mines"
        match.lay(
            await self._pending.wait(queue, doing, partial(match.setup.deal, match.seed, start))
        )
        self._moved()

    async def _open_first(self, cell: Cell) -> None:
        await self._deal(cell)
        self._early_click = None
        self._play(Move("click", cell))
        self._store()

    async def _hint(self, is_efficient: bool = False) -> None:
        if self.match.game is None:
            self.note = Note("Open any cell to start.")
            return
        self.match.assisted = True
        position = self.match.position
        if is_efficient:
            hint = partial(coach.efficient_hint, position)
        else:
            hint = partial(coach.hint, position, self._hint_step, self.match.deal)
        self.note = await self._pending.wait(SOLVER, "Thinking", hint)
        self._hint_step += not is_efficient

    async def _solver_turn(self, only_one: bool) -> None:
        match = self.match
        match.assisted = True
        if match.game is None:
            start = match.setup.rules.start
            await self._deal(start)
            flags = [Move("flag", start)] * (start in match.position.flags)
            moves, note = [*flags, Move("click", start)], Note()
        else:
            autopilot, position = self._autopilot, match.position
            moves, note = await self._pending.wait(
                SOLVER, "Thinking", lambda: autopilot().turn(position, only_one)
            )
        for move in moves:
            # An earlier click of the turn may have flooded the cell.
            if move.kind == "chord" or match.position.cells[move.cell] >= HIDDEN:
                self._play(move)
        self.note = note

    async def _solve(self) -> None:
        self.solving = True
        while self.match.status == "playing":
            await self._solver_turn(only_one=False)
            await self._refresh_odds()
            self._on_change()
            await asyncio.sleep(self._pace)

    async def _give_verdict(self) -> None:
        game = self.match.game
        if self._needs_verdict and game is not None and game.exploded is not None:
            doing = "Checking whether a safe move existed"
            verdict = partial(coach.verdict, self.match.before_move, game.exploded, self.match.deal)
            self.note = await self._pending.wait(SOLVER, doing, verdict)
            self._needs_verdict = False

    async def _refresh_odds(self) -> None:
        if self.wants_odds and not self.paused:
            self.match.assisted |= self.match.game is not None  # before that, they tell nothing
            odds = partial(coach.odds, self.match.position, self.match.deal)
            self.odds = await self._pending.wait(SOLVER, "Working out the odds", odds)

    def _then(self, job: Job | None = None) -> None:
        """Show the change, and put `job` in the place of any work in progress."""
        self.solving = False
        self._store()
        self._pending.start(self._work(job))
        self._on_change()

    async def _work(self, job: Job | None) -> None:
        try:
            if self.match.game is None and self.match.first_click is not None:
                await self._deal(self.match.first_click)
            elif self._early_click is not None:
                await self._open_first(self._early_click)
            if job is not None and self.match.status == "playing":
                await job()
                self._on_change()
            self._store()
            await self._give_verdict()
            await self._refresh_odds()
        except (MstoolsError, MemoryError) as error:
            self._early_click = None
            self._store()
            self.apologize(error)
        self.solving = False
        self._on_change()


def _autopilot_for(match: Match) -> "Autopilot":
    from mstools.play.autopilot import Autopilot  # late: the board must not wait for the solver

    return Autopilot(match.strategy, match.seed, match.setup.game)
