"""The sentences of proofs."""

from collections.abc import Collection, Iterable

from mstools.rules import Cell
from mstools.solver.clues import Clue, Known, fewest_of, most_of

_LONGEST_LIST = 8


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], joint: str = "and", longest: int = _LONGEST_LIST) -> str:
    """As "a, b and c", with the end of a long list counted instead."""
    words = [str(item) for item in items]
    if len(words) > longest:
        words[longest - 1 :] = [f"{len(words) - longest + 1:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def verdict(cells: Collection[Cell], is_mine: bool) -> str:
    one, many = ("is a mine", "are mines") if is_mine else ("is safe", "are safe")
    return f"{listed(sorted(cells))} {one if len(cells) == 1 else many}"


def one_number(
    clue: Clue, premises: Collection[Cell], cells: Collection[Cell], is_mine: bool
) -> str:
    if is_mine:
        room = counted(clue.number, "hidden neighbour")
        aside = f" besides the safe {listed(sorted(premises))}" if premises else ""
        reason = f"has only {room}{aside}"
    elif premises:
        reason = f"has its {'mine' if clue.number == 1 else 'mines'} at {listed(sorted(premises))}"
    else:
        reason = "touches no mine"
    return _sentence(f"{clue} {reason}, so {verdict(cells, is_mine)}")


def two_numbers(
    heavy: Clue, light: Clue, premises: Known, cells: Collection[Cell], is_mine: bool
) -> str:
    heavy, light = heavy.given(premises), light.given(premises)
    shared, own = sorted(heavy.cells & light.cells), heavy.cells - light.cells
    mines = _mines_in(light.need, shared)
    known = sorted(cell for cell, mined in premises.items() if mined)
    filled = f"{light}, which already has {listed(known)}," if known else str(light)
    if is_mine:
        reason = f"{filled} allows only {mines}, and {heavy} needs {len(own)} more"
    elif own:
        reason = (
            f"{heavy} has room for only {counted(len(own), 'mine')} elsewhere, "
            f"so it puts {mines}. That fills {filled}"
        )
    else:
        reason = f"{heavy} puts {mines}, which fills {filled}"
    return _sentence(f"{reason.rstrip(',')}, so {verdict(cells, is_mine)}")


def chain(clues: list[Clue], cell: Cell, cells: Collection[Cell], is_mine: bool) -> str:
    reason = f"{listed(sorted(clues), longest=len(clues))} could not all be satisfied"
    return f"If {_were_not(cell, is_mine)}, {reason}. So {verdict(cells, is_mine)}."


def mine_total(
    clues: list[Clue], cell: Cell, cells: Collection[Cell], is_mine: bool, totals: int, left: int
) -> str:
    """`totals` are the numbers of mines that would fit if `cell` were the other way round."""
    if not clues:
        reason = f"there are only as many cells as the {counted(left, 'mine')} left"
        reason = reason if is_mine else "every mine is accounted for"
        return _sentence(f"{reason}, so {verdict(cells, is_mine)}")
    if fewest_of(totals) > left:
        outcome = f"it would take at least {fewest_of(totals):,} to satisfy"
    elif most_of(totals) < left:
        outcome = f"at most {most_of(totals):,} would fit, given"
    else:
        outcome = "no layout of exactly that many would satisfy"
    return (
        f"The total leaves {counted(left, 'mine')} to find. If {_were_not(cell, is_mine)}, "
        f"{outcome} {listed(sorted(clues), longest=len(clues))}. So {verdict(cells, is_mine)}."
    )


def everything(cells: Collection[Cell], is_mine: bool) -> str:
    return (
        f"In every layout that fits all the numbers and the total, {verdict(cells, is_mine)}. "
        "The position is too tangled to find a shorter reason."
    )


def _mines_in(count: int, cells: list[Cell]) -> str:
    if count == 1:
        return f"one mine in {listed(cells, 'or')}"
    return f"{count} mines among {listed(cells)}"


def _were_not(cell: Cell, is_mine: bool) -> str:
    return f"{cell} were {'safe' if is_mine else 'a mine'}"


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
