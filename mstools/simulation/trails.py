"""A game's trail: its cells in the order in which they opened, from which it can be retraced."""

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import helper
from mstools.compiled.records import Record, array
from mstools.engine.view import View, is_lost

Trail = npt.NDArray[np.void]  # of zeroed `Footprint`s, one for each cell, or empty if unwanted
Trails = npt.NDArray[np.void]  # a row for each game


class Footprint(Record):
    cell: int = array(np.int32)  # clicked, or opened by a flood; NO_CELL after the game's end
    is_guess: bool


@helper
def note_guess(view: View, trail: Trail) -> None:
    """Call it before a click that is not proved safe."""
    if len(trail):
        trail[view.opened].is_guess = True


@helper
def note_cells(view: View, trail: Trail) -> None:
    """Call it when the game is over."""
    if len(trail):
        for entry in range(view.opened):
            trail[entry].cell = view.log[entry]
        if is_lost(view):
            trail[view.opened].cell = view.exploded
