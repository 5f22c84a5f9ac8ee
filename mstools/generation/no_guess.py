"""The search for no-guess boards. A layout passes only by being solved from a covered board."""

import numpy as np
import numpy.typing as npt

from mstools.engine.minefield import Minefield, store_field
from mstools.engine.placement import Deal, deal_game, deal_next
from mstools.engine.view import View
from mstools.generation.filters import Limits
from mstools.generation.repair import repair
from mstools.generation.sieve import Tally, clear_tally, fits_3bv, may_try
from mstools.generation.solving import solve
from mstools.jit import helper, kernel
from mstools.solver.logic import STALLED, Logic

_MOST_REPAIRS = 50  # of one layout: after so many it is likelier stuck than nearly done


@kernel
def find_no_guess(
    logic: Logic,
    repairing: bool,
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
        start = deal_game(field, deal, seed, first_game + index)
        repairs = 0
        while may_try(tally):
            # Measuring is cheaper than solving, but a repair changes the measure.
            if repairing or fits_3bv(field, view, limits, tally):
                grade = solve(field, view, logic, start, limits.max_grade)
                if _fits_grade(grade, limits, tally):
                    if not repairing or fits_3bv(field, view, limits, tally):
                        break
                elif repairing and grade == STALLED and repairs < _MOST_REPAIRS:
                    repair(field, view, logic, deal, start, limits.max_grade)
                    repairs += 1
                    continue
            deal_next(field, deal)
            repairs = 0
        if tally.tries > tally.effort:
            return index
        store_field(field, boards[index])
    return len(boards)


@helper
def _fits_grade(grade: int, limits: Limits, tally: Tally) -> bool:
    tally.stalled += grade == STALLED
    tally.too_easy += grade < limits.min_grade
    return limits.min_grade <= grade < STALLED
