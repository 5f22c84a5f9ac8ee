"""The first click: the best one where a search reaches, and else the usual one."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import kernel
from mstools.compiled.records import scratch
from mstools.engine.view import View
from mstools.errors import InputError
from mstools.model.cells import mirror_images, neighbour_counts
from mstools.rules import HIDDEN, Cell, Rules
from mstools.solver.building import build_strategy
from mstools.solver.endgame.layouts import MAX_UNKNOWN
from mstools.solver.endgame.search import GAVE_UP
from mstools.solver.guessing import Solver, search_board, solver_with
from mstools.solver.logic.prove import MINE_TOTAL, prove_all
from mstools.solver.logic.recount import count_in_order
from mstools.solver.strategies import MAX_LAYOUTS, Settings

_ALWAYS_SEARCHED = 16  # cells
_NODES = 10_000_000  # for all the starts of a larger board: about a second
_SEARCHING = Settings(endgame_layouts=MAX_LAYOUTS)
_NO_LIMIT = 2**62


def usual_start(rows: int, cols: int, mines: int, first_click: str) -> Cell:
    rules = partial(Rules, rows, cols, mines, first_click)
    try:
        return rules().start
    except InputError:  # a zero in the corner leaves the most room for mines
        return rules((0, 0)).start


@lru_cache(maxsize=64)
def searched_starts(rows: int, cols: int, mines: int, first_click: str) -> dict[Cell, Fraction]:
    """What perfect play wins from each start that the rule allows; empty if out of reach.

    The search takes layouts as equally likely, which those of `xp` are not.
    """
    size = rows * cols
    if first_click == "xp" or size > MAX_UNKNOWN + 1 or math.comb(size - 1, mines) > MAX_LAYOUTS:
        return {}
    build_strategy(_SEARCHING)
    empty, chances = np.full((rows, cols), HIDDEN, np.int8), dict[Cell, Fraction]()
    nodes = _NO_LIMIT if size <= _ALWAYS_SEARCHED else _NODES
    for start in (cell for cell in product(range(rows), range(cols)) if cell not in chances):
        wins = layouts = 0
        for cells, count in _outcomes(empty, start, mines, first_click):
            settings = _SEARCHING._replace(endgame_nodes=nodes)
            won, nodes = _search(solver_with(None), scratch(View), cells, mines, settings)
            if won == GAVE_UP:
                return {}
            wins, layouts = wins + won, layouts + count
        if layouts:
            chance = Fraction(wins, math.comb(size, mines) if first_click == "any" else layouts)
            chances |= dict.fromkeys(mirror_images(start, empty), chance)
    return chances


def _outcomes(
    empty: npt.NDArray[np.int8], start: Cell, mines: int, first_click: str
) -> Iterator[tuple[npt.NDArray[np.int8], int]]:
    """The position after each number that a start can show, and how many layouts show it."""
    near = int(neighbour_counts(empty == HIDDEN)[start])
    for number in range(1 if first_click == "zero" else min(near, mines) + 1):
        if count := math.comb(near, number) * math.comb(empty.size - 1 - near, mines - number):
            cells = empty.copy()
            cells[start] = number
            yield cells, count


@kernel
def _search(
    solver: Solver, view: View, cells: npt.NDArray[np.int8], mines: int, settings: Settings
) -> tuple[int, int]:
    """The layouts of a position that perfect play wins, or GAVE_UP; and the nodes then left."""
    prove_all(solver.logic, view, cells, mines, MINE_TOTAL)
    count_in_order(solver.logic)
    wins = search_board(solver, settings)
    return wins, solver.endgame.budget
