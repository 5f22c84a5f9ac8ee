"""Screenshots of a game, in PNG, JPEG or WebP. `formats.pictures` does the reading."""

import re

from mstools.errors import needs_extra
from mstools.formats.codec import Codec
from mstools.formats.pictures.screenshot import Screenshot
from mstools.formats.source import Source

_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff[\xc0-\xfe]|RIFF.{4}WEBP", re.DOTALL)
_MOST_BYTES = 2**27  # more than the largest picture that is read takes without compression


def _read(source: Source) -> list[Screenshot]:
    with needs_extra("pillow", "image"):
        from mstools.formats.pictures.steps import read_screenshot

    return [read_screenshot(source.all_bytes(_MOST_BYTES))]


CODEC = Codec(
    "screenshot",
    recognises=lambda source: _SIGNATURE.match(source.head),
    read=_read,
    is_binary=True,
)
