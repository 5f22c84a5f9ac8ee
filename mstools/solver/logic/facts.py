"""What is proved about a position so far.

A cell is *unknown* until it is opened or proved. A *clue* is an opened number with unknown
neighbours, and its *need* is the mines that it still lacks. A clue whose surroundings change
waits its turn for each kind of reasoning, cheapest first, so nothing is looked at twice.
"""

import numpy as np

from mstools.compiled.bits import count_bits
from mstools.compiled.jit import helper
from mstools.compiled.records import Array, Record, array
from mstools.engine.grid import DIRECTIONS, GRID_CAPACITY, NO_CELL, Grid, resize
from mstools.engine.view import BORDER, View
from mstools.rules import MAX_CELLS

# A cell's state. The bits are a byte apart so that `neighbours` gathers them all at once.
CLEAR, UNKNOWN, MINE, CLUE, OFF_BOARD = 0, 1, 1 << 8, 1 << 16, 1 << 24
# What a clue is waiting for.
RESTING, AWAITS_PAIRS, AWAITS_COUNT, COUNT_IS_STALE = 1, 2, 4, 8


class Cells(Record):
    """A stack of cells."""

    length: int
    cells: Array[int] = array(np.int64, MAX_CELLS + 1)


class Facts(Record):
    grid: Grid
    mines_left: int  # among the unknown cells
    unknown: int
    seen: int  # opened cells taken in from the view's log
    broken: int  # a number that cannot be satisfied, or NO_CELL
    state: Array[int] = array(np.int32, GRID_CAPACITY)
    number: Array[int] = array(np.int8, GRID_CAPACITY)
    waiting: Array[int] = array(np.int8, GRID_CAPACITY)
    # For each clue, as of its last turn in `changed`:
    need: Array[int] = array(np.int8, GRID_CAPACITY)
    around: Array[int] = array(np.int64, GRID_CAPACITY)  # its unknown neighbours, a bit each
    safe: Cells  # proved safe, and perhaps not opened yet
    clues: Cells  # every clue, among cells that have stopped being one
    changed: Cells
    unpaired: Cells
    uncounted: Cells


@helper
def push(stack: Cells, cell: int) -> None:
    stack.cells[stack.length] = cell
    stack.length += 1


@helper
def pop(stack: Cells) -> int:
    stack.length -= 1
    return stack.cells[stack.length]


@helper
def forget(facts: Facts, view: View) -> None:
    """Start afresh on a view's board, knowing only its size and total."""
    resize(facts.grid, view.grid.rows, view.grid.cols)
    facts.mines_left, facts.unknown = view.mines, view.grid.rows * view.grid.cols
    facts.seen, facts.broken = 0, NO_CELL
    facts.safe.length = facts.clues.length = facts.changed.length = 0
    facts.unpaired.length = facts.uncounted.length = 0
    for cell in range(view.grid.extent):
        facts.state[cell] = OFF_BOARD if view.shown[cell] == BORDER else UNKNOWN
        facts.waiting[cell] = 0


@helper
def learn(facts: Facts, view: View) -> None:
    """Take in the cells opened since the last call."""
    for entry in range(facts.seen, view.opened):
        add_number(facts, view.log[entry], view.shown[view.log[entry]])
    facts.seen = view.opened


@helper
def add_number(facts: Facts, cell: int, number: int) -> None:
    if facts.state[cell] == UNKNOWN:
        _resolve(facts, cell)
    facts.state[cell], facts.number[cell] = CLUE, number
    push(facts.changed, cell)
    push(facts.clues, cell)


@helper
def copy_facts(copy: Facts, facts: Facts) -> None:
    """Copy a position that needs a guess, where no cell is safe and no clue waits."""
    resize(copy.grid, facts.grid.rows, facts.grid.cols)
    copy.mines_left, copy.unknown = facts.mines_left, facts.unknown
    copy.seen, copy.broken, copy.clues.length = facts.seen, NO_CELL, facts.clues.length
    copy.safe.length = copy.changed.length = copy.unpaired.length = copy.uncounted.length = 0
    for cell in range(facts.grid.extent):
        copy.state[cell], copy.waiting[cell] = facts.state[cell], facts.waiting[cell]
    for index in range(facts.clues.length):
        copy.clues.cells[index] = clue = facts.clues.cells[index]
        copy.number[clue], copy.need[clue] = facts.number[clue], facts.need[clue]
        copy.around[clue] = facts.around[clue]


@helper
def settle(facts: Facts, cell: int, is_mine: bool) -> None:
    """Record the proof that an unknown cell is a mine, or safe."""
    _resolve(facts, cell)
    if is_mine:
        facts.state[cell] = MINE
        facts.mines_left -= 1
    else:
        facts.state[cell] = CLEAR
        push(facts.safe, cell)


@helper
def _resolve(facts: Facts, cell: int) -> None:
    """One unknown fewer: wake the resting clues around it.

    Every neighbour is written to the stack but only those are kept, since a branch that
    cannot be predicted costs more than all eight writes.
    """
    facts.unknown -= 1
    length = facts.changed.length
    for direction in range(DIRECTIONS):
        neighbour = cell + facts.grid.steps[direction]
        waiting = facts.waiting[neighbour]
        facts.changed.cells[length] = neighbour
        length += waiting & RESTING
        facts.waiting[neighbour] = waiting & ~RESTING
    facts.changed.length = length


@helper
def neighbours(facts: Facts, cell: int, state: int) -> int:
    """The neighbours that are UNKNOWN, or a MINE, or a CLUE: one bit a direction."""
    gathered = 0
    for direction in range(DIRECTIONS):
        gathered |= facts.state[cell + facts.grid.steps[direction]] << direction
    return (gathered // state) & 0xFF


@helper
def mines_around(facts: Facts, cell: int) -> int:
    """How many of a cell's neighbours are proved mines."""
    return count_bits(neighbours(facts, cell, MINE))
