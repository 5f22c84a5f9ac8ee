"""Boards for Python programs."""

from mstools.generation.plain import deal_batch
from mstools.model.board import Board
from mstools.rules import Rules, checked_number, seed_or_random


def generate(rules: Rules, seed: int | None = None, game: int = 0) -> Board:
    """The board of one game of a seed: the same that `simulate` plays."""
    seed, game = seed_or_random(seed), checked_number("game", game)
    return next(deal_batch(rules, seed, range(game, game + 1)).boards())
