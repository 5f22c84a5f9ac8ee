"""Perfect play, by search over the layouts that remain.

A cell is *live* if it could show more than one number. A guess wins, at most, the layouts in which
its cell is free, and best play takes the live cell that wins the most. One that is free in all of
them costs nothing, and splits them by its number. With no live cell nothing more can be learnt, and
exactly one layout is won.

The search is a branch and bound. After a guess, the layouts are split by every safe cell into
*parts*, each of which needs another guess, and so loses at least the layouts that have a mine on
its safest cell. Most guesses are refuted by the sum of those bounds, before any part is searched.
"""

from mstools.compiled.bits import count_bits, split_lowest
from mstools.compiled.jit import helper, inlined, kernel
from mstools.compiled.records import Array, Record, array
from mstools.engine.grid import NO_CELL, is_near
from mstools.engine.random import mix
from mstools.solver.endgame.layouts import Layouts, bit_of
from mstools.solver.endgame.sets import (
    DIGITS,
    MAX_CELLS,
    Counts,
    Sets,
    add_layout,
    are_told_apart,
    count_mines,
    gather_survivors,
    keep_if,
    layout_at,
    safest_of,
    split_by_digit,
    uncertainty_of,
)
from mstools.solver.endgame.transpositions import (
    UNKNOWN,
    Table,
    key_of,
    look_up,
    remember,
    use_own_entries,
)
from mstools.solver.logic.prove import Logic
from mstools.solver.strategies import MAX_LAYOUTS

GAVE_UP = -1
ALL_MOVES = MAX_CELLS  # as a breadth
_EVERY_CELL = -1  # as bits
MAX_SAFE = 200  # cells that are proved safe but not open: each makes the search a call deeper


class Part(Record):
    first: int
    count: int
    bound: int  # on its wins
    is_exact: bool
    live: int
    risky: int
    varying: int
    key: int


class Endgame(Record):
    layout_count: int
    budget: int  # nodes left
    is_stopped: bool  # by another thread
    breadth: int  # the safest moves tried at each turn after the first
    first_moves: int  # the cells that are tried at the first, a bit each
    best_move: int
    depth: int  # in guesses
    part_count: int
    counts: Array[Counts] = array(Counts, MAX_CELLS + 2)  # at each depth
    parts: Array[Part] = array(Part, MAX_LAYOUTS)  # a stack; only the ancestors overlap
    sets: Sets
    table: Table
    layouts: Layouts


@kernel
def start_search(endgame: Endgame, logic: Logic, budget: int, breadth: int) -> None:
    """Work out the numbers of the layouts that were listed."""
    layouts, sets = endgame.layouts, endgame.sets
    for bit in range(layouts.cell_count):
        sets.around[bit] = _listed_near(layouts, logic, layouts.cells[bit])
    sets.top = 0
    for index in range(layouts.first, layouts.end):
        add_layout(sets, layouts.partials[index].mines)
    endgame.layout_count, endgame.budget, endgame.breadth = sets.top, budget, breadth
    endgame.depth, endgame.part_count, endgame.first_moves = 0, 0, _EVERY_CELL
    use_own_entries(endgame.table, sets.top)


@helper
def _listed_near(layouts: Layouts, logic: Logic, cell: int) -> int:
    near = 0
    for bit in range(layouts.cell_count):
        near |= is_near(logic.facts.grid, cell, layouts.cells[bit]) << bit
    return near


@kernel
def search(endgame: Endgame, logic: Logic) -> int:
    """The layouts won by perfect play, or GAVE_UP. Sets `best_move`, to a cell or NO_CELL."""
    endgame.best_move = NO_CELL
    if logic.facts.safe.length:
        endgame.depth = 1
        wins = _wins_after_safe_cells(endgame, logic, 0, endgame.layout_count, 0)
    else:
        live = uncertainty_of(endgame.sets, 0, endgame.layout_count).live
        moves = live & endgame.first_moves
        wins = _wins_by_guessing(endgame, 0, _drop_twins(endgame, live), 0, moves) if live else 1
    return wins if endgame.budget >= 0 else GAVE_UP


@kernel
def wins_after(endgame: Endgame, cell: int) -> int:
    """After `search`: the layouts won by opening a cell and then playing perfectly, or GAVE_UP."""
    sets, bit, count = endgame.sets, bit_of(endgame.layouts, cell), 0
    for index in range(endgame.layout_count):
        sets.stack[count] = index
        count += ~sets.entries[index].mines >> bit & 1
    endgame.depth = 1
    wins = wins_of(endgame, 0, count, 0)
    return wins if endgame.budget >= 0 else GAVE_UP


@helper
def _drop_twins(endgame: Endgame, live: int) -> int:
    """Of layouts that no live cell tells apart only one can be won, so only one is searched."""
    sets, kept = endgame.sets, 0
    for index in range(endgame.layout_count):
        layout = sets.entries[index]
        key = mix(0, layout.mines & live)
        for digit in range(DIGITS):
            key = mix(key, layout.digits.words[digit] & live)
        sets.stack[kept] = index
        kept += look_up(endgame.table, key) == UNKNOWN
        remember(endgame.table, key, 1)
    return kept


@kernel
def _wins_after_safe_cells(
    endgame: Endgame, logic: Logic, first: int, count: int, opened: int
) -> int:
    """The layouts won once the cells that are proved safe have all been opened."""
    if opened == logic.facts.safe.length or count == 1:
        return wins_of(endgame, first, count, 0)
    near = _listed_near(endgame.layouts, logic, logic.facts.safe.cells[opened])
    sets, wins, end = endgame.sets, 0, first + count
    while first < end:
        number, alike = count_bits(layout_at(sets, first).mines & near), first
        for place in range(first, end):
            is_alike = count_bits(layout_at(sets, place).mines & near) == number
            alike = keep_if(sets, place, alike, is_alike)
        wins += _wins_after_safe_cells(endgame, logic, first, alike - first, opened + 1)
        first = alike
    return wins


