"""The count of a search's tries, and the search for a 3BV, which needs no solver."""

import numpy as np
import numpy.typing as npt

from mstools.engine.measures import measure
from mstools.engine.minefield import Minefield, store_field
from mstools.engine.placement import Deal, deal_game, deal_next
from mstools.engine.view import View
from mstools.generation.filters import Limits
from mstools.jit import helper, kernel
from mstools.records import Record
from mstools.rules import MAX_INT64


class Tally(Record):
    """Why the layouts tried for one board were turned down."""

    effort: int  # the tries allowed
    all_tries: int  # for earlier boards too
    tries: int
    stalled: int
    too_easy: int
    wrong_3bv: int
    lowest_3bv: int
    highest_3bv: int


@helper
def clear_tally(tally: Tally) -> None:
    tally.tries = tally.stalled = tally.too_easy = tally.wrong_3bv = 0
    tally.lowest_3bv, tally.highest_3bv = MAX_INT64, 0


@helper
def may_try(tally: Tally) -> bool:
    """Spend a try, if one is left."""
    tally.tries += 1
    tally.all_tries += 1
    return tally.tries <= tally.effort


@helper
def fits_3bv(field: Minefield, view: View, limits: Limits, tally: Tally) -> bool:
    """The view is only scratch."""
    if limits.min_3bv == 0 and limits.max_3bv == MAX_INT64:
        return True
    bbbv, _ = measure(field, view)
    if limits.min_3bv <= bbbv <= limits.max_3bv:
        return True
    tally.wrong_3bv += 1
    tally.lowest_3bv, tally.highest_3bv = min(tally.lowest_3bv, bbbv), max(tally.highest_3bv, bbbv)
    return False


@kernel
def find_by_3bv(
    field: Minefield,
    view: View,
    deal: Deal,
    limits: Limits,
    tally: Tally,
    seed: int,
    first_game: int,
    boards: npt.NDArray[np.bool_],
) -> int:
    """Fill `boards` with consecutive games until one is not found. Returns how many were."""
    for index in range(len(boards)):
        clear_tally(tally)
        deal_game(field, deal, seed, first_game + index)
        while may_try(tally) and not fits_3bv(field, view, limits, tally):
            deal_next(field, deal)
        if tally.tries > tally.effort:
            return index
        store_field(field, boards[index])
    return len(boards)
