"""The second network's inputs: of an outcome, and of the best click after it.

Changing what a feature means calls for a new name, and new weights.
"""

import math

import numpy as np

from mstools.compiled.jit import helper
from mstools.compiled.records import Array, Record, array
from mstools.engine.grid import NO_CELL
from mstools.solver.features import (
    CLICK_START,
    FEATURES,
    MEANS_START,
    NEXT_START,
    NODE_FEATURES,
    Feature,
    NodeFeature,
)
from mstools.solver.lookahead.candidates import Candidate
from mstools.solver.lookahead.scoring import Lookahead

_MOST_TD_ERROR = 0.5


class NextClick(Record):
    """The best click after an outcome. Its own outcomes are the node's children."""

    first_child: int
    child_count: int  # 0 if there is no such click
    safety: float
    two_clicks: float
    score: float
    lead: float
    forced: float  # the chance of the 50/50s that are there before it


class Node(Record):
    """An outcome of a click, in a tree of them."""

    rival: int
    parent: int
    depth: int
    cell: int
    number: int
    key: int  # a hash of the numbers assumed so far, in any order
    is_followed: bool
    chance: float  # of coming here from the real position
    two_clicks: float
    value: float
    forced: float  # the chance of the 50/50s that were there before the click
    next_click: NextClick
    features: Array[float] = array(np.float32, NODE_FEATURES)


@helper
def describe_node(node: Node, ahead: Lookahead, lane: int) -> None:
    """Note one outcome of the click that was kept. Nothing is known of the next yet."""
    click, chance = ahead.kept, ahead.kept.chances.lane[lane]
    node.two_clicks = click.two_click_terms.lane[lane] / chance
    node.value, node.forced = click.score_terms.lane[lane] / chance, _forced_chance(ahead)
    for index in range(FEATURES):
        node.features[index] = click.features[index].lane[lane]
    for index in range(NEXT_START, NODE_FEATURES):
        node.features[index] = 0.0
    _note(node, NodeFeature.FIRST_OUTPUT, 1.0 * click.output.lane[lane])
    _note(node, NodeFeature.FIRST_TWO_CLICKS, node.two_clicks)
    _note(node, NodeFeature.IS_FIRST_CLICK, 1.0 * (node.depth == 0))
    _note(node, NodeFeature.DEPTH, node.depth / (node.depth + 2))
    _note(node, NodeFeature.ROOT_OF_CHANCE, math.sqrt(node.chance))


@helper
def describe_win(node: Node) -> None:
    """Note that the outcome leaves one layout, and so wins."""
    _note(node, NodeFeature.SURPRISE, _td_error(node, 1.0))


@helper
def note_next_click(node: Node, ahead: Lookahead, chosen: Candidate) -> None:
    """Note the click that was kept."""
    click = node.next_click
    click.safety, click.two_clicks, click.score = chosen.safety, chosen.two_clicks, chosen.score
    click.lead, click.forced = _lead(ahead, chosen), _forced_chance(ahead)


@helper
def describe_next_click(node: Node, nodes: Array[Node]) -> None:
    click, followed, stall_risk = node.next_click, 0.0, 0.0
    for index in range(click.first_child, click.first_child + click.child_count):
        child = nodes[index]
        share = child.chance / (node.chance * click.safety)
        followed += share * child.is_followed
        stall_risk += share * (1 - child.features[Feature.SAFEST.value])
        for place in range(FEATURES):
            node.features[MEANS_START + place] += share * child.features[place]
    for place in range(CLICK_START):
        node.features[MEANS_START + place] -= node.features[place]
    is_free, td_error = 1.0 * (click.safety == 1.0), _td_error(node, click.score)
    gain, forced = click.two_clicks - node.two_clicks, click.forced - node.forced
    _note(node, NodeFeature.SURPRISE, td_error)
    _note(node, NodeFeature.SURPRISE_IF_FREE, td_error * is_free)
    _note(node, NodeFeature.SURPRISE_IF_FOLLOWED, td_error * followed)
    _note(node, NodeFeature.GAIN, gain)
    _note(node, NodeFeature.GAIN_IF_FREE, gain * is_free)
    _note(node, NodeFeature.IS_FREE, is_free)
    _note(node, NodeFeature.IS_GUESS, 1 - is_free)
    _note(node, NodeFeature.FOLLOWED, followed)
    _note(node, NodeFeature.STALL_RISK, stall_risk)
    _note(node, NodeFeature.FORCED_CHANGE, min(max(forced, -1.0), 1.0))
    _note(node, NodeFeature.LEAD, click.lead)


@helper
def _note(node: Node, feature: NodeFeature, value: float) -> None:
    node.features[feature.value] = value


@helper
def _td_error(node: Node, score: float) -> float:
    return min(max(math.log(score / node.value), -_MOST_TD_ERROR), _MOST_TD_ERROR)


@helper
def _forced_chance(ahead: Lookahead) -> float:
    threats, chance = ahead.candidates.threats, 0.0
    for index in range(threats.count):
        chance += threats.shapes[index].chance * (threats.shapes[index].guard == NO_CELL)
    return chance


@helper
def _lead(ahead: Lookahead, click: Candidate) -> float:
    """The share of its score by which a click leads the next best, up to a tenth."""
    second = 0.9 * click.score
    for index in range(ahead.candidates.count):
        if ahead.candidates.entries[index].cell != click.cell:
            second = max(second, ahead.candidates.entries[index].score)
    return 1 - second / click.score
