"""Many boards of one size, as one array."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from mstools.model.board import Board, checked_board
from mstools.rules import Cell


class Batch(NamedTuple):
    """Boards that share a size and a start: writing them costs no `Board` each."""

    mined: npt.NDArray[np.bool_]  # games x rows x cols
    start: Cell | None

    @staticmethod
    def of(boards: "Board | Batch") -> "Batch":
        if isinstance(boards, Batch):
            return boards
        return Batch(checked_board(boards).mined[None], boards.start)

    def boards(self) -> Iterator[Board]:
        return (Board(mined, self.start) for mined in self.mined)
