"""The search for no-guess boards. A layout passes only by being solved from a covered board."""

import numpy as np
import numpy.typing as npt

from mstools.autoplay import solve
from mstools.compiled.jit import helper, kernel
from mstools.engine.minefield import Minefield, store_field
from mstools.engine.placement import Deal, deal_game, deal_next
from mstools.engine.view import View
from mstools.generation.by_3bv import fits_3bv
from mstools.generation.filters import Limits
from mstools.generation.repair import repair
from mstools.generation.tries import Tries, clear_tries, may_try
from mstools.solver.logic.prove import STALLED, Logic

_MOST_REPAIRS = 50  # of one layout: after so many it is likelier stuck than nearly done


@kernel
def find_no_guess(
    logic: Logic,
    repairing: bool,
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
        start = deal_game(field, deal, seed, first_game + index)
        repairs = 0
        while may_try(tries):
            # Measuring is cheaper than solving, but a repair changes the measure.
            if repairing or fits_3bv(field, view, limits, tries):
                grade = solve(field, view, logic, start, limits.max_grade)
                if _fits_grade(grade, limits, tries):
                    if not repairing or fits_3bv(field, view, limits, tries):
                        break
                elif repairing and grade == STALLED and repairs < _MOST_REPAIRS:
                    repair(field, view, logic, deal, start, limits.max_grade)
                    repairs += 1
                    continue
            deal_next(field, deal)
            repairs = 0
        if tries.count > tries.effort:
            return index
        store_field(field, boards[index])
    return len(boards)


@helper
def _fits_grade(grade: int, limits: Limits, tries: Tries) -> bool:
    tries.stalled += grade == STALLED
    tries.too_easy += grade < limits.min_grade
    return limits.min_grade <= grade < STALLED
