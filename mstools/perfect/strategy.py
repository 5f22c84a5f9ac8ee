"""The layouts that a strategy wins, of all that there are."""

from collections.abc import Generator, Iterator
from contextlib import closing

import numpy as np
import numpy.typing as npt

from mstools.compiled.jit import kernel
from mstools.compiled.records import AsArray, as_array, scratch
from mstools.custom.loading import AnyStrategy
from mstools.engine.grid import cell_at
from mstools.engine.view import View
from mstools.errors import InputError
from mstools.model.board import Board
from mstools.parallel import map_on_threads
from mstools.perfect.progress import opening
from mstools.perfect.search import Search
from mstools.perfect.splitting import (
    Geometry,
    Layouts,
    Parts,
    Splitter,
    fill_position,
    in_both,
    room_for_parts,
    split_after,
    unpacked,
)
from mstools.rules import Rules
from mstools.solver.building import build_strategy
from mstools.solver.guessing import choose_guess, solver_with
from mstools.solver.logic.prove import MINE_TOTAL, prove_all
from mstools.solver.strategies import Settings, Strategy

_BATCHES = 256


def check_repeatable(strategy: AnyStrategy) -> None:
    if isinstance(strategy, Strategy) and strategy.settings.is_random:
        raise _guesses_at_random(strategy)


def strategy_wins(strategy: AnyStrategy, rules: Rules, jobs: int) -> int:
    if isinstance(strategy, Strategy):
        return _wins_by_position(strategy, rules, jobs)
    return _wins_board_by_board(strategy, rules, jobs)


def _wins_by_position(strategy: Strategy, rules: Rules, jobs: int) -> int:
    """A built-in strategy opens all that is safe, and its guess depends on the position alone. So
    it is asked once for all the layouts that show a position."""
    build_strategy(strategy.settings)
    search = Search(rules.rows, rules.cols, layouts=0)
    layouts, start = opening(search.board, rules)
    bound, parts = search.parts_after(layouts, start, floor=0)
    is_stopped = np.zeros(1, np.bool_)

    def losses(batch: Parts) -> int:
        stack, splitter = room_for_parts(batch["count"].sum()), scratch(Splitter)
        stack[: len(batch)], splitter.part_count = batch, len(batch)
        solver, view = as_array(solver_with(strategy.weights)), as_array(scratch(View))
        game = strategy.settings, search.board, layouts, np.empty(search.shape, np.int8)
        return _further_losses(as_array(splitter), solver, view, *game, stack, is_stopped)

    try:
        batches = (parts[::-1][first::_BATCHES] for first in range(min(_BATCHES, len(parts))))
        return bound - sum(map_on_threads(losses, batches, jobs))
    finally:
        is_stopped[0] = True


@kernel
def _further_losses(
    splitter_array: AsArray,
    solver_array: AsArray,
    view_array: AsArray,
    settings: Settings,
    board: Geometry,
    layouts: Layouts,
    position: npt.NDArray[np.int8],
    stack: Parts,
    is_stopped: npt.NDArray[np.bool_],
) -> int:
    """What the parts on the stack lose, beyond what their bounds allow for."""
    splitter, solver, view, lost = splitter_array[0], solver_array[0], view_array[0], 0
    while splitter.part_count and not is_stopped[0]:
        splitter.part_count -= 1
        part = stack[splitter.part_count]
        first, count = part.first, part.count
        lost -= count - part.bound
        fill_position(splitter, board, layouts[first : first + count], position)
        prove_all(solver.logic, view, position, in_both(layouts[0], layouts[0]), MINE_TOTAL)
        row, col = cell_at(view.grid, choose_guess(solver, settings))
        guess = row * position.shape[1] + col
        lost += split_after(splitter, board, layouts, first, count, guess, count, stack)
    return lost


def _wins_board_by_board(strategy: AnyStrategy, rules: Rules, jobs: int) -> int:
    """Every board is played twice, with other random numbers, and the clicks must be the same."""
    from mstools.simulation.experiment import Experiment  # late: only a user's strategy needs a run
    from mstools.simulation.run import BoardList, Run

    def played(seed: int) -> Generator[tuple[int, int], None, None]:
        boards = BoardList("all", rules.start, given=_all_boards(rules))
        experiment = Experiment([Run(boards, (strategy,), None, with_verdicts=False)], seed)
        with experiment.workers(jobs) as workers:
            for _, chunk in experiment.play(workers):
                yield from chunk.results[0][["won", "signature"]].tolist()

    wins = 0
    with closing(played(0)) as first, closing(played(1)) as second:
        for (won, clicks), (_, other_clicks) in zip(first, second, strict=True):
            if clicks != other_clicks:
                raise _guesses_at_random(strategy)
            wins += won
    return wins


def _all_boards(rules: Rules) -> Iterator[Board]:
    layouts, _ = opening(Geometry.of(rules.rows, rules.cols), rules)
    for index in range(len(layouts)):
        mined = unpacked(layouts[index : index + 1])[0, : rules.rows * rules.cols]
        yield Board(mined.reshape(rules.rows, rules.cols))


def _guesses_at_random(strategy: AnyStrategy) -> InputError:
    return InputError(
        f"the strategy {strategy} guesses at random, so it has no exact number of wins: "
        "measure it with `mstools simulate`"
    )
