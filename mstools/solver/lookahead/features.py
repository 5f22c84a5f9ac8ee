"""What the network is told about the position, the click, and each outcome of the click.

Counts are squashed into 0 to 1, so that a board larger than any in training looks like the
largest. Changing anything here calls for new weights.
"""

import math

from mstools.compiled.bits import count_bits, split_lowest
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array
from mstools.compiled.simd import Lanes, each, load, store
from mstools.engine.grid import DIRECTIONS, cell_at, index_of
from mstools.solver.logic.facts import CLUE, MINE, OFF_BOARD, UNKNOWN, neighbours
from mstools.solver.logic.frontier import OUTSIDE, box_of, is_traced
from mstools.solver.logic.prove import Logic, outside_risk
from mstools.solver.lookahead.candidates import Candidate, Candidates
from mstools.solver.lookahead.enclosure import (
    LARGE_POCKET,
    Enclosure,
    exposure,
    pocket_size,
    sealed_doubt_change,
)
from mstools.solver.lookahead.fifty_fifties import fifty_fifties_near, threats_after
from mstools.solver.lookahead.network import Network
from mstools.solver.lookahead.outcomes import Outcome, outside_safety
from mstools.solver.lookahead.probe import Probe, part_of

FEATURES, POSITION_FEATURES = 65, 15
_FAR = 40.0  # cells


@helper
def _note(network: Network, value: float) -> None:
    _note_lanes(network, each(value))


@helper
def _note_lanes(network: Network, values: Lanes) -> None:
    store(network.features[network.noted], values)
    network.noted += 1


@helper
def _note_in_lane(network: Network, lane: int, value: float) -> None:
    network.features[network.noted].lane[lane] = value
    network.noted += 1


@helper
def _squashed(count: float, half: float) -> float:
    return count / (abs(count) + half)


@kernel
def describe_position(
    network: Network, logic: Logic, enclosure: Enclosure, candidates: Candidates
) -> None:
    facts, total, grid = logic.facts, logic.total, logic.facts.grid
    density, threat, corners = facts.mines_left / facts.unknown, 0.0, 0
    for index in range(candidates.threats.count):
        threat += candidates.threats.shapes[index].chance
    for row in (0, grid.rows - 1):
        for col in (0, grid.cols - 1):
            corner = index_of(grid, row, col)
            corners += facts.state[corner] == UNKNOWN and not is_traced(logic.frontier, corner)
    network.noted = 0
    _note(network, _squashed(total.log_layouts, 10.0))
    _note(network, _squashed(total.log_layouts, 80.0))
    _note(network, _squashed(float(total.outside), 10.0))
    _note(network, _squashed(float(total.outside), 100.0))
    _note(network, outside_risk(logic) if total.outside else density)
    _note(network, density)
    _note(network, _squashed(float(facts.mines_left), 20.0))
    _note(network, _squashed(float(logic.frontier.members.length), 20.0))
    _note(network, _squashed(float(total.span), 5.0))
    _note(network, candidates.top_safety)
    _note(network, _squashed(threat, 0.5))
    _note(network, corners / 4)
    _note(network, _squashed(float(logic.frontier.component_count), 3.0))
    _note(network, _squashed(enclosure.doubt, 4.0))
    _note(network, _squashed(enclosure.sealed_doubt, 2.0))


@kernel
def describe_click(
    network: Network,
    probe: Probe,
    logic: Logic,
    candidates: Candidates,
    candidate: Candidate,
    enclosure: Enclosure,
) -> None:
    facts, cell, top = logic.facts, candidate.cell, candidates.top_safety
    outside, unknown = part_of(probe, OUTSIDE).watched, neighbours(facts, cell, UNKNOWN)
    _note(network, candidate.safety - top)
    _note(network, candidate.hope - candidate.safety)
    _note(network, candidate.two_clicks - top)
    _note(network, outside / DIRECTIONS)
    _note(network, (count_bits(unknown) - outside) / DIRECTIONS)
    for state in (MINE, CLUE, OFF_BOARD):
        _note(network, count_bits(neighbours(facts, cell, state)) / DIRECTIONS)
    _note(network, pocket_size(enclosure, logic, cell) / LARGE_POCKET)
    _describe_place(network, logic, cell)
    _describe_component(network, logic, enclosure, cell)
    _describe_surroundings(network, logic, cell)
    _note_lanes(network, load(probe.chances) / each(candidate.safety))
    _note_lanes(network, fifty_fifties_near(probe, logic, cell))
    threats = threats_after(candidates.threats, probe, logic, cell)
    _note_lanes(network, threats / (threats + each(1.0)))
    _note_lanes(network, sealed_doubt_change(enclosure, probe, logic, cell) * each(0.25))


