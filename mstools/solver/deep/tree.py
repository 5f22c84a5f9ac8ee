"""More clicks of look-ahead, for guesses whose scores are close.

Each likely outcome of a rival is assumed, and the best click there is scored as any guess is;
then the likely outcomes of that click, and so on. A deeper score cannot simply replace the
value above it, since the first network ranks the clicks of one position well but compares
positions badly. So a second network reads each step and says how much it should count.
"""

import math

import numpy as np

from mstools.compiled.bits import split_lowest
from mstools.compiled.jit import helper, kernel
from mstools.compiled.records import Array, Record, array
from mstools.compiled.simd import LANES
from mstools.engine.grid import NO_CELL
from mstools.engine.random import mix
from mstools.solver.deep.features import (
    NextClick,
    Node,
    describe_next_click,
    describe_node,
    describe_win,
    note_next_click,
)
from mstools.solver.features import NODE_FEATURES, Feature
from mstools.solver.logic.facts import Facts, add_number, copy_facts, mines_around
from mstools.solver.logic.prove import Logic
from mstools.solver.logic.recount import count_hypothetical, recount
from mstools.solver.lookahead.candidates import Candidate, candidate_at
from mstools.solver.lookahead.network import Network, evaluate
from mstools.solver.lookahead.paths import can_probe
from mstools.solver.lookahead.rivals import Rivals, choose_rivals, drop_behind, leader
from mstools.solver.lookahead.scoring import (
    Lookahead,
    best_guess,
    best_safe_cell,
    forced_fifty_fifty,
    keep_click,
    prepare_scoring,
    score_candidate,
)
from mstools.solver.strategies import MAX_RIVALS, Settings

_NO_PARENT = -1
# The tree changes scores less while much of the board is left, and costs more. So the gap that a
# rival may trail by narrows, by up to this share, and by half of that at this log of the layouts.
_MOST_NARROWING, _MIDGAME = 0.8, 80.0
_WIDEST_SPREAD = 0.8  # of two rivals' corrections, as a share of their score; it is seldom more
_RISK_LEFT_OVER = 0.16  # a node's mean correction, over the summed risks of its two safest clicks
_WIDENING = 1.3  # of the gap at each level, since fewer levels remain to be searched
# An outcome is followed if it is this likely. Each safe cell after the first makes it count for
# less, since there is then little left to find out. The limits are about 1% for the first click
# and 4% later; the odd last digits keep round chances off them, where rounding would decide.
_LIKELY_FIRST, _LIKELY_LATER, _PER_SAFE_CELL = 0.0121, 0.0401, 0.7
_MOST_DEPTH = 6
MAX_NODES = MAX_RIVALS * LANES * (1 + _MOST_DEPTH * math.ceil(1 / _LIKELY_LATER))
_MOST_WORK = 1_500_000  # nodes times the size of the position: well under a second
_ONE_LAYOUT = 0.1  # a logarithm of the layouts below this means just one
# The second network was trained with these settings, so a strategy cannot change them.
_NEXT_CLICK = Settings(reach=0.99, margin=0.94, outside_margin=0.97, blur=0.04)
_SAFE_CLICK = Settings(reach=1.0, blur=0.002)


class Tree(Record):
    ahead: Lookahead  # of the hypothetical positions
    network: Network
    rivals: Rivals
    node_count: int
    nodes: Array[Node] = array(Node, MAX_NODES)
    batch: Array[int] = array(np.int64, LANES)
    root: Facts


@kernel
def look_deeper(tree: Tree, ahead: Lookahead, logic: Logic, settings: Settings, best: int) -> int:
    """Reconsider the best of the candidates just scored. Leaves the position counted anew."""
    log_layouts = logic.total.log_layouts
    gap = settings.gap * (1 - _MOST_NARROWING * log_layouts / (log_layouts + _MIDGAME))
    choose_rivals(tree.rivals, ahead.candidates, settings.rivals, gap * _WIDEST_SPREAD)
    if tree.rivals.count < 2:
        return best
    start_tree(tree, ahead, logic, settings)
    expand_tree(tree, logic, gap)
    return leader(tree.rivals).cell


@helper
def start_tree(tree: Tree, ahead: Lookahead, logic: Logic, settings: Settings) -> None:
    """Start from the outcomes of the rivals' cells, which are candidates."""
    tree.node_count = 0
    for rival in range(tree.rivals.count):
        candidate = candidate_at(ahead.candidates, tree.rivals.entries[rival].cell)
        _add_outcomes(tree, ahead, logic, settings, candidate, rival, _NO_PARENT)


@helper
def expand_tree(tree: Tree, logic: Logic, gap: float) -> None:
    """Correct the rivals' scores a click at a time, dropping those that fall behind."""
    copy_facts(tree.root, logic.facts)
    size = logic.graph.edge_count + logic.total.weight_count + logic.facts.grid.extent // 8
    first = 0
    while first < tree.node_count <= _MOST_WORK // size and _narrow_field(tree, first, gap) > 1:
        end = tree.node_count
        _follow_level(tree, logic, first, end)
        first, gap = end, gap * _WIDENING
    copy_facts(logic.facts, tree.root)
    recount(logic)


@helper
def _narrow_field(tree: Tree, first_of_level: int, gap: float) -> int:
    """Drop the rivals that a level is unlikely to put ahead. Returns how many are left.

    Their scores gain the level's expected corrections, which `_correct_scores` takes back.
    """
    rivals = tree.rivals
    for index in range(rivals.count):
        rivals.entries[index].variance = 0.0
    for index in range(first_of_level, tree.node_count):
        node = tree.nodes[index]
        rival, stake = rivals.entries[node.rival], node.is_followed * node.chance * node.value
        rival.score += stake * _expected_correction(node)
        rival.variance += stake**2
    return drop_behind(rivals, gap)


