"""Perfect play, by search over the layouts that remain.

Of a set of layouts, best play wins the most that any live cell can: the sum, over the numbers
that it may show, of what is won among the layouts that show it. With no live cell nothing more
can be learnt, and exactly one layout is won.

A set has a bit for each layout, so splitting and counting take 64 layouts a step. Only its
words that are not zero are kept, so small sets stay cheap however many layouts there were.
"""

import numpy as np

from mstools.compiled.bits import count_bits, lowest_bit, split_lowest
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.engine.grid import DIRECTIONS, NO_CELL, is_near
from mstools.engine.random import mix
from mstools.solver.endgame.layouts import Layouts
from mstools.solver.logic.prove import Logic
from mstools.solver.strategies import MAX_LAYOUTS

GAVE_UP = -1
MAX_MOVES = 256  # the unknown cells, and safe ones that are not open yet
_MINED = DIRECTIONS + 1  # after the numbers 0 to 8
_ROOT, _NO_FLOOR = 1, 0
_WORD = 64
_MAX_WORDS = MAX_LAYOUTS // _WORD
_TRANSPOSITIONS = 1 << 20
_WORTH_REMEMBERING = 6  # layouts


class Word(Record):
    row: int  # of `Endgame.shows`, for the first move
    bits: int


class Level(Record):
    """The state of the search at one depth."""

    layouts: int
    word_count: int
    move_count: int
    moves: Array[int] = array(np.int64, MAX_MOVES)  # live ones, as mined * MAX_MOVES + move
    words: Array[Word] = array(Word, _MAX_WORDS)


class Transposition(Record):
    key: int
    wins: int  # negative for an upper bound


class Endgame(Record):
    budget: int  # nodes left
    breadth: int  # the safest moves tried at each turn after the first
    salt: int  # keeps the entries of earlier searches from matching
    place_mask: int
    best_move: int
    move_count: int
    cells: Array[int] = array(np.int64, MAX_MOVES)  # of the moves, in reading order
    around: Array[int] = array(np.int64, MAX_MOVES)
    own_bit: Array[int] = array(np.int64, MAX_MOVES)
    numbers: Array[int] = array(np.int64, MAX_MOVES)  # that each move can show, a bit each
    shows: Array[int] = array(np.int64, _MAX_WORDS * MAX_MOVES, _MINED + 1)
    number: Array[int] = array(np.int8, _MAX_WORDS * MAX_MOVES, _WORD)
    levels: Array[Level] = array(Level, MAX_MOVES + 2)
    transpositions: Array[Transposition] = array(Transposition, _TRANSPOSITIONS)
    layouts: Layouts


@kernel
def start_search(endgame: Endgame, logic: Logic, budget: int, breadth: int) -> None:
    """Tabulate what each listed cell, and each safe cell not yet opened, shows in each layout."""
    layouts, safe = endgame.layouts, logic.facts.safe
    endgame.move_count = 0
    for index in range(layouts.cell_count):
        _add_move(endgame, logic, layouts.cells[index])
    for index in range(safe.length):
        _add_move(endgame, logic, safe.cells[index])
    root, moves = endgame.levels[1], endgame.move_count
    root.layouts = layouts.end - layouts.first
    root.word_count = (root.layouts + _WORD - 1) // _WORD
    for index in range(root.word_count):
        first = layouts.first + index * _WORD
        count = min(_WORD, layouts.end - first)
        root.words[index].row = index * moves
        root.words[index].bits = -1 if count == _WORD else (1 << count) - 1
        for move in range(moves):
            _tabulate(endgame, move, index * moves + move, first, count)
    endgame.levels[0].move_count = moves
    for move in range(moves):
        endgame.levels[0].moves[move] = move
    endgame.budget, endgame.breadth = budget, breadth
    endgame.salt, endgame.place_mask = endgame.salt + 1, 255
    while endgame.place_mask < min(32 * root.layouts, _TRANSPOSITIONS - 1):
        endgame.place_mask = 2 * endgame.place_mask + 1


@helper
def _add_move(endgame: Endgame, logic: Logic, cell: int) -> None:
    """Insert it in reading order, so that ties do not depend on how the cells were found."""
    around = own_bit = 0
    for index in range(endgame.layouts.cell_count):
        other = endgame.layouts.cells[index]
        around |= is_near(logic.facts.grid, cell, other) << index
        own_bit |= (other == cell) << index
    if around == 0:
        return
    move = endgame.move_count
    while move and endgame.cells[move - 1] > cell:
        endgame.cells[move], endgame.around[move] = (
            endgame.cells[move - 1],
            endgame.around[move - 1],
        )
        endgame.own_bit[move] = endgame.own_bit[move - 1]
        move -= 1
    endgame.cells[move], endgame.around[move], endgame.own_bit[move] = cell, around, own_bit
    endgame.numbers[endgame.move_count] = 0
    endgame.move_count += 1


@helper
def _tabulate(endgame: Endgame, move: int, row: int, first: int, count: int) -> None:
    for number in range(_MINED + 1):
        endgame.shows[row, number] = 0
    around, own_bit, numbers = endgame.around[move], endgame.own_bit[move], 0
    for bit in range(count):
        mines = endgame.layouts.partials[first + bit].mines
        number = count_bits(mines & around)
        number = _MINED if mines & own_bit else number
        endgame.shows[row, number] |= 1 << bit
        endgame.number[row, bit] = number
        numbers |= 1 << number
    endgame.numbers[move] |= numbers & ~(1 << _MINED)


