"""`analyze --stream`: one process that answers each line of JSON with another."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

from mstools.analysis.proofs.clashes import ClashError
from mstools.custom.loading import AnyStrategy
from mstools.errors import InputError, MstoolsError, error_context, unknown_name
from mstools.model.assumptions import Given, settled
from mstools.model.position import Position
from mstools.model.text import cells_from_rows
from mstools.views.printable import analyze

MAX_LINE_BYTES = 8_000_000  # holds the largest board, even in rows of one cell

Request = dict[str, Any]

_TOTALS = ("mines", "mines_left", "density")
_OPTIONS = ("first_click", "start", "trust_flags", "playouts")
# No key names a strategy: a line may come from a stranger, and a strategy can be a command.
_KEYS = ("cells", *_TOTALS, "cropped", *_OPTIONS, "why", "fields")


def answers(lines: BinaryIO, strategy: AnyStrategy, defaults: Request) -> Iterator[str]:
    """An object for each line that is not blank: its analysis, or else its `error`."""
    for number, line in enumerate(_bounded_lines(lines), 1):
        if line.isspace() and len(line) <= MAX_LINE_BYTES:
            continue
        try:
            answer = _answer(_with_defaults(_request(line), defaults), strategy)
        except ClashError as clash:
            answer = clash.to_dict() | {"line": number}
        except MstoolsError as error:
            answer = {"error": str(error), "line": number}
        yield _dumped(answer)


def _dumped(answer: dict[str, Any]) -> str:
    """Most cells share a few chances, and writing each anew would take longer than finding them."""
    if "probabilities" not in answer:
        return json.dumps(answer)
    rows = answer.pop("probabilities")
    texts = {chance: repr(chance) for chance in set().union(*rows)}
    grid = "], [".join(", ".join(map(texts.__getitem__, row)) for row in rows)
    return f'{{"probabilities": [[{grid}]]{", " * bool(answer)}{json.dumps(answer)[1:]}'


def _bounded_lines(file: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, only enough to tell so."""
    while line := file.readline(MAX_LINE_BYTES + 1):
        yield line
        while len(line) > MAX_LINE_BYTES and not line.endswith(b"\n"):
            line = file.readline(MAX_LINE_BYTES + 1)


def _request(line: bytes) -> Request:
    if len(line) > MAX_LINE_BYTES:
        raise InputError(f"the line is over the limit of {MAX_LINE_BYTES:,} bytes")
    with error_context("this is not JSON", (ValueError, RecursionError)):
        request = json.loads(line)
    if not (isinstance(request, dict) and "cells" in request):
        raise InputError('expected an object such as {"cells": ["..", "11"], "mines": 1}')
    for key in request:
        if key not in _KEYS:
            raise unknown_name("key", key[:30], _KEYS)
    if not isinstance(request.get("trust_flags", False), bool):
        raise InputError("`trust_flags` must be true or false")
    return request


def _with_defaults(request: Request, defaults: Request) -> Request:
    """A null leaves the default. Any kind of total in a line replaces the default of any kind."""
    request = {key: value for key, value in request.items() if value is not None}
    totals = request.keys() & _TOTALS
    if len(totals) > 1:
        raise InputError("give only one of `mines`, `mines_left` and `density`")
    return defaults | dict.fromkeys(_TOTALS if totals else ()) | request


def _answer(request: Request, strategy: AnyStrategy) -> dict[str, object]:
    given = Given._make(map(request.get, Given._fields))
    position = settled(Position(cells_from_rows(request.get("cells")), None), given)
    if not (given.settles_total or position.cropped):
        raise InputError("the position has no total: give `mines`, `mines_left` or `density`")
    options = {name: request[name] for name in _OPTIONS if name in request}
    return analyze(position, strategy, **options).to_dict(request.get("why"), request.get("fields"))
