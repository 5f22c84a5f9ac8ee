"""Boards as they are dealt, in batches. Nothing here needs the solver."""

import numpy as np

from mstools.engine.kernels import deal_boards
from mstools.engine.minefield import Minefield
from mstools.engine.placement import Deal
from mstools.formats.batch import Batch
from mstools.records import scratch
from mstools.rules import Cell, Rules


def deal_batch(rules: Rules, seed: int, games: range) -> Batch:
    boards = np.empty((len(games), rules.rows, rules.cols), np.bool_)
    deal_boards(scratch(Minefield), Deal.of(rules), seed, games.start, boards)
    return Batch(boards, start_of(rules))


def start_of(rules: Rules) -> Cell | None:
    """The start that travels with a board: none under `any`, where it may hold a mine."""
    return None if rules.first_click == "any" else rules.start
