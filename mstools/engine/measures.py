"""How much work a board is."""

from mstools.compiled.jit import helper
from mstools.engine.minefield import FREE, Minefield
from mstools.engine.moves import click, cover
from mstools.engine.view import HIDDEN, View


@helper
def clicks_left(field: Minefield, view: View) -> tuple[int, int]:
    """The fewest clicks that finish the game without chords, and how many of them are zeros.

    Found by playing it: first every zero, and then each safe cell still hidden costs a click.
    The view, which must have no flags, is used up.
    """
    openings = 0
    for cell in range(field.grid.extent):
        if (field.number[cell] == 0) & (field.ground[cell] == FREE) & (view.shown[cell] == HIDDEN):
            click(field, view, cell)
            openings += 1
    lone_cells = field.grid.rows * field.grid.cols - field.mines - view.opened
    return openings + lone_cells, openings


@helper
def measure(field: Minefield, view: View) -> tuple[int, int]:
    """The board's 3BV and its number of openings. The view is only scratch."""
    cover(field, view)
    return clicks_left(field, view)
