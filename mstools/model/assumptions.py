"""The total and the edges of a position: what is seen or given, and what is only assumed."""

from collections.abc import Iterable
from typing import NamedTuple

from mstools.errors import InputError, Phrase
from mstools.model.cells import EDGES, GivenEdges, checked_edges
from mstools.model.position import TOTAL, GivenTotal, Position
from mstools.rules import FLAGGED, HIDDEN, MAX_CELLS, checked_number
from mstools.words import counted, listed

FOR_A_CROP = Phrase("analyze a part of a board with {cropped}")


class Given(NamedTuple):
    """What the user says of a position, in place of what its file says. None leaves that alone."""

    mines: GivenTotal = None
    mines_left: int | None = None  # on the game's counter
    density: float | None = None
    cropped: GivenEdges | None = None  # every cut edge, so the board ends at the others

    @property
    def settles_total(self) -> bool:
        return (self.mines, self.mines_left, self.density) != (None, None, None)


def settled(position: Position, given: Given, usual_total: int | None = None) -> Position:
    """The position with its edges and its total, from the best source of each.

    After what is given come the position's own total, its counter, and the `usual_total`.
    """
    if given.mines_left is not None and given.density is not None:
        raise InputError("give the mines left or a density, not both")
    if given.cropped is not None:
        assumed = [name for name in position.assumed if name == TOTAL]
        position = position.replace(cropped=checked_edges(given.cropped), assumed=assumed)
    mines, is_assumed = _total(position, given, usual_total)
    is_replaced = given.settles_total and not (position.cropped and mines is not None)
    return position.replace(
        mines=mines,
        assumed=(*assumed_edges(position), *[TOTAL] * is_assumed),
        density=given.density if is_replaced else position.density,  # no total applies to a crop
    )


def _total(position: Position, given: Given, usual: int | None) -> tuple[int | None, bool]:
    """The total if there is one, and whether it is only assumed."""
    if given.mines == "unknown" or given.density is not None:
        return None, False
    if given.mines is not None:
        return _checked_total(position, given.mines), False
    flags, unopened = (position.as_read == FLAGGED).sum(), (position.as_read >= HIDDEN).sum()
    if given.mines_left is not None:  # a counter goes below zero if there are too many flags
        most = MAX_CELLS if position.cropped else len(position.hidden) - flags
        left = checked_number("the mines left", given.mines_left, -flags, most)
        return flags + left, bool(position.doubtful)  # any of which may be a flag
    if position.density or (position.mines is not None and TOTAL not in position.assumed):
        return position.mines, False
    if position.counter is not None and -flags <= position.counter <= unopened - flags:
        return flags + position.counter, bool(position.doubtful or assumed_edges(position))
    if position.mines is not None:
        return position.mines, True
    return (usual, True) if usual is not None and flags <= usual else (None, False)


def _checked_total(position: Position, given: object) -> int:
    if isinstance(given, int) and given < 0:
        raise InputError(Phrase(f"{{mines}} must be at least 0, not {given:,}"))
    mines, size = checked_number("mines", given), position.cells.size
    if mines > size and not position.cropped:
        cause = Phrase(f"{{mines}} must be at most {size:,}, not {mines:,}")
        raise InputError(cause, hint=FOR_A_CROP)
    return mines


def assumed_edges(position: Position) -> tuple[str, ...]:
    return tuple(name for name in position.assumed if name in EDGES)


def without(position: Position, assumptions: Iterable[str]) -> Position:
    """The position if some of its assumptions may be false: no total, or more cut edges."""
    if not (dropped := set(assumptions)):
        return position
    return position.replace(
        mines=None, cropped=(*position.cropped, *dropped - {TOTAL}), counter=None
    )


def confirmed(position: Position) -> Position:
    """The position if all its assumptions hold."""
    return position.replace(assumed=(), counter=None)


def condition(position: Position, assumptions: Iterable[str]) -> str:
    """Some assumptions in words, as "the board ends on the right, and has 40 mines"."""
    names = tuple(assumptions)
    edges = [edge for edge in EDGES if edge in names]
    places = (f"{'on' if edge in ('left', 'right') else 'at'} the {edge}" for edge in edges)
    ends = "ends where it seems to" if len(edges) == len(EDGES) else f"ends {listed(places)}"
    has = f"has {counted(position.mines or 0, 'mine')}"
    return f"the board {', and '.join([ends] * bool(edges) + [has] * (TOTAL in names))}"
