"""A script that turns a replay on standard input into JSON. Its argument names ms_toollib's class.

It runs in a process of its own, because ms_toollib aborts on a file that it cannot read.
"""

import json
import sys
from typing import Any

_OPENED, _EXPLODED = 2, 4  # an event's `useful_level`
_END = 1e8  # seconds: the measures of play are those at the current time


def _read(kind: str, data: bytes) -> dict[str, object]:
    import ms_toollib

    video = getattr(ms_toollib, kind)("replay", data)
    video.parse()
    video.analyse()
    video.current_time = _END
    events = [event for event in video.events if event.useful_level >= _OPENED]
    return {
        "board": video.board,
        "player": video.player_identifier,
        "mode": video.mode,
        "seconds": video.rtime,
        "won": video.is_completed,
        "bbbv_solved": video.bbbv_solved,
        "clicks": video.cl,
        "moves": [_move(event, video.pix_size) for event in events],
    }


def _move(event: Any, pixels: int) -> dict[str, object]:
    mouse = event.event.unwrap_mouse()
    return {
        "time": event.time,
        "cell": [mouse.y // pixels, mouse.x // pixels],
        "before": [bytes(row).hex() for row in event.prior_game_board.game_board],
        "fatal": event.useful_level == _EXPLODED,
    }


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # an abort is no reason for a core dump
    json.dump(_read(sys.argv[1], sys.stdin.buffer.read()), sys.stdout)
