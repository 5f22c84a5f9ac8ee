"""The certain cells of a position that are still to be explained, and the clues as they stand."""

from collections.abc import Collection, Iterable

from mstools.analysis.proofs.clues import Clue, cells_of, clues_by_cell, clues_of
from mstools.analysis.risks import Risks
from mstools.model.cells import cells_where
from mstools.model.position import Position
from mstools.rules import Cell


class Goals:
    """The compiled solver has named the certain cells: each is a goal until it is explained."""

    def __init__(self, position: Position, risks: Risks) -> None:
        certain = (position.cells >= Position.HIDDEN) & ((risks.grid == 0) | (risks.grid == 1))
        self.left = {cell: bool(risks.grid[cell]) for cell in cells_where(certain)}
        self.left |= risks.beyond
        self.known: dict[Cell, bool] = {}
        self.unknown, self.mines_left = len(position.hidden), position.mines or 0
        self.has_total = position.mines is not None
        self.as_shown = {clue.cell: clue for clue in clues_of(position)}
        self.clues = dict(self.as_shown)  # given what is known
        self.touching = dict(clues_by_cell(self.clues.values()))  # for each unknown cell

    def settle(self, cells: Collection[Cell]) -> list[Clue]:
        """Make some goals known. Returns the clues that change."""
        numbers = sorted({clue.cell for cell in cells for clue in self.touching.pop(cell, ())})
        for cell in cells:
            self.known[cell] = self.left.pop(cell)
            self.unknown -= 1
            self.mines_left -= self.known[cell]
        changed = [self.clues[number].given(self.known) for number in numbers]
        self.clues |= {clue.cell: clue for clue in changed}
        for cell in cells_of(changed):
            self.touching[cell] = [self.clues[clue.cell] for clue in self.touching[cell]]
        return changed

    def live_clues(self) -> list[Clue]:
        return [clue for clue in self.clues.values() if clue.cells]

    def known_as(self, is_mine: bool, cells: Iterable[Cell]) -> dict[Cell, bool]:
        return {cell: is_mine for cell in cells if self.known.get(cell) == is_mine}
