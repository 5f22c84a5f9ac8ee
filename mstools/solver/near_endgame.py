"""The near-endgame: too many layouts for perfect play, but few enough for a narrow search.

Only the look-ahead's best few guesses are tried first, and only the safest few cells after that.
"""

from mstools.compiled.jit import helper, kernel
from mstools.engine.grid import NO_CELL
from mstools.solver.endgame.layouts import Layouts, bit_of, list_board
from mstools.solver.endgame.search import GAVE_UP, Endgame, search, start_search
from mstools.solver.logic.prove import Logic
from mstools.solver.lookahead.candidates import Candidates
from mstools.solver.lookahead.rivals import Rivals, choose_rivals
from mstools.solver.stages import NEAR_ENDGAME
from mstools.solver.strategies import Settings

# More than the tree's `rivals` and `gap`, since a poor move is soon refuted.
_MOST_RIVALS, _GAP = 8, 0.1
_FEW_CELLS = 24  # all are tried: that costs little, and so tight a game misleads the look-ahead


@kernel
def search_near_endgame(
    endgame: Endgame,
    rivals: Rivals,
    candidates: Candidates,
    logic: Logic,
    settings: Settings,
    best: int,
) -> int:
    """Reconsider the best of the candidates just scored. If it is NO_CELL, search every move."""
    rivals.count = 0
    if best != NO_CELL and logic.facts.unknown > _FEW_CELLS:
        choose_rivals(rivals, candidates, _MOST_RIVALS, _GAP)
    if rivals.count == 1:
        return best
    stage, logic.stage = logic.stage, NEAR_ENDGAME
    if list_board(endgame.layouts, logic):
        start_search(endgame, logic, settings.endgame_nodes, max(settings.breadth, 1))
        if rivals.count:
            endgame.first_moves = _bits_of(rivals, endgame.layouts)
        if search(endgame, logic) != GAVE_UP and endgame.best_move != NO_CELL:
            return endgame.best_move
    logic.stage = stage
    return best


@helper
def _bits_of(rivals: Rivals, layouts: Layouts) -> int:
    bits = 0
    for index in range(rivals.count):
        bits |= 1 << bit_of(layouts, rivals.entries[index].cell)
    return bits
