"""The count of the layouts that a search has tried, and of why they were turned down."""

from mstools.compiled.jit import helper
from mstools.compiled.records import Record
from mstools.rules import MAX_INT64


class Tries(Record):
    """The layouts tried for one board."""

    effort: int  # the tries allowed
    count: int
    stalled: int
    too_easy: int
    wrong_3bv: int
    lowest_3bv: int
    highest_3bv: int


@helper
def clear_tries(tries: Tries) -> None:
    tries.count = tries.stalled = tries.too_easy = tries.wrong_3bv = 0
    tries.lowest_3bv, tries.highest_3bv = MAX_INT64, 0


@helper
def may_try(tries: Tries) -> bool:
    """Spend a try, if one is left."""
    tries.count += 1
    return tries.count <= tries.effort
