"""The easy deductions, from one number or two. They are only a shortcut for counting."""

from mstools.compiled.bits import count_bits, split_lowest
from mstools.compiled.jit import helper
from mstools.solver.logic.facts import (
    AWAITS_COUNT,
    AWAITS_PAIRS,
    CLEAR,
    CLUE,
    COUNT_IS_STALE,
    RESTING,
    UNKNOWN,
    Facts,
    mines_around,
    neighbours,
    pop,
    push,
    settle,
)
from mstools.solver.logic.window import BIT_STEPS, CENTRE, cell_of_bit, spread


@helper
def deduce_from_singles(facts: Facts) -> bool:
    """Settle the cells of every clue that needs none of them, or all. Says whether any were."""
    unknown_before = facts.unknown
    while facts.changed.length:
        clue = pop(facts.changed)
        around = neighbours(facts, clue, UNKNOWN)
        need = facts.number[clue] - mines_around(facts, clue)
        if 0 < need < count_bits(around):
            facts.need[clue], facts.around[clue] = need, around
            if not facts.waiting[clue] & AWAITS_PAIRS:
                push(facts.unpaired, clue)
            facts.waiting[clue] |= RESTING | AWAITS_PAIRS
            continue
        facts.state[clue] = CLEAR
        if need < 0 or need > count_bits(around):
            facts.broken = clue
        while around:
            direction, around = split_lowest(around)
            settle(facts, clue + facts.grid.steps[direction], need > 0)
    return facts.unknown < unknown_before


@helper
def deduce_from_pairs(facts: Facts) -> bool:
    """Settle what the first pair of overlapping clues with something to prove proves."""
    while facts.unpaired.length:
        clue = facts.unpaired.cells[facts.unpaired.length - 1]
        if facts.state[clue] == CLUE:
            if _deduce_with_partners(facts, clue):
                return True
            if not facts.waiting[clue] & AWAITS_COUNT:
                push(facts.uncounted, clue)
            facts.waiting[clue] = RESTING | AWAITS_COUNT | COUNT_IS_STALE
        facts.unpaired.length -= 1
    return False


@helper
def _deduce_with_partners(facts: Facts, clue: int) -> bool:
    """If one clue needs as many mines more than another as it has cells of its own, those
    cells are mines and the other's own cells are safe. Two clues can prove nothing else."""
    cells = spread(facts.around[clue], CENTRE)
    partners = _clues_sharing_a_cell(facts, clue)
    while partners:
        bit, partners = split_lowest(partners)
        partner = cell_of_bit(clue, facts.grid.stride, bit)
        partner_cells = spread(facts.around[partner], bit)
        ours, theirs = cells & ~partner_cells, partner_cells & ~cells
        surplus = facts.need[clue] - facts.need[partner]
        ours_are_mines = surplus == count_bits(ours)
        if (ours_are_mines | (-surplus == count_bits(theirs))) & (cells != partner_cells):
            mines, proved = (ours if ours_are_mines else theirs), ours | theirs
            while proved:
                bit, proved = split_lowest(proved)
                settle(facts, cell_of_bit(clue, facts.grid.stride, bit), mines >> bit & 1 == 1)
            return True
    return False


@helper
def _clues_sharing_a_cell(facts: Facts, clue: int) -> int:
    """The other clues that touch one of a clue's unknown cells, as a window on the clue."""
    found, around = 0, facts.around[clue]
    while around:
        direction, around = split_lowest(around)
        clues = neighbours(facts, clue + facts.grid.steps[direction], CLUE)
        found |= spread(clues, CENTRE + BIT_STEPS[direction])
    return found & ~(1 << CENTRE)
