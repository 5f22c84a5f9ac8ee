"""Where the mines are: what the solver is never shown."""

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import helper
from mstools.compiled.records import Array, Record, array
from mstools.engine.grid import DIRECTIONS, GRID_CAPACITY, Grid, index_of, resize, span
from mstools.engine.random import Stream

FREE, MINED, NO_GROUND = range(3)


class Minefield(Record):
    grid: Grid
    mines: int
    stream: Stream
    ground: Array[int] = array(np.int8, GRID_CAPACITY)  # FREE, MINED or NO_GROUND
    number: Array[int] = array(np.int8, GRID_CAPACITY)  # of mines around each cell


@helper
def clear_field(field: Minefield, rows: int, cols: int) -> None:
    """Make a field without mines, whose numbers are yet to be counted."""
    grid = field.grid
    resize(grid, rows, cols)
    field.mines = 0
    for cell in range(grid.extent):
        field.ground[cell] = NO_GROUND
    for row in range(rows):
        first = index_of(grid, row, 0)
        for cell in range(first, first + cols):
            field.ground[cell] = FREE


@helper
def set_ground(field: Minefield, cell: int, ground: int) -> None:
    """Lay a mine (MINED) or lift one (FREE), keeping the numbers and the total in step."""
    change = ground - field.ground[cell]
    field.ground[cell] = ground
    field.mines += change
    for direction in range(DIRECTIONS):
        field.number[cell + field.grid.steps[direction]] += change


@helper
def count_numbers(field: Minefield) -> None:
    """Fill in the numbers, after mines were put straight on the `ground`."""
    for cell in span(field.grid):
        number = 0
        for direction in range(DIRECTIONS):
            number += field.ground[cell + field.grid.steps[direction]] & MINED
        field.number[cell] = number


@helper
def load_field(field: Minefield, mines: npt.NDArray[np.bool_]) -> None:
    rows, cols = mines.shape
    clear_field(field, rows, cols)
    for row in range(rows):
        for col in range(cols):
            field.ground[index_of(field.grid, row, col)] = MINED if mines[row, col] else FREE
            field.mines += mines[row, col]
    count_numbers(field)


@helper
def store_field(field: Minefield, mines: npt.NDArray[np.bool_]) -> None:
    for row in range(field.grid.rows):
        for col in range(field.grid.cols):
            mines[row, col] = field.ground[index_of(field.grid, row, col)] == MINED
