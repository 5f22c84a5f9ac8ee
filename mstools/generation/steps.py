"""A board's solution, deduction by deduction."""

from collections.abc import Iterator

from mstools.analysis.proofs.search import Proof, Prover
from mstools.model.board import Board
from mstools.model.game import Game, last_opened
from mstools.rules import Cell


def solution(board: Board, start: Cell) -> Iterator[Proof]:
    """The proofs that clear the board or lead to its stall, none harder than it has to be.

    One prover follows the whole game, and looks at all of the board only when it is stuck.
    """
    game = Game(board)
    game.click(*start)
    prover = Prover(game.position, trust_flags=True)
    while game.status == "playing":
        if (proof := prover.by_numbers()) is None:
            prover.aim_at(game.position)
            if (proof := prover.by_any_means()) is None:
                return
        prover.accept(proof)
        for cell in proof.cells:
            if proof.is_mine:
                game.flag(*cell)
                prover.flag(cell)
            elif game.click(*cell):  # or else a zero has opened it meanwhile
                prover.open(last_opened(game))
        yield proof
