"""No unfinished game is lost, however its player or its program goes away."""

import asyncio
import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from mstools import InputError, Rules
from mstools.play import saves
from mstools.play.match import Face, Match
from mstools.play.session import Session
from mstools.play.setup import Setup
from mstools.web.api import Site

RULES = Rules(6, 6, 5)
PATTERN = ".*.*./...../....."


class Terminal:
    def __init__(self, seed):
        self.session = Session(Match(Setup(RULES, seed=seed)), pace=0)
        self.session.start()

    async def obey(self, command, cell=None, game=None):
        try:
            if cell:
                self.session.move(command, cell)
            else:
                getattr(self.session, command)(*[game] * (command == "resume"))
        except InputError:
            pass
        await self.session.settled()
        return self.session.faces.tolist(), self.session.match.status


class Tab:
    """Speaks to a server as the game's page does."""

    def __init__(self, app):
        self.app, self._key, self._stored = app, "none", ""

    async def obey(self, command, **fields):
        status, _ = await self._ask(f"/api/games/{self._key}")
        if status == 404:
            _, answer = await self._ask("/api/games", {}, f"restore={self._stored}")
            self._key = answer["key"]
        await self._ask(f"/api/games/{self._key}", {"command": command, **fields})
        while (state := (await self._ask(f"/api/games/{self._key}"))[1])["busy"]:
            await asyncio.sleep(0.001)
        self._stored = state["stored"] or ""
        return state["faces"], state["status"]

    async def _ask(self, path, fields=None, query=""):
        sent, method = [], "GET" if fields is None else "POST"

        async def receive():
            return {"type": "http.request", "body": json.dumps(fields).encode()}

        async def send(message):
            sent.append(message)

        scope = {"type": "http", "method": method, "path": path, "query_string": query.encode()}
        await self.app(scope | {"headers": [(b"host", b"localhost")]}, receive, send)
        return sent[0]["status"], json.loads(sent[1]["body"])


def as_left(file):
    match = saves.load(file)
    match.lay(match.setup.board)
    return str(match.faces.tolist())


async def play_at_random(choices):
    """Gives the positions that were left unfinished, and that nobody has played on from."""

    def server():
        return Site(Match(Setup(RULES, seed=choices.randrange(10**6)))).app()

    app, owed = server(), set()
    views = [Terminal(choices.randrange(10**6)), Tab(app), Tab(app)]
    for _ in range(60):
        place = choices.randrange(3)
        view = views[place]
        act = choices.choice(["move"] * 6 + ["new", "retry", "save", "resume", "quit", "stop"])
        if act == "move":
            before, _ = await view.obey("go_on")
            kind = choices.choice(["click", "click", "flag"])
            after, status = await view.obey(kind, cell=divmod(choices.randrange(36), 6))
            if after != before:
                owed.discard(str(before))
                if status == "playing" and min(map(min, after)) < Face.HIDDEN:
                    owed.add(str(after))
        elif act == "resume":
            await view.obey(act, game=choices.choice([None, *(f.stem for f in saves.unfinished())]))
        elif act not in ("quit", "stop"):
            await view.obey(act)
        elif place == 0:  # a terminal that is stopped has no last word
            if act == "quit":
                view.session.leave()
            views[0] = Terminal(choices.randrange(10**6))
        elif act == "quit":
            views[place] = Tab(view.app)
        else:
            views[1].app = views[2].app = server()
        assert owed <= set(map(as_left, saves.unfinished()))
    return owed


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_every_unfinished_game_of_two_tabs_and_a_terminal_can_be_resumed(seed):
    async def play_and_resume():
        owed, terminal = await play_at_random(random.Random(seed)), Terminal(0)
        resumed = [await terminal.obey("resume", game=file.stem) for file in saves.unfinished()]
        assert len(owed) > 2
        assert owed <= {str(faces) for faces, _ in resumed}
        assert {status for _, status in resumed} == {"playing"}

    asyncio.run(play_and_resume())


def test_a_game_has_one_place_until_it_ends_and_again_after_an_undo(seat, match_on):
    play = seat(match_on(PATTERN))
    commands = ("move", "flag", (0, 3)), ("open", (2, 0)), ("save",), ("open", (0, 1)), ("undo",)
    places = [len(saves.unfinished()) for command in commands if play(*command)]
    assert places == [0, 1, 1, 0, 1]


def test_saving_a_finished_game_touches_no_other(seat, match_on):
    seat(match_on(PATTERN))("open", (2, 0))
    files = saves.unfinished()
    with pytest.raises(InputError, match="the game is over"):
        seat(match_on(".*"))("open", (0, 0)).save()
    assert saves.unfinished() == files


def test_an_undo_and_a_move_after_resuming_are_kept(seat, match_on):
    first = seat(match_on(PATTERN))
    first("open", (2, 0))
    first("move", "flag", (0, 1)).leave()
    play = seat(saves.load(saves.find()))
    play("undo")
    play("move", "flag", (0, 3))
    assert [saves.load(file).position.flags for file in saves.unfinished()] == [[(0, 3)]]


def test_two_views_that_go_on_with_one_game_keep_both_and_an_idle_one_adds_none(seat, match_on):
    views = [seat(match_on(PATTERN))]
    views[0]("open", (2, 0))
    views += (seat(saves.load(saves.find())) for _ in range(2))
    assert views[1].session.leave() == ""
    views[0]("move", "flag", (0, 1))
    views[2]("move", "flag", (0, 3))
    assert [saves.load(file).position.flags for file in saves.unfinished()] == [[(0, 3)], [(0, 1)]]


def test_a_game_that_cannot_be_stored_says_so_until_it_can(seat, match_on, data_folder):
    data_folder.mkdir()
    (data_folder / "unfinished").touch()
    session = seat(match_on(PATTERN))("open", (2, 0))
    assert session.remark.startswith("The game was not saved: cannot write")
    assert session.leave() == session.remark
    (data_folder / "unfinished").unlink()
    assert session.leave().startswith("Saved.")


def test_a_damaged_game_is_named_and_hides_no_other(run, seat, match_on):
    for _ in range(2):
        seat(match_on(PATTERN))("open", (2, 0))
    (file := saves.find()).write_text("{")
    assert f"{file} is damaged" in run("play", "--resume").stderr
    listed = run("play", input="games\ndelete 1").stdout
    assert f"1  {file} is damaged" in listed
    assert "You won" in run("play", "--resume", input="solve").stdout


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("view", "keys"), [(["--plain"], b"c 0 0\n"), ([], b" ")])
def test_closing_the_terminal_loses_nothing(environment, data_folder, view, keys):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "mstools", "play", "--preset", "expert", *view]
    variables = environment | {"MSTOOLS_DATA_DIR": str(data_folder), "TERM": "xterm"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    pty = os.fdopen(ours, "r+b", 0)
    with subprocess.Popen(command, env=variables, **streams) as game, pty:
        os.close(theirs)
        shown = b""
        while b"Expert" not in shown and b"> " not in shown:
            shown += pty.read(4096)
        pty.write(keys)
        os.set_blocking(ours, False)
        while not saves.unfinished() and game.poll() is None:
            pty.read(65536)
            time.sleep(0.01)
        game.send_signal(signal.SIGHUP)
    assert saves.load(saves.find()).moves == [("click", (0, 0))]
