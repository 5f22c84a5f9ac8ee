"""The start of a simulated game, whoever plays it."""

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import helper
from mstools.engine.measures import measure
from mstools.engine.minefield import Minefield, load_field
from mstools.engine.moves import cover
from mstools.engine.placement import Deal, deal_game
from mstools.engine.view import View


@helper
def set_up(
    field: Minefield,
    view: View,
    deal: Deal,
    boards: npt.NDArray[np.bool_],
    index: int,
    seed: int,
    game: int,
) -> int:
    """Lay and cover `boards[index]`, or if there are none the seed's game. Returns its 3BV."""
    if len(boards):
        load_field(field, boards[index])
    else:
        deal_game(field, deal, seed, game)
    bbbv, _ = measure(field, view)
    cover(field, view)
    return bbbv
