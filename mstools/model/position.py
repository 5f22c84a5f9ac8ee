"""A position: what a player sees."""

from typing import Any

import numpy as np
import numpy.typing as npt

from mstools.errors import InputError
from mstools.model.cells import cells_where
from mstools.rules import FLAGGED, HIDDEN, Cell, checked_number, checked_size

_CODES = f"a cell must be 0 to 8, {HIDDEN} (hidden) or {FLAGGED} (flagged)"


class Position:
    """A read-only grid of `cells` (0 to 8, `HIDDEN` or `FLAGGED`) and the total of `mines`."""

    HIDDEN = HIDDEN
    FLAGGED = FLAGGED

    def __init__(self, cells: npt.ArrayLike, mines: int) -> None:
        try:
            given = np.asarray(cells)
        except ValueError:
            raise InputError("a position must be a grid of rows of equal length") from None
        if given.ndim != 2:
            raise InputError(f"a position must be a grid of rows, not of the shape {given.shape}")
        self.rows, self.cols = checked_size(*given.shape)
        self.cells = checked_codes(given)
        self.cells.flags.writeable = False
        self.mines = checked_number("mines", mines, most=given.size)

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


def checked_codes(given: npt.NDArray[Any]) -> npt.NDArray[np.int8]:
    """A copy of the cells of one position or of many, as kernels take them."""
    if given.dtype.kind not in "iu":
        advice = "convert them with .astype(int)" if given.dtype.kind == "f" else _CODES
        raise InputError(f"cells must be whole numbers, not of the type {given.dtype}: {advice}")
    if given.size and (given.min() < 0 or given.max() > FLAGGED):
        place = tuple(np.argwhere((given < 0) | (given > FLAGGED))[0].tolist())
        raise InputError(f"{_CODES}, but the one at {place} is {given[place]}")
    return given.astype(np.int8, order="C")
