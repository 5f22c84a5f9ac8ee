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
from mstools.play import saves
from mstools.play.match import Kind, Match
from mstools.play.scores import COLUMNS, score_rows
from mstools.play.setup import LEVELS
from mstools.play.table import Table
from mstools.play.web.guards import OwnPageOnly, small_json
from mstools.rules import checked_size
from mstools.views.colours import risk_colours

MAX_GAMES = 32
MAX_CELLS = 10_000  # each is an element of the page

_SIMPLE_COMMANDS = ("hint", "new", "pause", "retry", "save", "solve", "step", "toggle_odds", "undo")
# An answer waits this long for slow work; after that the page asks again.
_ANSWER_SECONDS, _DEAL_SECONDS = 0.02, 1.0


def build_app(first: Match) -> Starlette:
    """Each tab gets a table of its own, starting from a copy of `first`."""
    _check_fits(first.setup.rules.rows, first.setup.rules.cols)
    tables: dict[str, Table] = {}  # the least recently used first

    def table_of(request: Request) -> Table:
        key = request.path_params["key"]
        if key not in tables:
            raise HTTPException(404, "that game is no longer held")
        tables[key] = tables.pop(key)
        return tables[key]

    async def create(request: Request) -> JSONResponse:
        if len(tables) >= MAX_GAMES:
            tables.pop(next(iter(tables))).stop()
        key = secrets.token_urlsafe(16)
        tables[key] = Table(first.twin())
        tables[key].start()
        return JSONResponse({"key": key}, 201)

    async def look(request: Request) -> JSONResponse:
        return JSONResponse(_state(table_of(request)))

    async def command(request: Request) -> JSONResponse:
        table = table_of(request)
        _obey(table, await small_json(request))
        await table.settled(_DEAL_SECONDS if table.match.game is None else _ANSWER_SECONDS)
        return JSONResponse(_state(table))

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


def _obey(table: Table, fields: dict[str, Any]) -> None:
    name = fields.get("command")
    if name in _SIMPLE_COMMANDS:
        getattr(table, name)()
    elif name == "open":
        table.open(fields.get("cell", ()))
    elif name in get_args(Kind):
        table.move(fields["command"], fields.get("cell", ()))
    elif name == "choose":
        rows, cols, mines = (fields.get(size, "") for size in ("rows", "cols", "mines"))
        _check_fits(rows, cols)
        table.choose(rows, cols, mines, fields.get("noGuess") is True)
    elif name == "resume":
        match = saves.load()
        _check_fits(match.setup.rules.rows, match.setup.rules.cols)
        table.start(match)
    else:
        known = [*_SIMPLE_COMMANDS, *get_args(Kind), "open", "choose", "resume"]
        raise unknown_name("command", name, known)


def _check_fits(rows: int, cols: int) -> None:
    rows, cols = checked_size(rows, cols)
    if rows * cols > MAX_CELLS:
        raise InputError(f"{rows}x{cols} is too large: the page holds {MAX_CELLS:,} cells")


def _state(table: Table) -> dict[str, object]:
    """Only what the player may see: neither the mines nor the seed before the game ends."""
    match = table.match
    return {
        "size": match.setup.size,
        "levels": LEVELS,
        "noGuess": match.setup.no_guess,
        "status": match.status,
        "faces": table.faces.tolist(),
        "odds": [
            [cell, [percent, *risk_colours(percent / 100)]]
            for cell, percent in table.odds.percents.items()
        ],
        "marks": list(table.note.marks.items()),
        "focus": table.note.focus,
        "minesLeft": match.mines_left,
        "seconds": match.clock.seconds,
        "ticking": match.clock.running,
        "outcome": table.outcome,
        "remark": table.remark,
        "recipe": "" if match.status == "playing" else match.recipe,
        "wantsOdds": table.wants_odds,
        "paused": table.paused,
        "solving": table.solving,
        "busy": table.busy,
    }


async def _refusal(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    return JSONResponse({"error": str(error)}, 400)
