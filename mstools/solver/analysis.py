"""What follows from a position."""

from functools import cached_property

import numpy as np
import numpy.typing as npt

from mstools.errors import InputError, unknown_name
from mstools.model.position import Position, cells_where
from mstools.rules import FIRST_CLICKS, Cell
from mstools.solver.advice import Advice, advise
from mstools.solver.strategies import DEFAULT_STRATEGY, Strategy
from mstools.solver.survey import risks_of


class Analysis:
    """Probabilities take all fitting layouts as equally likely, and ignore flags.

    The search for a move runs only when one is asked for.
    """

    def __init__(self, position: Position, strategy: Strategy, first_click: str) -> None:
        self.position, self._strategy, self._first_click = position, strategy, first_click
        self._risks = risks_of(position)

    @property
    def probabilities(self) -> npt.NDArray[np.float64]:
        """Each cell's chance of a mine: 0 for an opened cell."""
        return self._risks.grid

    @property
    def exact(self) -> bool:
        """False where the probabilities are estimates. `safe` and `mines` are always proved."""
        return self._risks.exact

    @cached_property
    def safe(self) -> list[Cell]:
        return cells_where((self.probabilities == 0) & (self.position.cells >= Position.HIDDEN))

    @cached_property
    def mines(self) -> list[Cell]:
        return cells_where(self.probabilities == 1)

    @property
    def best_move(self) -> Cell | None:
        """The strategy's click, or None if only mines are left."""
        return self._advice.moves[0].cell if self._advice.moves else None

    @property
    def win_probability(self) -> float | None:
        """The chance to win by perfect play, where it is exactly known."""
        return self._advice.win_probability

    @cached_property
    def _advice(self) -> Advice:
        return advise(self.position, self._strategy, self._first_click)

    def to_dict(self) -> dict[str, object]:
        """The fields as plain data, ready for JSON."""
        names = ("safe", "mines", "best_move", "win_probability", "exact")
        fields = {name: getattr(self, name) for name in names}
        return {"probabilities": self.probabilities.tolist(), **fields}


def analyze(
    position: Position, strategy: str = DEFAULT_STRATEGY, first_click: str = "safe"
) -> Analysis:
    """Analyse a position. `first_click` matters only while nothing is open.

    Raises `ImpossiblePositionError` if no layout of mines fits.
    """
    if not isinstance(position, Position):
        raise InputError(f"analyze takes a Position, not {type(position).__name__}")
    if first_click not in FIRST_CLICKS:
        raise unknown_name("first-click rule", first_click, FIRST_CLICKS)
    return Analysis(position, Strategy.parse(strategy), first_click)