@helper
def _describe_place(network: Network, logic: Logic, cell: int) -> None:
    grid, members = logic.facts.grid, logic.frontier.members
    row, col = cell_at(grid, cell)
    to_edges = min(row, grid.rows - 1 - row), min(col, grid.cols - 1 - col)
    nearest = 0.0 if is_traced(logic.frontier, cell) else _FAR
    for index in range(members.length if nearest else 0):
        other_row, other_col = cell_at(grid, members.cells[index])
        nearest = min(nearest, math.sqrt((row - other_row) ** 2 + (col - other_col) ** 2))
    _note(network, _squashed(float(min(to_edges)), 2.0))
    _note(network, _squashed(float(max(to_edges)), 3.0))
    _note(network, _squashed(nearest, 10.0))


@helper
def _describe_component(network: Network, logic: Logic, enclosure: Enclosure, cell: int) -> None:
    frontier, box = logic.frontier, box_of(logic.frontier, cell)
    alike = boxes = span = exposed = 0
    sealed_doubt = 0.0
    if box != OUTSIDE:
        component = frontier.components[frontier.boxes[box].component]
        alike, boxes = frontier.boxes[box].cells, component.end_box - component.first_box
        span = component.most - component.fewest
        exposed, sealed_doubt = exposure(enclosure, logic, component)
    _note(network, _squashed(float(alike), 1.0))
    _note(network, _squashed(float(boxes), 6.0))
    _note(network, _squashed(float(span), 2.0))
    _note(network, _squashed(float(exposed), 4.0))
    _note(network, _squashed(sealed_doubt, 1.0))


@helper
def _describe_surroundings(network: Network, logic: Logic, cell: int) -> None:
    facts, frontier, box = logic.facts, logic.frontier, box_of(logic.frontier, cell)
    own = -1 if box == OUTSIDE else frontier.boxes[box].component
    around, foreign, room, on_edge = neighbours(facts, cell, UNKNOWN), 0, 0, 0
    cells = count_bits(around)
    while around:
        direction, around = split_lowest(around)
        neighbour = cell + facts.grid.steps[direction]
        box = box_of(frontier, neighbour)
        foreign += box != OUTSIDE and frontier.boxes[box].component != own
        room += count_bits(neighbours(facts, neighbour, UNKNOWN))
        on_edge += neighbours(facts, neighbour, OFF_BOARD) != 0
    _note(network, _squashed(float(foreign), 1.0))
    _note(network, room / max(cells, 1) / DIRECTIONS)
    _note(network, on_edge / DIRECTIONS)


@helper
def describe_outcomes(
    network: Network,
    probe: Probe,
    logic: Logic,
    candidate: Candidate,
    outcomes: Array[Outcome],
    count: int,
    doubt: float,
) -> None:
    progress = stall = 0.0
    for index in range(count):
        chance = probe.chances.lane[outcomes[index].count] / candidate.safety
        progress += chance * (outcomes[index].safe_cells > 0)
        stall += chance * outcomes[index].stall
    _note(network, progress)
    _note(network, stall)
    shared = network.noted
    for index in range(count):
        network.noted = shared
        _describe_outcome(network, probe, logic, candidate, outcomes[index], doubt)


@helper
def _describe_outcome(
    network: Network,
    probe: Probe,
    logic: Logic,
    candidate: Candidate,
    outcome: Outcome,
    doubt_before: float,
) -> None:
    lane, outside = outcome.count, part_of(probe, OUTSIDE)
    far_safety = outside_safety(probe, logic, lane)
    for value in (
        _squashed(logic.total.log_layouts + math.log(probe.chances.lane[lane]), 10.0),
        lane / DIRECTIONS,
        outcome.safest,
        outcome.second,
        outcome.third,
        outcome.safest - candidate.safety,
        outcome.promise,
        _squashed(far_safety - 1 + outside_risk(logic), 0.02) if far_safety > 0.0 else 0.0,
        outside.watched_risk.lane[lane] if outside.watched else 0.0,
        outside.watched_risk.lane[lane] * outside.watched / 4 if outside.watched else 0.0,
        1.0 * (outcome.safe_cells >= 1),
        1.0 * (outcome.safe_cells >= 2),
        1.0 * (outcome.safe_cells >= 3),
        _squashed(float(outcome.safe_cells), 4.0),
        _squashed(float(outcome.inner_cells), 2.0),
        _squashed(float(outcome.told_of), 8.0),
        _squashed(outcome.freed, 2.0),
        _squashed(outcome.sharpness, 1.0),
        outcome.stall,
        outcome.safest_now - candidate.safety if outcome.safe_cells else 0.0,
        _squashed(float(outcome.dead_safe_cells), 2.0),
        _squashed(float(outcome.mines), 3.0),
        _squashed(outcome.doubt - doubt_before, 1.5),
        min(outcome.safest - outcome.second, 0.25),
    ):
        _note_in_lane(network, lane, value)
