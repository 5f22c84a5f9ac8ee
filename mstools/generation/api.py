"""Boards for Python programs."""

import numpy as np

from mstools.engine.kernels import deal_boards
from mstools.engine.minefield import Minefield
from mstools.engine.placement import Deal
from mstools.model.board import Board
from mstools.records import scratch
from mstools.rules import Rules, checked_number, seed_or_random


def generate(rules: Rules, seed: int | None = None, game: int = 0) -> Board:
    """The board of one game of a seed: the same that `simulate` plays."""
    seed, game = seed_or_random(seed), checked_number("game", game)
    boards = np.empty((1, rules.rows, rules.cols), np.bool_)
    deal_boards(scratch(Minefield), Deal.of(rules), seed, game, boards)
    return Board(boards[0], None if rules.first_click == "any" else rules.start)
