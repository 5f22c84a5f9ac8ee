"""The engine's entry points for Python code."""

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import kernel
from mstools.engine.grid import index_of
from mstools.engine.measures import measure
from mstools.engine.minefield import Minefield, load_field, store_field
from mstools.engine.moves import chord, click, cover, toggle_flag
from mstools.engine.placement import Deal, deal_game
from mstools.engine.view import View

CLICK, FLAG, CHORD = range(3)


@kernel
def deal_boards(
    field: Minefield, deal: Deal, seed: int, first_game: int, boards: npt.NDArray[np.bool_]
) -> None:
    """Fill a games x rows x cols array with consecutive games of a seed."""
    for game in range(len(boards)):
        deal_game(field, deal, seed, first_game + game)
        store_field(field, boards[game])


@kernel
def start_game(field: Minefield, view: View, mines: npt.NDArray[np.bool_]) -> None:
    load_field(field, mines)
    cover(field, view)


@kernel
def make_move(field: Minefield, view: View, move: int, row: int, col: int) -> None:
    cell = index_of(view.grid, row, col)
    if move == CLICK:
        click(field, view, cell)
    elif move == FLAG:
        toggle_flag(view, cell)
    else:
        chord(field, view, cell)


@kernel
def measure_board(field: Minefield, view: View, mines: npt.NDArray[np.bool_]) -> tuple[int, int]:
    load_field(field, mines)
    return measure(field, view)
