"""The search for boards of a given 3BV, which needs no solver."""

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import helper, kernel
from mstools.engine.measures import measure
from mstools.engine.minefield import Minefield, store_field
from mstools.engine.placement import Deal, deal_game, deal_next
from mstools.engine.view import View
from mstools.generation.filters import Limits
from mstools.generation.tries import Tries, clear_tries, may_try
from mstools.rules import MAX_INT64


@helper
def fits_3bv(field: Minefield, view: View, limits: Limits, tries: Tries) -> bool:
    """Whether the field's 3BV is within the limits. The view is only scratch."""
    if limits.min_3bv == 0 and limits.max_3bv == MAX_INT64:
        return True
    bbbv, _ = measure(field, view)
    if limits.min_3bv <= bbbv <= limits.max_3bv:
        return True
    tries.wrong_3bv += 1
    tries.lowest_3bv, tries.highest_3bv = min(tries.lowest_3bv, bbbv), max(tries.highest_3bv, bbbv)
    return False


@kernel
def find_by_3bv(
    field: Minefield,
    view: View,
    deal: Deal,
    limits: Limits,
    tries: Tries,
    seed: int,
    first_game: int,
    boards: npt.NDArray[np.bool_],
) -> int:
    """Fill `boards` with consecutive games until one is not found. Returns how many were."""
    for index in range(len(boards)):
        clear_tries(tries)
        deal_game(field, deal, seed, first_game + index)
        while may_try(tries) and not fits_3bv(field, view, limits, tries):
            deal_next(field, deal)
        if tries.count > tries.effort:
            return index
        store_field(field, boards[index])
    return len(boards)
