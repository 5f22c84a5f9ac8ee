"""The sentences of proofs."""

from collections.abc import Collection, Iterable
from itertools import combinations

from mstools.analysis.proofs.clues import Clue, Known, cells_of, fewest_of, most_of
from mstools.rules import Cell
from mstools.words import counted, listed, sentence

_MOST_WEIGHED = 8  # numbers that are tried in every split into two groups


def named(clues: Collection[Clue]) -> str:
    return listed(sorted(clues), longest=len(clues))


def _conclusion(cells: Collection[Cell], is_mine: bool) -> str:
    one, many = ("is a mine", "are mines") if is_mine else ("is safe", "are safe")
    return f"{listed(sorted(cells))} {one if len(cells) == 1 else many}"


def one_number(clue: Clue, premises: Collection[Cell], is_mine: bool) -> str:
    if is_mine:
        room = counted(clue.number, "hidden neighbour")
        aside = f" besides the safe {listed(sorted(premises))}" if premises else ""
        reason = f"has only {room}{aside}"
    elif premises:
        reason = f"has {_its_mines(premises)}"
    else:
        reason = "touches no mine"
    return sentence(f"{clue} {reason}, so {_conclusion(clue.cells, is_mine)}")


def two_numbers(
    heavy: Clue, light: Clue, premises: Known, cells: Collection[Cell], is_mine: bool
) -> str:
    heavy, light = heavy.given(premises), light.given(premises)
    shared, own = sorted(heavy.cells & light.cells), heavy.cells - light.cells
    mines = _mines_in(light.need, shared)
    known = sorted(cell for cell, mined in premises.items() if mined)
    filled = f"{light}, with {_its_mines(known)}," if known else str(light)
    if is_mine:
        reason = f"{filled} allows only {mines}, and {heavy} needs {len(own)} more"
    elif own:
        reason = (
            f"{heavy} has room for only {counted(len(own), 'mine')} elsewhere, "
            f"so it puts {mines}. That fills {filled}"
        )
    else:
        reason = f"{heavy} puts {mines}, which fills {filled}"
    return sentence(f"{reason.rstrip(',')}, so {_conclusion(cells, is_mine)}")


def chain(clues: list[Clue], cell: Cell, cells: Collection[Cell], is_mine: bool) -> str:
    """Suppose the opposite, and follow it from number to number until one breaks."""
    supposed, steps = {cell: not is_mine}, []
    clues = [clue.given(supposed) for clue in clues]
    while all(0 <= clue.need <= len(clue.cells) for clue in clues):
        decided = next((clue for clue in clues if clue.need in (0, len(clue.cells))), None)
        if decided is None:
            break
        clues.remove(decided)
        telling = decided.cells & cells_of(clues)
        outcome = "safe" if decided.need == 0 else "a mine" if len(telling) == 1 else "mines"
        steps.append(f"{decided} would make {listed(sorted(telling))} {outcome}")
        clues = [clue.given(dict.fromkeys(telling, decided.need > 0)) for clue in clues]
    story = "; then ".join([*steps, _breakdown(clues)])
    return f"If {_were_not(cell, is_mine)}, {story}. So {_conclusion(cells, is_mine)}."


def _breakdown(clues: list[Clue]) -> str:
    """Why clues that clash do: at best, some need more mines than the others leave room for."""
    if len(clues) == 1:
        return f"{clues[0]} would have too {'many' if clues[0].need < 0 else 'few'} mines"
    for size in range(1, len(clues) if len(clues) <= _MOST_WEIGHED else 0):
        for heavy in combinations(clues, size):
            light = [clue for clue in clues if clue not in heavy]
            need, allowed = _need_of(heavy), _need_of(light)
            own = cells_of(heavy) - cells_of(light)
            if _are_apart(heavy) and need > allowed + len(own):
                elsewhere = f", and only {len(own)} more would fit elsewhere" if own else ""
                return (
                    f"{named(heavy)} would still need {counted(need, 'mine')}, but "
                    f"{named(light)} would allow only {allowed} in the cells they share{elsewhere}"
                )
    return f"{named(clues)} could not all be satisfied"


def mine_total(
    clues: list[Clue], cell: Cell, cells: Collection[Cell], is_mine: bool, totals: int, left: int
) -> str:
    """`totals` are the numbers of mines that would fit if `cell` were the other way round."""
    if not clues:
        reason = f"there are only as many cells as the {counted(left, 'mine')} left"
        reason = reason if is_mine else "every mine is accounted for"
        return sentence(f"{reason}, so {_conclusion(cells, is_mine)}")
    if not is_mine and _are_apart(clues) and _need_of(clues) == left:
        needs = "needs" if len(clues) == 1 else "share no cell, and between them need"
        return (
            f"The total leaves {counted(left, 'mine')} to find, and {named(clues)} {needs} "
            f"{left}. So {_conclusion(cells, is_mine)}."
        )
    if fewest_of(totals) > left:
        outcome = f"it would take at least {fewest_of(totals):,} to satisfy"
    elif most_of(totals) < left:
        outcome = f"at most {most_of(totals):,} would fit, given"
    else:
        outcome = "no layout of exactly that many would satisfy"
    return (
        f"The total leaves {counted(left, 'mine')} to find. If {_were_not(cell, is_mine)}, "
        f"{outcome} {named(clues)}. So {_conclusion(cells, is_mine)}."
    )


def everything(cells: Collection[Cell], is_mine: bool, has_total: bool) -> str:
    facts = "all the numbers and the total" if has_total else "all the numbers"
    return (
        f"In every layout that fits {facts}, {_conclusion(cells, is_mine)}. "
        "The position is too tangled to find a shorter reason."
    )


def _need_of(clues: Iterable[Clue]) -> int:
    return sum(clue.need for clue in clues)


def _are_apart(clues: Collection[Clue]) -> bool:
    return len(cells_of(clues)) == sum(len(clue.cells) for clue in clues)


def _its_mines(cells: Collection[Cell]) -> str:
    return f"its {'mine' if len(cells) == 1 else 'mines'} at {listed(sorted(cells))}"


def _mines_in(count: int, cells: list[Cell]) -> str:
    if count == 1:
        return f"one mine in {listed(cells, 'or')}"
    return f"{count} mines among {listed(cells)}"


def _were_not(cell: Cell, is_mine: bool) -> str:
    return f"{cell} were {'safe' if is_mine else 'a mine'}"
