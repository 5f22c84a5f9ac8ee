"""A position that might come about, counted like a real one.

Its safe cells are left unknown, with no risk, so that opening one is weighed like any click.
"""

from mstools.compiled.jit import helper, kernel
from mstools.solver.logic.facts import (
    CLEAR,
    CLUE,
    RESTING,
    UNKNOWN,
    mines_around,
    neighbours,
    pop,
    settle,
)
from mstools.solver.logic.frontier import clear_frontier, is_traced, member, trace_component
from mstools.solver.logic.graph import build_paths, clear_graph
from mstools.solver.logic.prove import Logic
from mstools.solver.logic.total import join_components, plan_total


@helper
def count_supposed(logic: Logic) -> None:
    """Count a position after `add_number` has supposed numbers that some layout fits."""
    recount(logic)
    if logic.exact and _settle_mines(logic):
        recount(logic)


@kernel
def recount(logic: Logic) -> None:
    """Weigh every cell and settle none, or find that the count cannot be `exact`."""
    facts, frontier = logic.facts, logic.frontier
    while facts.changed.length:
        clue = pop(facts.changed)
        facts.around[clue] = around = neighbours(facts, clue, UNKNOWN)
        facts.need[clue] = facts.number[clue] - mines_around(facts, clue)
        facts.state[clue], facts.waiting[clue] = (CLUE, RESTING) if around else (CLEAR, 0)
    clear_frontier(frontier)
    clear_graph(logic.graph)
    for index in range(facts.clues.length):
        clue = facts.clues.cells[index]
        if facts.state[clue] == CLUE and not is_traced(frontier, clue):
            component = trace_component(frontier, facts, clue)
            build_paths(logic.graph, frontier, facts, component)
            if component.tangled:
                logic.exact = False
                return
    logic.exact = plan_total(logic.total, frontier, facts.mines_left, facts.unknown)
    if logic.exact:
        join_components(logic.total, logic.graph, frontier)


@helper
def _settle_mines(logic: Logic) -> bool:
    frontier, found = logic.frontier, False
    for index in range(frontier.box_count):
        box = frontier.boxes[index]
        for place in range(box.cells if box.free == 0.0 else 0):
            settle(logic.facts, member(frontier, box, place), True)
            found = True
    return found
