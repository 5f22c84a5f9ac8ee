"""The score of a guess: the expected value of the number that it shows.

An outcome is first valued as David Hill's solver does, by the safety of the next click, which
gives the *two-click score*. That counts any two safe clicks as a win, whatever they open or seal
off, so a network then scales each value to a chance of winning the whole game.
"""

import math

from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.compiled.simd import Stored, above, each, exponential, load, only, store, sum_of
from mstools.engine.grid import NO_CELL
from mstools.solver.features import CLICK_START, FEATURES, OUTCOME_START
from mstools.solver.logic.prove import Logic
from mstools.solver.lookahead.candidates import (
    PASSED_OVER,
    UNTRIED,
    Candidate,
    Candidates,
    beats,
    best_live_safety,
    list_free_guesses,
    list_guesses,
    list_safe_cells,
)
from mstools.solver.lookahead.enclosure import Enclosure, map_enclosure
from mstools.solver.lookahead.features import describe_click, describe_outcomes, describe_position
from mstools.solver.lookahead.fifty_fifties import find_threats
from mstools.solver.lookahead.network import Network, Sums, evaluate, sum_shared
from mstools.solver.lookahead.outcomes import Outcomes, read_outcomes, try_click
from mstools.solver.lookahead.passes import weigh_risks
from mstools.solver.lookahead.probe import ROUNDING, Probe, start_probing
from mstools.solver.strategies import Settings

_RARE = 0.002  # an outcome with less of the click's safety is taken to be like the others
_PROGRESS = 0.001  # without the network, ties go to the click likelier to free a cell


class KeptClick(Record):
    """What the tree needs of a click that was scored, so that it need not be probed again."""

    cell: int
    weighed: int
    chances: Stored
    two_click_terms: Stored
    score_terms: Stored
    output: Stored
    safe_cells: Stored
    features: Array[Stored] = array(Stored, FEATURES)


class Lookahead(Record):
    probe: Probe
    one_layout: float  # the chance of any single layout
    scored: int  # the cell that the terms, the network and the outcomes are of, or NO_CELL
    # Each outcome's chance times its value. They sum to the two-click score.
    two_click_terms: Stored
    score_terms: Stored  # the same with the network: they sum to the score
    kept: KeptClick  # the best so far
    network: Network
    position_sums: Sums
    click_sums: Sums
    outcomes: Outcomes
    candidates: Candidates
    enclosure: Enclosure


@kernel
def prepare_scoring(ahead: Lookahead, logic: Logic, settings: Settings) -> None:
    """Work out what all the candidates of a position share."""
    start_probing(ahead.probe, logic)
    find_threats(ahead.candidates.threats, ahead.probe, logic, settings.chains)
    ahead.candidates.top_safety = best_live_safety(ahead.probe, logic)
    map_enclosure(ahead.enclosure, logic)
    describe_position(ahead.network, logic, ahead.enclosure, ahead.candidates)
    sum_shared(ahead.network, ahead.position_sums, ahead.network.first.biases, 0, CLICK_START)
    ahead.scored = ahead.kept.cell = NO_CELL
    ahead.one_layout = math.exp(-logic.total.log_layouts)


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
    """The best live cell without risk in a hypothetical position, or NO_CELL if there is none."""
    list_safe_cells(ahead.candidates, logic, settings)
    return _best_candidate(ahead, logic, settings)


@kernel
def _best_candidate(ahead: Lookahead, logic: Logic, settings: Settings) -> int:
    """Try candidates in order of priority, while one may still score close to the best."""
    candidates, best, best_score, threshold = ahead.candidates, NO_CELL, 0.0, 0.0
    while True:
        following, priority = -1, threshold or -math.inf
        for index in range(candidates.count):
            candidate = candidates.entries[index]
            if candidate.score == UNTRIED and candidate.priority > priority + ROUNDING:
                following, priority = index, candidate.priority
        if following < 0:
            return best
        candidate = candidates.entries[following]
        score_candidate(ahead, logic, settings, candidate, threshold)
        threshold = max(threshold, settings.reach * candidate.two_clicks)
        if beats(candidate, best, best_score):
            best, best_score = candidate.cell, candidate.score
            keep_click(ahead)


@kernel
def score_candidate(
    ahead: Lookahead, logic: Logic, settings: Settings, candidate: Candidate, threshold: float
) -> None:
    """Score a cell, unless it is dead or its two-click score is under the threshold."""
    probe, network = ahead.probe, ahead.network
    candidate.two_clicks = candidate.score = PASSED_OVER
    ahead.scored = NO_CELL
    if not try_click(probe, logic, candidate.cell) and settings.dead_cells:
        return
    weigh_risks(probe, logic)
    _weigh_outcomes(ahead, logic, settings, candidate)
    if candidate.two_clicks <= threshold:
        return
    outcomes, enclosure = ahead.outcomes, ahead.enclosure
    scales = each(1) + only(above(load(outcomes.safe_cells), each(0)), each(_PROGRESS))
    if settings.learned:
        describe_click(network, probe, logic, ahead.candidates, candidate, enclosure)
        sum_shared(network, ahead.click_sums, ahead.position_sums, CLICK_START, OUTCOME_START)
        describe_outcomes(
            network, probe, logic, ahead.candidates.threats, candidate, enclosure, outcomes
        )
        evaluate(network, ahead.click_sums, OUTCOME_START)
        scales = exponential(load(network.output))
    store(ahead.score_terms, only(outcomes.weighed, load(ahead.two_click_terms) * scales))
    candidate.score, ahead.scored = sum_of(ahead.score_terms), candidate.cell


@helper
def keep_click(ahead: Lookahead) -> None:
    """Keep the click that was scored last."""
    kept, outcomes = ahead.kept, ahead.outcomes
    kept.cell, kept.weighed = ahead.scored, outcomes.weighed
    store(kept.chances, load(ahead.probe.chances))
    store(kept.two_click_terms, load(ahead.two_click_terms))
    store(kept.score_terms, load(ahead.score_terms))
    store(kept.output, load(ahead.network.output))
    store(kept.safe_cells, load(outcomes.safe_cells))
    for index in range(FEATURES):
        store(kept.features[index], load(ahead.network.features[index]))


@helper
def outcome_value(ahead: Lookahead, count: int) -> float:
    """The network's chance of winning after an outcome of the click that was scored last."""
    return ahead.score_terms.lane[count] / ahead.probe.chances.lane[count]


@helper
def _weigh_outcomes(
    ahead: Lookahead, logic: Logic, settings: Settings, candidate: Candidate
) -> None:
    outcomes, chances = ahead.outcomes, load(ahead.probe.chances)
    outcomes.weighed = above(chances, each(_RARE * candidate.safety))
    read_outcomes(outcomes, ahead.probe, logic, ahead.one_layout, settings.dead_cells)
    store(ahead.two_click_terms, only(outcomes.weighed, chances))
    safest, scale = (
        load(outcomes.safest),
        candidate.bound / max(sum_of(ahead.two_click_terms), ROUNDING),
    )
    next_click = safest + each(settings.blend) * (load(outcomes.second) - safest)
    store(ahead.two_click_terms, load(ahead.two_click_terms) * each(scale) * next_click)
    candidate.two_clicks = sum_of(ahead.two_click_terms)
