"""Hints get to the point."""

import pytest

from mstools import Game, Position, Rules, analyze, generate
from mstools.play.coach import hint
from mstools.views.commentary import commentary, outline


def hard_positions(seeds):
    """Where no-guess expert games, played without flags, need a chain or the total."""
    for seed in seeds:
        board = generate(Rules.preset("expert", "zero"), seed=seed, min_grade="chain")
        game = Game(board)
        game.click(*board.start)
        while game.status == "playing":
            analysis, cells = analyze(game.position), []
            for proof in analysis.proofs():
                if proof.kind in ("chain", "mine-total"):
                    break
                cells += () if proof.is_mine else proof.cells
            if not cells:
                yield analysis
            for cell in cells or [analysis.easiest_safe]:
                game.click(*cell)


@pytest.mark.slow
def test_a_hard_hint_is_short_and_leaves_out_only_evident_mines():
    lengths = []
    for analysis in hard_positions(range(12)):
        told, cells = outline(analysis, analysis.easiest_safe), analysis.position.cells
        for row, col in told.evident:
            assert any(
                cells[r, c] == (cells[max(r - 1, 0) : r + 2, max(c - 1, 0) : c + 2] > 8).sum()
                for r in range(max(row - 1, 0), min(row + 2, 16))
                for c in range(max(col - 1, 0), min(col + 2, 30))
                if cells[r, c] <= 8
            )
        said = set(told.evident)
        for step in told.steps:
            assert said >= set(step.builds_on)
            said |= set(step.cells)
        assert analysis.easiest_safe in told.steps[-1].cells
        lengths.append(len(told.steps))
    assert len(lengths) >= 12
    assert max(lengths) <= 5


def test_evident_mines_are_counted_in_one_sentence():
    position = Position.from_text("1 25 7\n" + "1.1" * 6 + "01.....")
    lead = "7 mines are evident: each touches a number with just enough hidden cells."
    point = "Every mine is accounted for, so (0, 21), (0, 22), (0, 23) and (0, 24) are safe."
    assert commentary(analyze(position))[1:3] == [f"  {lead}", f"  1. {point}"]
    assert hint(position, 2).text == f"{lead} {point}"
    assert list(hint(position, 2).marks.values()).count("mine") == 7
