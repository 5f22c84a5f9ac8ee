"""A board as a puzzle on paper, where a cell that is proved safe reveals no number."""

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import scratch
from mstools.engine.grid import NO_CELL, index_of
from mstools.engine.kernels import store_view
from mstools.engine.minefield import MINED, Minefield, load_field
from mstools.engine.moves import click, cover
from mstools.engine.view import View, show
from mstools.model.board import Board
from mstools.solver.building import build_logic
from mstools.solver.logic.facts import UNKNOWN, Facts, forget, learn, pop, unknown_around
from mstools.solver.logic.prove import MINE_TOTAL, STALLED, TWO_NUMBERS, Logic, prove

_NO_START = -1, -1


def printed_cells(board: Board) -> npt.NDArray[np.int8]:
    """The opening of the start, and enough further numbers that only the board's mines fit."""
    build_logic()
    cells, (row, col) = np.empty(board.mined.shape, np.int8), board.start or _NO_START
    _fill(scratch(Minefield), scratch(View), scratch(Logic), board.mined, row, col, cells)
    return cells


@kernel
def _fill(
    field: Minefield,
    view: View,
    logic: Logic,
    mined: npt.NDArray[np.bool_],
    row: int,
    col: int,
    cells: npt.NDArray[np.int8],
) -> None:
    load_field(field, mined)
    cover(field, view)
    forget(logic.facts, view)
    if row >= 0:
        click(field, view, index_of(view.grid, row, col))
    while True:
        learn(logic.facts, view)
        cell = _next_to_show(field, logic)
        if cell == NO_CELL:
            break
        show(view, cell, field.number[cell])  # with no flood, which would give too much away
    store_view(view, cells)


@helper
def _next_to_show(field: Minefield, logic: Logic) -> int:
    """Once pairs of numbers prove no more: a cell that a player would open, or any free one."""
    facts = logic.facts
    while facts.unknown:
        if prove(logic, TWO_NUMBERS) != STALLED:
            continue
        while facts.safe.length:
            cell = pop(facts.safe)
            if unknown_around(facts, cell):
                return cell
        if prove(logic, MINE_TOTAL) == STALLED:
            break
    return _first_free_unknown(field, facts)


@helper
def _first_free_unknown(field: Minefield, facts: Facts) -> int:
    for cell in range(facts.first_unknown, facts.grid.extent):
        if facts.state[cell] == UNKNOWN and field.ground[cell] != MINED:
            return cell
    return NO_CELL