@helper
def _expected_correction(node: Node) -> float:
    """The second network expects a tree to go on, and leaves part of a risk to the next step."""
    safest, second = node.features[Feature.SAFEST.value], node.features[Feature.SECOND_SAFEST.value]
    return -_RISK_LEFT_OVER * (2 - safest - second) if node.depth else 0.0


@kernel
def _add_outcomes(
    tree: Tree,
    ahead: Lookahead,
    logic: Logic,
    settings: Settings,
    click: Candidate,
    rival: int,
    parent: int,
) -> None:
    if ahead.kept.cell != click.cell:
        score_candidate(ahead, logic, settings, click, 0.0)
        keep_click(ahead)
    chance, depth, key = 1.0, 0, 0
    if parent != _NO_PARENT:
        above = tree.nodes[parent]
        chance, depth, key = above.chance, above.depth + 1, above.key
    known_mines = mines_around(logic.facts, click.cell)
    weighed = ahead.kept.weighed
    while weighed:
        count, weighed = split_lowest(weighed)
        node, safe_cells = tree.nodes[tree.node_count], int(ahead.kept.safe_cells.lane[count])
        tree.node_count += 1
        node.rival, node.parent, node.depth = rival, parent, depth
        node.cell, node.number = click.cell, known_mines + count
        node.key, node.next_click.child_count = key + mix(mix(0, node.cell), node.number), 0
        node.chance = chance * ahead.kept.chances.lane[count]
        interest = node.chance * _PER_SAFE_CELL ** max(safe_cells - 1, 0)
        node.is_followed = interest > (_LIKELY_LATER if depth else _LIKELY_FIRST)
        node.is_followed &= depth < _MOST_DEPTH
        describe_node(node, ahead, count)


@helper
def is_evaluated(node: Node) -> bool:
    """Whether the second network corrects its value."""
    return node.is_followed or node.depth == 0


@helper
def _follow_level(tree: Tree, logic: Logic, first: int, end: int) -> None:
    waiting = 0
    for index in range(first, end):
        node = tree.nodes[index]
        if is_evaluated(node) and not tree.rivals.entries[node.rival].is_dropped:
            if node.is_followed:
                _follow(tree, logic, first, index)
            tree.batch[waiting] = index
            waiting += 1
        if waiting == LANES or (waiting and index == end - 1):
            _correct_scores(tree, waiting)
            waiting = 0


@helper
def _follow(tree: Tree, logic: Logic, first_of_level: int, index: int) -> None:
    """Add the outcomes of the best click after a node. "A then B" copies those of "B then A"."""
    node, first_child, twin = tree.nodes[index], tree.node_count, first_of_level
    while twin < index and not _is_expanded_twin(tree.nodes[twin], node):
        twin += 1
    if twin < index:
        _copy_children(tree, tree.nodes[twin].next_click, index)
    else:
        _expand(tree, logic, index)
    node.next_click.first_child = first_child
    node.next_click.child_count = tree.node_count - first_child
    if node.next_click.child_count:
        describe_next_click(node, tree.nodes)


@helper
def _is_expanded_twin(other: Node, node: Node) -> bool:
    return other.key == node.key and other.next_click.child_count > 0


@helper
def _copy_children(tree: Tree, click: NextClick, parent: int) -> None:
    tree.nodes[parent].next_click = click
    for index in range(click.first_child, click.first_child + click.child_count):
        tree.nodes[tree.node_count] = tree.nodes[index]
        child = tree.nodes[tree.node_count]
        child.rival, child.parent = tree.nodes[parent].rival, parent
        tree.node_count += 1


@kernel
def _expand(tree: Tree, logic: Logic, index: int) -> None:
    """Assume an outcome, and add those of the best click there."""
    ahead, node, step = tree.ahead, tree.nodes[index], index
    copy_facts(logic.facts, tree.root)
    while step != _NO_PARENT:
        add_number(logic.facts, tree.nodes[step].cell, tree.nodes[step].number)
        step = tree.nodes[step].parent
    count_hypothetical(logic)
    if not can_probe(logic):
        return
    if logic.total.log_layouts < _ONE_LAYOUT:
        describe_win(node)
        return
    cell = _next_click(ahead, logic)
    if cell != NO_CELL:
        click = candidate_at(ahead.candidates, cell)
        _add_outcomes(tree, ahead, logic, _NEXT_CLICK, click, node.rival, index)
        note_next_click(node, ahead, click)


@helper
def _next_click(ahead: Lookahead, logic: Logic) -> int:
    prepare_scoring(ahead, logic, _NEXT_CLICK)
    cell = best_safe_cell(ahead, logic, _SAFE_CLICK)
    if cell == NO_CELL:
        cell = forced_fifty_fifty(ahead, logic, _NEXT_CLICK)
    return best_guess(ahead, logic, _NEXT_CLICK) if cell == NO_CELL else cell


@helper
def _correct_scores(tree: Tree, count: int) -> None:
    """Judge the nodes of the batch, a lane each, and correct their rivals' scores."""
    network = tree.network
    for lane in range(count):
        for index in range(NODE_FEATURES):
            network.features[index].lane[lane] = tree.nodes[tree.batch[lane]].features[index]
    evaluate(network, network.first.biases, 0)
    for lane in range(count):
        node = tree.nodes[tree.batch[lane]]
        correction = math.expm1(network.output.lane[lane]) - _expected_correction(node)
        tree.rivals.entries[node.rival].score += node.chance * node.value * correction
