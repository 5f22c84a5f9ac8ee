"""Positions that need a guess, and the trees that grow from them."""

import numpy as np
from hypothesis import strategies as st

from mstools import Game, Position, analyze, generate
from mstools.compiled.records import scratch
from mstools.solver.guessing import Solver
from tests import oracle

EVERY_RIVAL = "deep,endgame_layouts=0,narrow_layouts=0,isolated=off,gap=1"


@st.composite
def stalled_positions(draw, most_hidden=13):
    """Small positions with no safe cell. Most are won first, too many for `assume` to drop."""
    random = draw(oracle.generators())
    while True:
        position = _played_on(oracle.random_position(random, most_hidden))
        if position.mines < len(position.hidden):
            return position


def _played_on(position):
    """The position after opening whatever is safe, on one of its layouts."""
    mines, cells = oracle.layouts(position)[0], position.cells.copy()
    while safe := analyze(position).safe:
        for cell in safe:
            cells[cell] = len(oracle.around(cell) & mines)
        position = Position(cells, position.mines)
    return position


def first_stall(rules, game):
    played = Game(generate(rules, 1, game))
    played.click(*rules.start)
    while played.status == "playing" and (safe := analyze(played.position).safe):
        for cell in safe:
            played.click(*cell)
    return played


def stalls(rules, games, most_hidden):
    """Those with few hidden cells, from games whose guesses never hit a mine."""
    for game in range(games):
        board = generate(rules, 1, game)
        played = Game(board)
        played.click(*rules.start)
        while played.status == "playing":
            analysis = analyze(played.position, "safest")
            if not analysis.safe and len(played.position.hidden) <= most_hidden:
                yield played.position
            free = [cell for cell in played.position.hidden if not board.mined[cell]]
            for cell in analysis.safe or free[:1]:
                played.click(*cell)


def grown(position, strategy=EVERY_RIVAL):
    """The tree behind a position's best move, and its nodes."""
    reason, tree = analyze(position, strategy).reason, scratch(Solver).tree
    has_grown = reason in ("follow-up", "fifty-fifty") and tree.rivals.count > 1
    return tree, np.asarray(tree.nodes)[: tree.node_count if has_grown else 0]
