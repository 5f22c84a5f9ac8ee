"""Dealing layouts until one has the right 3BV, and the count of tries that every search keeps."""

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Record
from mstools.engine.kernels import deal_boards
from mstools.engine.measures import measure
from mstools.engine.minefield import Minefield, store_field
from mstools.engine.placement import Deal, deal_game, deal_next
from mstools.engine.view import View
from mstools.generation.filters import Limits
from mstools.rules import MAX_INT64

Boards = npt.NDArray[np.bool_]


class Tries(Record):
    """The layouts tried for one board, and why they were turned down."""

    effort: int  # the tries allowed
    count: int
    stalled: int
    too_easy: int
    inefficient: int
    wrong_3bv: int
    lowest_3bv: int
    highest_3bv: int


def deal_all(
    field: Minefield, deal: Deal, tries: Tries, seed: int, first_game: int, boards: Boards
) -> int:
    deal_boards(field, deal, seed, first_game, boards)
    return len(boards)


@helper
def clear_tries(tries: Tries) -> None:
    """Start a new board's counts, unless its tries go on after an inefficient candidate."""
    if not tries.inefficient:
        tries.count = tries.stalled = tries.too_easy = tries.wrong_3bv = 0
        tries.lowest_3bv, tries.highest_3bv = MAX_INT64, 0


@helper
def may_try(tries: Tries) -> bool:
    """Spend a try, if one is left."""
    tries.count += 1
    return tries.count <= tries.effort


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
    boards: Boards,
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