@helper
def search(endgame: Endgame) -> int:
    """The layouts won by perfect play, or GAVE_UP. Sets `best_move`, to a cell or NO_CELL."""
    endgame.best_move = NO_CELL
    wins = _wins(endgame, _ROOT, _NO_FLOOR)
    return wins if endgame.budget >= 0 else GAVE_UP


@helper
def wins_after(endgame: Endgame, cell: int) -> int:
    """After `search`: the layouts won by opening a cell and then playing perfectly, or GAVE_UP."""
    move = wins = 0
    while endgame.cells[move] != cell:
        move += 1
    for number in range(_MINED):
        if _split(endgame, endgame.levels[1], endgame.levels[2], move, number):
            wins += _wins(endgame, _ROOT + 1, _NO_FLOOR)
    return wins if endgame.budget >= 0 else GAVE_UP


@kernel
def _wins(endgame: Endgame, depth: int, floor: int) -> int:
    """The layouts won at a level, if that is above `floor`; or else a bound no higher than it."""
    level = endgame.levels[depth]
    key = place = 0
    if level.layouts >= _WORTH_REMEMBERING and depth > 1:
        key = _hash(level)
        place = key >> 20 & endgame.place_mask
        key ^= endgame.salt
        entry = endgame.transpositions[place]
        if entry.key == key and entry.wins >= -floor:
            return abs(entry.wins)
    endgame.budget -= 1
    choices = _list_moves(endgame, level, endgame.levels[depth - 1])
    best = 1 if choices == 0 else 0
    for choice in range(choices if depth == 1 else min(choices, endgame.breadth)):
        mined, move = divmod(level.moves[choice], MAX_MOVES)
        hope = level.layouts - mined
        if hope <= max(best, floor) or endgame.budget < 0:
            best = max(best, hope)
            break
        if _is_dominated(endgame, level, choice):
            continue
        numbers, child = endgame.numbers[move], endgame.levels[depth + 1]
        while numbers and hope > max(best, floor):
            number, numbers = split_lowest(numbers)
            layouts = _split(endgame, level, child, move, number)
            if layouts > 1:
                hope -= layouts
                hope += _wins(endgame, depth + 1, max(0, max(best, floor) - hope))
        if hope > best:
            best = hope
            if depth == 1:
                endgame.best_move = endgame.cells[move]
    if key:
        entry = endgame.transpositions[place]
        entry.key, entry.wins = key, best if best > floor else -best
    return best


@helper
def _hash(level: Level) -> int:
    key = 0
    for index in range(level.word_count):
        key = mix(mix(key, level.words[index].row), level.words[index].bits)
    return key


@helper
def _list_moves(endgame: Endgame, level: Level, parent: Level) -> int:
    """List the live moves, safest first, and return how many of them need trying.

    A live cell that is safe costs nothing, so it is the only one.
    """
    count = 0
    for index in range(parent.move_count):
        move = parent.moves[index] % MAX_MOVES
        mined = _mined_if_live(endgame, level, move)
        if mined < 0:
            continue
        entry, place = mined * MAX_MOVES + move, count
        while place and level.moves[place - 1] > entry:
            level.moves[place] = level.moves[place - 1]
            place -= 1
        level.moves[place] = entry
        count += 1
        if mined == 0:
            for unseen in range(index + 1, parent.move_count):
                level.moves[count] = parent.moves[unseen]
                count += 1
            level.move_count = count
            return 1
    level.move_count = count
    return count


@helper
def _mined_if_live(endgame: Endgame, level: Level, move: int) -> int:
    """In how many of the level's layouts the move is a mine, or -1 if it is not live."""
    mined, others, number = 0, 0, _MINED
    for index in range(level.word_count):
        row, bits = level.words[index].row + move, level.words[index].bits
        mined += count_bits(bits & endgame.shows[row, _MINED])
        free = bits & ~endgame.shows[row, _MINED]
        if number == _MINED and free:
            number = endgame.number[row, lowest_bit(free)]
        others |= free & ~endgame.shows[row, number]
    return mined if others else -1


@helper
def _is_dominated(endgame: Endgame, level: Level, choice: int) -> bool:
    """A move is no better than an earlier one that is safe whenever it is."""
    move = level.moves[choice] % MAX_MOVES
    for earlier in range(choice):
        rival, riskier = level.moves[earlier] % MAX_MOVES, 0
        for index in range(level.word_count):
            row, bits = level.words[index].row, level.words[index].bits
            riskier |= (
                bits & endgame.shows[row + rival, _MINED] & ~endgame.shows[row + move, _MINED]
            )
        if not riskier:
            return True
    return False


@helper
def _split(endgame: Endgame, level: Level, child: Level, move: int, number: int) -> int:
    """Make the child the layouts in which the move shows the number, and count them."""
    count = layouts = 0
    for index in range(level.word_count):
        row = level.words[index].row
        bits = level.words[index].bits & endgame.shows[row + move, number]
        child.words[count].row, child.words[count].bits = row, bits
        count += bits != 0
        layouts += count_bits(bits)
    child.word_count, child.layouts = count, layouts
    return layouts
