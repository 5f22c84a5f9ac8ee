"""Dealing a board under each first-click rule."""

from typing import NamedTuple, Self

from mstools.compiled.jit import helper
from mstools.engine.grid import index_of, is_near
from mstools.engine.minefield import FREE, MINED, Minefield, clear_field, count_numbers, set_ground
from mstools.engine.random import FOR_MINES, draw_below, start_stream
from mstools.rules import FIRST_CLICKS, Rules

SAFE_START, ZERO_START, XP_START = (FIRST_CLICKS.index(rule) for rule in ("safe", "zero", "xp"))


class Deal(NamedTuple):
    """`Rules` as kernels take them."""

    rows: int
    cols: int
    mines: int
    first_click: int
    start_row: int
    start_col: int

    @classmethod
    def of(cls, rules: Rules) -> Self:
        first_click = FIRST_CLICKS.index(rules.first_click)
        return cls(rules.rows, rules.cols, rules.mines, first_click, *rules.start)


@helper
def deal_game(field: Minefield, deal: Deal, seed: int, game: int) -> int:
    """Lay the mines of one game of a seed. Returns the start cell."""
    start_stream(field.stream, seed, game, FOR_MINES)
    return deal_next(field, deal)


@helper
def deal_next(field: Minefield, deal: Deal) -> int:
    """Lay mines from the field's stream. Returns the start cell.

    Drawing again after a miss makes every allowed layout equally likely. Unlike a shuffle it
    needs no list of cells, and even a full board takes only n log n draws.
    """
    clear_field(field, deal.rows, deal.cols)
    start = index_of(field.grid, deal.start_row, deal.start_col)
    first = index_of(field.grid, 0, 0)
    while field.mines < deal.mines:
        cell = first + draw_below(field.stream, deal.rows * field.grid.stride)
        is_laid = (field.ground[cell] == FREE) & (not is_protected(field, deal, start, cell))
        field.ground[cell] += is_laid * MINED
        field.mines += is_laid
    count_numbers(field)
    if deal.first_click == XP_START and field.ground[start] == MINED:
        while field.ground[first] != FREE:
            first += 1
        set_ground(field, first, MINED)
        set_ground(field, start, FREE)
    return start


@helper
def is_protected(field: Minefield, deal: Deal, start: int, cell: int) -> bool:
    if deal.first_click == ZERO_START:
        return is_near(field.grid, start, cell)
    return (cell == start) & (deal.first_click == SAFE_START)
