"""The score of a guess: what each number that it may show is worth, by its chance.

An outcome is first valued as David Hill's solver does, by the safety of the next click. That
takes two safe cells for a win, whatever they open or seal off, so a network then scales the
value to a chance of winning the whole game.
"""

import math

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.compiled.simd import LANES, Stored
from mstools.engine.grid import NO_CELL
from mstools.solver.logic.prove import Logic
from mstools.solver.lookahead.candidates import (
    PASSED_OVER,
    UNTRIED,
    Candidate,
    Candidates,
    best_live_safety,
    list_free_guesses,
    list_guesses,
    list_safe_cells,
)
from mstools.solver.lookahead.enclosure import Enclosure, map_enclosure
from mstools.solver.lookahead.features import (
    POSITION_FEATURES,
    describe_click,
    describe_outcomes,
    describe_position,
)
from mstools.solver.lookahead.fifty_fifties import find_threats
from mstools.solver.lookahead.network import Network, evaluate
from mstools.solver.lookahead.outcomes import Outcome, read_outcome, try_click
from mstools.solver.lookahead.probe import Probe, weigh_risks
from mstools.solver.safest import TOLERANCE
from mstools.solver.strategies import Settings

_RARE = 0.002  # an outcome with less of the click's safety is taken to be like the others
_PROGRESS = 0.001  # without the network, ties go to the click likelier to free a cell


class Lookahead(Record):
    probe: Probe
    weights: Stored  # of the outcomes of the last click scored: they sum to its two-click score
    network: Network
    scored: int  # the cell that the weights, the network and the outcomes are of, or NO_CELL
    outcome_count: int
    outcomes: Array[Outcome] = array(Outcome, LANES)
    candidates: Candidates
    enclosure: Enclosure


@kernel
def prepare_scoring(ahead: Lookahead, logic: Logic, settings: Settings) -> None:
    """Work out what all the candidates of a position share."""
    find_threats(ahead.candidates.threats, ahead.probe, logic, settings.chains)
    ahead.candidates.top_safety = best_live_safety(ahead.probe, logic)
    map_enclosure(ahead.enclosure, logic)
    describe_position(ahead.network, logic, ahead.enclosure, ahead.candidates)
    ahead.scored = NO_CELL


@kernel
def forced_fifty_fifty(ahead: Lookahead, logic: Logic, settings: Settings) -> int:
    """The best live cell of the first 50/50 that cannot be avoided, or NO_CELL."""
    candidates, best = ahead.candidates, NO_CELL
    for index in range(candidates.threats.count):
        if best == NO_CELL:
            shape = candidates.threats.shapes[index]
            list_free_guesses(candidates, ahead.probe, logic, settings, shape)
            best = _best_candidate(ahead, logic, settings)
    return best


@kernel
def best_guess(ahead: Lookahead, logic: Logic, settings: Settings) -> int:
    """The candidate with the highest score, or NO_CELL if every one is dead."""
    list_guesses(ahead.candidates, ahead.probe, logic, settings)
    return _best_candidate(ahead, logic, settings)


@helper
def best_safe_cell(ahead: Lookahead, logic: Logic, settings: Settings) -> int:
    """The best live cell without risk in a supposed position, or NO_CELL if there is none."""
    list_safe_cells(ahead.candidates, logic)
    return _best_candidate(ahead, logic, settings)


@helper
def _best_candidate(ahead: Lookahead, logic: Logic, settings: Settings) -> int:
    """Try candidates from the most hopeful down, while they may come within reach of the best."""
    candidates, best, best_score, bar = ahead.candidates, NO_CELL, 0.0, 0.0
    while True:
        hopeful, hope = -1, bar
        for index in range(candidates.count):
            candidate = candidates.entries[index]
            if candidate.score == UNTRIED and candidate.hope > hope + TOLERANCE:
                hopeful, hope = index, candidate.hope
        if hopeful < 0:
            return best
        candidate = candidates.entries[hopeful]
        score_candidate(ahead, logic, settings, candidate, bar)
        bar = max(bar, settings.reach * candidate.two_clicks)
        if candidate.score > best_score * (1 + TOLERANCE):
            best, best_score = candidate.cell, candidate.score


@kernel
def score_candidate(
    ahead: Lookahead, logic: Logic, settings: Settings, candidate: Candidate, bar: float
) -> None:
    """Score a cell, or pass it over if it is dead or its two-click score is under the bar."""
    probe, network = ahead.probe, ahead.network
    candidate.two_clicks = candidate.score = PASSED_OVER
    ahead.scored = NO_CELL
    if not try_click(probe, logic, candidate.cell) and settings.dead_cells:
        return
    weigh_risks(probe, logic)
    _weigh_outcomes(ahead, logic, settings, candidate)
    if candidate.two_clicks <= bar:
        return
    if settings.learned:
        network.noted = POSITION_FEATURES
        describe_click(network, probe, logic, ahead.candidates, candidate, ahead.enclosure)
        outcomes, doubt = ahead.outcomes, ahead.enclosure.doubt
        describe_outcomes(network, probe, logic, candidate, outcomes, ahead.outcome_count, doubt)
        evaluate(network)
    for index in range(ahead.outcome_count):
        outcome = ahead.outcomes[index]
        scale = 1 + _PROGRESS * (outcome.safe_cells > 0)
        if settings.learned:
            scale = math.exp(network.output.lane[outcome.count])
        candidate.score += ahead.weights.lane[outcome.count] * scale
    ahead.scored = candidate.cell


@helper
def outcome_value(ahead: Lookahead, count: int) -> float:
    """The network's chance of winning after an outcome of the click that was scored last."""
    worth = ahead.weights.lane[count] * math.exp(ahead.network.output.lane[count])
    return worth / ahead.probe.chances.lane[count]


@helper
def _weigh_outcomes(
    ahead: Lookahead, logic: Logic, settings: Settings, candidate: Candidate
) -> None:
    chances, covered = ahead.probe.chances.lane, 0.0
    ahead.outcome_count = 0
    for count in range(LANES):
        if chances[count] > _RARE * candidate.safety:
            outcome = ahead.outcomes[ahead.outcome_count]
            outcome.clicked, outcome.count = candidate.cell, count
            read_outcome(outcome, ahead.probe, logic, settings.dead_cells)
            ahead.outcome_count += 1
            covered += chances[count]
    for index in range(ahead.outcome_count):
        outcome = ahead.outcomes[index]
        next_click = outcome.safest + settings.blend * (outcome.second - outcome.safest)
        weight = chances[outcome.count] / covered * candidate.hope * next_click
        ahead.weights.lane[outcome.count] = weight
        candidate.two_clicks += weight
