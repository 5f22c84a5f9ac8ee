"""A board's solution, deduction by deduction."""

from collections.abc import Iterator

from mstools.analysis.proofs.search import Proof, proofs
from mstools.model.board import Board
from mstools.model.game import Game
from mstools.rules import Cell


def solution(board: Board, start: Cell) -> Iterator[Proof]:
    """The proofs that clear the board or lead to its stall, none harder than it has to be."""
    game = Game(board)
    opened = game.click(*start)
    while opened and not _is_over(game):
        opened = False
        for proof in proofs(game.position, trust_flags=True):
            if _is_over(game) or (opened and proof.kind != "one-number"):
                break  # the numbers just opened may allow something easier
            move = game.flag if proof.is_mine else game.click
            changed = [cell for cell in proof.cells if move(*cell)]
            if changed:  # or else a zero has opened them meanwhile
                opened |= not proof.is_mine
                yield proof


def _is_over(game: Game) -> bool:
    return game.status != "playing"
