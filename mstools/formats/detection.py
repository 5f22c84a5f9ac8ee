"""Telling the format of a file from what it holds."""

import re
from itertools import islice

from mstools.errors import InputError
from mstools.formats.codecs import boxed, jsonl, link, mbf, mine, rawvf, tatham
from mstools.formats.grids.rows import cells_of, is_prose
from mstools.formats.lines import Line, Lines
from mstools.formats.names import REPLAY_EXTENSIONS
from mstools.storage.text import decoded

_LINES_TO_SEE = 100  # more than any title, or the header of a replay
_SIGNATURES = {
    "jsonl": jsonl.SIGNATURE,
    "rawvf": rawvf.SIGNATURE,
    "tatham": tatham.SIGNATURE,
    "link": link.SIGNATURE,
    "mine": mine.SIGNATURE,
    "mbf-hex": mbf.HEX_SIGNATURE,
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def detect(head: bytes, suffix: str) -> str:
    """The format of a file that begins with `head`. The extension only explains damage."""
    try:
        mbf.board_from_mbf(head)  # MBF has no signature, but text never passes its checks
    except InputError as error:
        text = "".join(decoded(head, ()))
        if _CONTROL.search(text[:1000]):
            if suffix in (".mbf", ".abf"):
                return "mbf"
            if suffix in REPLAY_EXTENSIONS:
                advice = "export from it with `mstools review --board` or `--guess N`"
                raise InputError(f"this is a replay: {advice}") from error
            raise InputError(f"this is neither text nor MBF ({error})") from error
        return _detect_text(text)
    return "mbf"


def _detect_text(text: str) -> str:
    lines = list(islice(Lines([text]), _LINES_TO_SEE))
    if any(boxed.SIGNATURE.match(line.text.strip()) for line in lines):
        return "boxed"
    if all(any(key.match(line.text) for line in lines) for key in rawvf.KEY_LINES):
        return "rawvf"
    for index, line in enumerate(lines):
        for name, signature in _SIGNATURES.items():
            if signature.match(line.text.strip(' \t",;')):
                return "text" if name == "mine" and _is_solved_row(lines[index:]) else name
        if not is_prose(line):
            break
    return "mbf-hex" if _is_unspaced_hex(text) else "text"


def _is_solved_row(lines: list[Line]) -> bool:
    """`1x2x1` is the top of a solved grid, not a `.mine` header, if rows like it follow."""
    top = "/".join(cells_of(line) for line in lines[:2])
    return bool(re.fullmatch(r"[1-3]x[2-5]x[1-3]/[1-8x]{5}", top, re.IGNORECASE))


def _is_unspaced_hex(text: str) -> bool:
    if not set(text.strip()) - set("01\n"):
        return False
    try:
        mbf.board_from_mbf(bytes.fromhex(text))
    except ValueError:
        return False
    return True
