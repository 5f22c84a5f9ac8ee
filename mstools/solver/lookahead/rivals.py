"""The *rivals*: the few best guesses of a position, between which a search or the tree decides."""

import math

from mstools.compiled.jit import helper
from mstools.compiled.records import Array, Record, array
from mstools.engine.grid import NO_CELL
from mstools.solver.lookahead.candidates import Candidate, Candidates, beats, candidate_at
from mstools.solver.lookahead.probe import ROUNDING
from mstools.solver.strategies import MAX_RIVALS

_UNLIKE = 0.01  # a difference in safety and two-click score


class Rival(Record):
    cell: int
    safety: float
    two_clicks: float
    first_score: float
    score: float
    variance: float  # of the score's next correction, up to a constant factor
    is_dropped: bool


class Rivals(Record):
    count: int
    entries: Array[Rival] = array(Rival, MAX_RIVALS)


@helper
def choose_rivals(rivals: Rivals, candidates: Candidates, most: int, gap: float) -> None:
    """Take the best candidates in order, but only one of each score: others are mirror images."""
    rivals.count, floor, ceiling = 0, 0.0, math.inf
    while rivals.count < most:
        cell, score = NO_CELL, floor
        for index in range(candidates.count):
            candidate = candidates.entries[index]
            if candidate.score < ceiling and beats(candidate, cell, score):
                cell, score = candidate.cell, candidate.score
        if cell == NO_CELL:
            return
        add_rival(rivals, candidate_at(candidates, cell), score)
        floor, ceiling = rivals.entries[0].score * (1 - gap), score * (1 - ROUNDING)


@helper
def add_rival(rivals: Rivals, candidate: Candidate, score: float) -> None:
    rival = rivals.entries[rivals.count]
    rival.cell, rival.safety = candidate.cell, candidate.safety
    rival.two_clicks, rival.is_dropped = candidate.two_clicks, False
    rival.first_score = rival.score = score
    rivals.count += 1


@helper
def leader(rivals: Rivals) -> Rival:
    best = rivals.entries[0]
    for index in range(1, rivals.count):
        rival = rivals.entries[index]
        if not rival.is_dropped and (best.is_dropped or rival.score > best.score + ROUNDING):
            best = rival
    return best


@helper
def drop_behind(rivals: Rivals, gap: float) -> int:
    """Drop the rivals that are unlikely to overtake the leader. Returns how many are left.

    One may trail by the gap, times the spread of the corrections that the two have coming.
    """
    best, left = leader(rivals), 0
    for index in range(rivals.count):
        rival = rivals.entries[index]
        spread = math.sqrt(rival.variance + best.variance) * _independence(rival, best)
        rival.is_dropped |= best.score - rival.score > gap * spread
        left += not rival.is_dropped
    return left


@helper
def _independence(one: Rival, other: Rival) -> float:
    """From 0.3 to 1: guesses that look alike, such as two corners, are corrected alike."""
    difference = abs(one.safety - other.safety) + abs(one.two_clicks - other.two_clicks)
    return (difference + 0.3 * _UNLIKE) / (difference + _UNLIKE)


@helper
def deepened(rivals: Rivals, score: float) -> float:
    """A candidate's score as the tree corrected it, or unchanged if it was no rival."""
    for index in range(rivals.count):
        if abs(rivals.entries[index].first_score - score) <= score * ROUNDING:
            return rivals.entries[index].score
    return score
