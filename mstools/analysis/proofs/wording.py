"""The sentences of proofs."""

from collections.abc import Collection

from mstools.analysis.proofs.arguments import Demands, are_apart, argument, mines_in, need_of
from mstools.analysis.proofs.clues import Clue, Known, named
from mstools.rules import Cell
from mstools.words import counted, listed, sentence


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
    mines = mines_in(light.need, shared)
    known = sorted(cell for cell, mined in premises.items() if mined)
    filled = f"{light}, with {_its_mines(known)}," if known else str(light)
    if is_mine:
        reason = f"{filled} allows only {mines}, and {heavy} needs {len(own)} more"
        reason += ", which takes all its other cells" if len(own) > 1 else ""
    elif own:
        reason = (
            f"{heavy} has room for only {counted(len(own), 'mine')} elsewhere, "
            f"so it puts {mines}. That fills {filled}"
        )
    else:
        reason = f"{heavy} puts {mines}, which fills {filled}"
    return sentence(f"{reason.rstrip(',')}, so {_conclusion(cells, is_mine)}")


def by_contradiction(demands: Demands, cell: Cell, cells: Collection[Cell], is_mine: bool) -> str:
    """Suppose the opposite of one of some like cells, and follow it until something breaks."""
    clues, total = demands
    conclusion = _conclusion(cells, is_mine)
    if total and not clues:
        reason = f"there are only as many cells as the {counted(total.mines, 'mine')} left"
        return sentence(f"{reason if is_mine else 'every mine is accounted for'}, so {conclusion}")
    opening = f"The total leaves {counted(total.mines, 'mine')} to find" if total else ""
    if total and not is_mine and are_apart(clues) and need_of(clues) == total.mines:
        needs = "still needs" if len(clues) == 1 else "share no cell, and between them still need"
        reason = f"{named(clues)} {needs} {total.mines}"
        return f"{opening}, and {reason}. No other cell can have one, so {conclusion}."
    story = argument(demands.given({cell: not is_mine}))
    supposition = f"If {cell} were {'safe' if is_mine else 'a mine'}"
    return f"{opening and f'{opening}. '}{supposition}, {story}. So {conclusion}."


def everything(cells: Collection[Cell], is_mine: bool, has_total: bool) -> str:
    facts = "all the numbers and the total" if has_total else "all the numbers"
    return (
        f"In every layout that fits {facts}, {_conclusion(cells, is_mine)}. "
        "The position is too tangled to find a shorter reason."
    )


def _its_mines(cells: Collection[Cell]) -> str:
    return f"its {'mine' if len(cells) == 1 else 'mines'} at {listed(sorted(cells))}"
