"""Boards for Python programs."""

from mstools.errors import InputError
from mstools.generation.filters import Filters
from mstools.generation.search import Search
from mstools.model.board import Board
from mstools.rules import Rules, checked_number, seed_or_random


def generate(
    rules: Rules,
    seed: int | None = None,
    game: int = 0,
    *,
    no_guess: bool = False,
    use_total: bool = True,
    min_3bv: int | None = None,
    max_3bv: int | None = None,
    grade: str | None = None,
    min_grade: str | None = None,
    max_grade: str | None = None,
    method: str | None = None,
    effort: int | None = None,
) -> Board:
    """One game of a seed: the board that `gen` writes and, if unfiltered, `simulate` plays.

    With `no_guess`, logic alone clears it from the rules' start, using the total of mines unless
    `use_total` is false. A grade implies `no_guess`, and is the hardest reasoning needed:
    "one-number", "two-numbers", "chain" or "mine-total". `method` is "rejection" or "repair";
    by default the first, where it is fast.

    Raises `MstoolsError` if `effort` layouts were tried in vain; by default, a few seconds' worth.
    """
    if not isinstance(rules, Rules):
        raise InputError(f"expected Rules, such as Rules.preset('expert'), not {rules!r}")
    filters = Filters(
        no_guess=no_guess,
        use_total=use_total,
        min_3bv=min_3bv,
        max_3bv=max_3bv,
        grade=grade,
        min_grade=min_grade,
        max_grade=max_grade,
        method=method,
        effort=effort,
    )
    game = checked_number("game", game)
    found = Search(rules, filters, seed_or_random(seed)).find(range(game, game + 1))
    if found.failure:
        raise found.failure
    return next(found.batch.boards())
