"""Leaving out boards that have come before."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from math import comb

import numpy as np

from mstools.errors import InputError, MstoolsError
from mstools.formats.batch import Batch
from mstools.rules import Rules

# If one of k equally likely boards is missing, 20 k draws fail to find it twice in a billion.
_REPEATS_PER_BOARD, _LEAST_REPEATS = 20, 1000


def check_enough_layouts(rules: Rules, n: int) -> None:
    room = rules.rows * rules.cols - (0 if rules.first_click == "any" else rules.protected_cells)
    # Choosing 64 already gives more than any n, and choosing thousands is slow.
    layouts = comb(room, min(rules.mines, room - rules.mines, 64))
    if n > layouts:
        raise InputError(f"{n:,} distinct boards do not exist: these rules allow {layouts:,}")


def first_distinct(batches: Iterable[Batch], n: int) -> Iterator[Batch]:
    """The first n different boards. Raises `MstoolsError` once only repeats are coming."""
    seen: set[bytes] = set()
    repeats = 0
    for batch in batches:
        kept, exhausted = [], False
        for index, mined in enumerate(np.packbits(batch.mined, axis=2)):
            digest = blake2b(mined.tobytes(), digest_size=16).digest()
            repeats = repeats + 1 if digest in seen else 0
            if not repeats:
                seen.add(digest)
                kept.append(index)
            exhausted = repeats == _LEAST_REPEATS + _REPEATS_PER_BOARD * len(seen)
            if exhausted or len(seen) == n:
                break
        if kept:
            yield Batch(batch.mined[kept], batch.start)
        if exhausted:
            raise MstoolsError(
                f"gave up with {len(seen):,} of {n:,} distinct boards, at the limit of "
                f"{repeats:,} repeats in a row: there seem to be no more"
            )
        if len(seen) == n:
            return