@kernel
def wins_of(endgame: Endgame, first: int, count: int, floor: int) -> int:
    """The layouts of a set that are won, if that is above `floor`; or else a bound no higher."""
    if count <= max(floor, 1):
        return count
    first_part = endgame.part_count
    bound = count - _losses(endgame, first, count, count - floor)
    parts = range(first_part, endgame.part_count)
    if bound > floor:
        bound -= _recall(endgame, first_part)
    for index in parts:
        part = endgame.parts[index]
        if bound > floor and not part.is_exact:
            others = bound - part.bound
            bound = others + _wins_of_part(endgame, part, max(floor - others, 0))
    endgame.part_count = first_part
    return bound


@inlined
def _losses(endgame: Endgame, first: int, count: int, enough: int) -> int:
    """Split a set into its parts. Returns the least that they lose, or stops at `enough`."""
    if count > 2:
        return _losses_of_many(endgame, first, count, enough)
    sets = endgame.sets
    return int(
        count == 2 and not are_told_apart(layout_at(sets, first), layout_at(sets, first + 1))
    )


@kernel
def _losses_of_many(endgame: Endgame, first: int, count: int, enough: int) -> int:
    sets = endgame.sets
    endgame.budget -= 1
    uncertain = uncertainty_of(sets, first, count)
    if uncertain.differing:
        some = split_by_digit(sets, first, count, uncertain)  # which see more mines, and lose more
        lost = _losses(endgame, first, some, enough)
        if lost >= enough:
            return lost
        return lost + _losses(endgame, first + some, count - some, enough - lost)
    if uncertain.live == 0:
        return count - 1
    if count == 3:  # a live cell tells two of them apart
        return 1
    counts, part = endgame.counts[endgame.depth], endgame.parts[endgame.part_count]
    count_mines(sets, first, count, counts)
    _, mined = safest_of(counts, uncertain.live)
    part.first, part.count, part.bound, part.is_exact = first, count, count - mined, False
    part.live, part.risky = uncertain.live, uncertain.risky
    part.varying = uncertain.risky & ~uncertain.certain
    endgame.part_count += count - mined > 2
    return mined


@helper
def _recall(endgame: Endgame, first_part: int) -> int:
    """Lower the bounds of the parts that were met before. Returns by how much, in all."""
    table, lowered = endgame.table, 0
    for index in range(first_part, endgame.part_count):
        part = endgame.parts[index]
        part.key = key_of(table, endgame.sets, part.first, part.count, part.risky, part.varying)
    for index in range(first_part, endgame.part_count):  # apart, so that the reads overlap
        part = endgame.parts[index]
        known = look_up(table, part.key)
        bound = part.bound if known == UNKNOWN else min(part.bound, abs(known))
        lowered, part.bound, part.is_exact = lowered + part.bound - bound, bound, known > 0
    return lowered


@helper
def _wins_of_part(endgame: Endgame, part: Part, floor: int) -> int:
    known = look_up(endgame.table, part.key)  # an earlier part may have been its mirror image
    if known != UNKNOWN and known >= -floor:
        return abs(known)
    wins = _wins_by_guessing(endgame, part.first, part.count, floor, part.live)
    if not _must_stop(endgame):
        remember(endgame.table, part.key, wins if wins > floor else -wins)
    return wins


@kernel
def _wins_by_guessing(endgame: Endgame, first: int, count: int, floor: int, live: int) -> int:
    """Try the live cells from the safest down, while one could still win more."""
    sets, depth, tried, best = endgame.sets, endgame.depth, 0, 0
    counts, child = endgame.counts[depth], sets.top
    count_mines(sets, first, count, counts)
    for _ in range(endgame.breadth if depth else ALL_MOVES):
        if tried == live:
            break
        cells, mined = safest_of(counts, live & ~tried)
        survivors, bit = count - mined, _first_to_try(endgame, cells, live)
        if survivors <= max(best, floor) or _must_stop(endgame):
            return max(best, survivors)
        # A move is no better than an earlier one that is free whenever it is.
        if tried & ~gather_survivors(sets, first, count, bit) == 0:
            endgame.depth, sets.top = depth + 1, child + survivors
            wins = wins_of(endgame, child, survivors, max(best, floor))
            endgame.depth, sets.top = depth, child
            if wins > best and depth == 0:
                endgame.best_move = endgame.layouts.cells[bit]
            best = max(best, wins)
        tried |= 1 << bit
    return best


@helper
def _first_to_try(endgame: Endgame, cells: int, live: int) -> int:
    """Of equally safe cells. The move to play is the first in reading order that is as good as any.

    Later, where all will be tried, one with few live neighbours is likeliest to be the best.
    """
    best, cells = split_lowest(cells)
    order, around = endgame.layouts.cells, endgame.sets.around
    while cells and (endgame.depth == 0 or endgame.breadth == ALL_MOVES):
        bit, cells = split_lowest(cells)
        if endgame.depth == 0:
            best = bit if order[bit] < order[best] else best
        elif count_bits(around[bit] & live) < count_bits(around[best] & live):
            best = bit
    return best


@helper
def _must_stop(endgame: Endgame) -> bool:
    return endgame.budget < 0 or endgame.is_stopped
