"""A position: what a player sees."""

import numpy as np
import numpy.typing as npt

from mstools.engine.view import FLAGGED, HIDDEN
from mstools.errors import InputError
from mstools.model.cells import cells_where
from mstools.rules import Cell, checked_number, checked_size


class Position:
    """A read-only grid of `cells` (0 to 8, `HIDDEN` or `FLAGGED`) and the total of `mines`."""

    HIDDEN = HIDDEN
    FLAGGED = FLAGGED

    def __init__(self, cells: npt.ArrayLike, mines: int) -> None:
        try:
            given = np.asarray(cells)
            rows, cols = given.shape
        except ValueError:
            raise InputError("a position must be a grid of rows of equal length") from None
        self.rows, self.cols = checked_size(rows, cols)
        if given.dtype.kind not in "iu" or given.min() < 0 or given.max() > FLAGGED:
            raise InputError(f"a cell must be 0 to 8, {HIDDEN} (hidden) or {FLAGGED} (flagged)")
        self.cells = given.astype(np.int8, order="C")
        self.cells.flags.writeable = False
        self.mines = checked_number("mines", mines, most=rows * cols)

    @staticmethod
    def from_text(text: str, mines: int | None = None) -> "Position":
        """Read a position; `mines` gives or overrides the total. Raises `InputError`."""
        from mstools.formats.reading import parse_position

        return parse_position(text, mines)

    def to_text(self) -> str:
        from mstools.formats.codecs.text import position_to_text

        return position_to_text(self)

    @property
    def hidden(self) -> list[Cell]:
        """The unopened cells, flagged or not, in reading order."""
        return cells_where(self.cells >= HIDDEN)

    @property
    def flags(self) -> list[Cell]:
        return cells_where(self.cells == FLAGGED)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        return self.cols, self.mines, self.cells.tobytes()

    def __reduce__(self) -> tuple[object, ...]:
        return Position, (self.cells, self.mines)  # a copy is read-only too

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"Position.from_text({self.to_text()!r})"
