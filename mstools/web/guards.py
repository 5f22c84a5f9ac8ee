"""What keeps other sites, open in the same browser, away from the server."""

import json
import re
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_REQUEST_BYTES = 1024

# Any port, since a tunnel may bring the page to another.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", re.IGNORECASE)
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


class OwnPageOnly:
    """Refuses a foreign Host (a name rebound to this machine) and a foreign Origin."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        host = headers.get("host", "")
        is_own = _OWN_HOST.fullmatch(host) and headers.get("origin") in (None, f"http://{host}")
        refusal = JSONResponse({"error": "only the game's own page may ask"}, 403)
        await (self._app if is_own else refusal)(scope, receive, send_with_headers)


async def small_json(request: Request) -> dict[str, Any]:
    """The object in a request, which is read no further than the limit."""
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_REQUEST_BYTES:
                raise HTTPException(413, f"a request may hold {MAX_REQUEST_BYTES} bytes")
        fields = json.loads(body)
    except (ClientDisconnect, RecursionError, ValueError):
        fields = None
    if not isinstance(fields, dict):
        raise HTTPException(400, "a request must be a JSON object")
    return fields
