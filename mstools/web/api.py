"""The page's requests, and the JSON that answers them."""

import mimetypes
import secrets
from pathlib import Path
from typing import Any, get_args

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from mstools.errors import InputError, MstoolsError, unknown_name
from mstools.model.game import Kind
from mstools.play import saves
from mstools.play.match import Match
from mstools.play.scores import COLUMNS, score_rows
from mstools.play.session import Session
from mstools.play.setup import LEVELS
from mstools.rules import checked_size
from mstools.views.colours import risk_colours
from mstools.web.guards import OwnPageOnly, small_json

MAX_GAMES = 32
MAX_PAGE_CELLS = 10_000  # each is an element of the page

_SIMPLE_COMMANDS = ("hint", "new", "pause", "retry", "save", "solve", "step", "toggle_odds", "undo")
# An answer waits this long for slow work; after that the page asks again.
_ANSWER_SECONDS, _DEAL_SECONDS = 0.02, 1.0


def build_app(first: Match) -> Starlette:
    """Each tab gets a session of its own, starting from a copy of `first`."""
    _check_fits(first.setup.rules.rows, first.setup.rules.cols)
    sessions: dict[str, Session] = {}  # the least recently used first

    def session_of(request: Request) -> Session:
        key = request.path_params["key"]
        if key not in sessions:
            raise HTTPException(404, "that game is no longer held")
        sessions[key] = sessions.pop(key)
        return sessions[key]

    async def create(request: Request) -> JSONResponse:
        if len(sessions) >= MAX_GAMES:
            sessions.pop(next(iter(sessions))).stop()
        key = secrets.token_urlsafe(16)
        sessions[key] = Session(first.twin())
        sessions[key].start()
        return JSONResponse({"key": key}, 201)

    async def look(request: Request) -> JSONResponse:
        return JSONResponse(_state(session_of(request)))

    async def command(request: Request) -> JSONResponse:
        session = session_of(request)
        _obey(session, await small_json(request))
        await session.settled(_DEAL_SECONDS if session.match.game is None else _ANSWER_SECONDS)
        return JSONResponse(_state(session))

    async def scores(request: Request) -> JSONResponse:
        return JSONResponse({"columns": COLUMNS, "rows": score_rows()})

    mimetypes.add_type("text/javascript", ".js")  # the registry of Windows may say otherwise
    return Starlette(
        routes=[
            Route("/api/games", create, methods=["POST"]),
            Route("/api/games/{key}", look),
            Route("/api/games/{key}", command, methods=["POST"]),
            Route("/api/scores", scores),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        middleware=[Middleware(OwnPageOnly)],
        exception_handlers={HTTPException: _refusal, MstoolsError: _refusal},
    )


def _obey(session: Session, fields: dict[str, Any]) -> None:
    name = fields.get("command")
    if name in _SIMPLE_COMMANDS:
        getattr(session, name)()
    elif name == "open":
        session.open(fields.get("cell", ()))
    elif name in get_args(Kind):
        session.move(fields["command"], fields.get("cell", ()))
    elif name == "choose":
        rows, cols, mines = (fields.get(size, "") for size in ("rows", "cols", "mines"))
        _check_fits(rows, cols)
        session.choose(rows, cols, mines, fields.get("noGuess") is True)
    elif name == "resume":
        match = saves.load()
        _check_fits(match.setup.rules.rows, match.setup.rules.cols)
        session.start(match)
    else:
        known = [*_SIMPLE_COMMANDS, *get_args(Kind), "open", "choose", "resume"]
        raise unknown_name("command", name, known)


def _check_fits(rows: int, cols: int) -> None:
    rows, cols = checked_size(rows, cols)
    if rows * cols > MAX_PAGE_CELLS:
        raise InputError(f"{rows}x{cols} is too large: the page holds {MAX_PAGE_CELLS:,} cells")


def _state(session: Session) -> dict[str, object]:
    """Only what the player may see: neither the mines nor the seed before the game ends."""
    match = session.match
    return {
        "size": match.setup.size,
        "levels": LEVELS,
        "noGuess": match.setup.no_guess,
        "status": match.status,
        "faces": session.faces.tolist(),
        "odds": [
            [cell, [percent, *risk_colours(percent / 100)]]
            for cell, percent in session.odds.percents.items()
        ],
        "marks": list(session.note.marks.items()),
        "focus": session.note.focus,
        "minesLeft": match.mines_left,
        "seconds": match.clock.seconds,
        "ticking": match.clock.running,
        "outcome": session.outcome,
        "remark": session.remark,
        "recipe": "" if match.status == "playing" else match.recipe,
        "wantsOdds": session.wants_odds,
        "paused": session.paused,
        "solving": session.solving,
        "busy": session.busy,
    }


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    return JSONResponse({"error": str(error)}, 400)
