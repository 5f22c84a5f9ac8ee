"""50/50s of any length.

A clue with two unknown cells and one mine links them: when one is a mine the other is free.
Linked cells form a *chain*, with two *sides*, one of which holds the mines. If the sides are as
long, and each cell nearby touches as many of one as of the other, nothing can tell which.
"""

import numpy as np

from mstools.compiled.bits import count_bits, split_lowest
from mstools.compiled.jit import helper
from mstools.compiled.records import Array, Record, array
from mstools.engine.grid import DIRECTIONS, NO_CELL, is_near
from mstools.solver.logic.facts import (
    CLUE,
    MINE,
    OFF_BOARD,
    UNKNOWN,
    Facts,
    need_of,
    neighbours,
    unknown_around,
)

_LONGEST = 16


class Chain(Record):
    length: int
    cells: Array[int] = array(np.int64, _LONGEST)
    sides: Array[int] = array(np.int64, _LONGEST)  # 1 or -1


@helper
def has_cell(chain: Chain, cell: int) -> bool:
    found = False
    for index in range(chain.length):
        found |= chain.cells[index] == cell
    return found


@helper
def trace_chain(chain: Chain, facts: Facts, first: int) -> bool:
    """Says whether a chain with even sides starts at a cell, in reading order."""
    chain.length, chain.cells[0], chain.sides[0] = 1, first, 1
    done = surplus = 0
    while done < chain.length:
        cell, side = chain.cells[done], chain.sides[done]
        done, surplus, clues = done + 1, surplus + side, neighbours(facts, cell, CLUE)
        while clues:
            direction, clues = split_lowest(clues)
            partner = _linked(facts, cell + facts.grid.steps[direction], cell)
            if partner == NO_CELL or has_cell(chain, partner):
                continue
            if partner < first or chain.length == _LONGEST:
                return False
            chain.cells[chain.length], chain.sides[chain.length] = partner, -side
            chain.length += 1
    return surplus == 0


@helper
def _linked(facts: Facts, clue: int, cell: int) -> int:
    """The cell that a clue links to the given one, or NO_CELL."""
    if need_of(facts, clue) != 1 or count_bits(unknown_around(facts, clue)) != 2:
        return NO_CELL
    one, rest = split_lowest(unknown_around(facts, clue))
    other, _ = split_lowest(rest)
    return 2 * clue + facts.grid.steps[one] + facts.grid.steps[other] - cell


@helper
def only_guard(chain: Chain, facts: Facts) -> tuple[bool, int]:
    """Whether at most one cell, still unknown, could tell the sides apart; and it, or NO_CELL."""
    guard = NO_CELL
    for index in range(chain.length):
        for direction in range(DIRECTIONS):
            cell = chain.cells[index] + facts.grid.steps[direction]
            if cell != guard and _tells_apart(chain, facts, cell):
                if guard != NO_CELL or facts.state[cell] != UNKNOWN:
                    return False, NO_CELL
                guard = cell
    return True, guard


@helper
def _tells_apart(chain: Chain, facts: Facts, cell: int) -> bool:
    if facts.state[cell] & (MINE | OFF_BOARD) or has_cell(chain, cell):
        return False
    surplus = 0
    for index in range(chain.length):
        surplus += chain.sides[index] * is_near(facts.grid, cell, chain.cells[index])
    return surplus != 0
