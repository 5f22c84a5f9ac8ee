"""The words of hard proofs are read back, and each clause is checked by brute force."""

import re
from collections import Counter
from itertools import product

import numpy as np
import pytest

from mstools import Position, analyze
from mstools.analysis.proofs.arguments import Constraints, argument
from mstools.analysis.proofs.clues import Clue
from mstools.analysis.proofs.search import proofs
from tests import oracle
from tests.analysis.proofs.test_search import Truth, sparse_position

CASES_WITHIN_CASES = [
    "5 5 6\n1.1..\n..22.\n23..1\n.3.2.\n.....",
    "5 5 6\n0.1..\n.12..\n..2.2\n.22..\n..1.1",
    "5 5 5\n1.1..\n.11..\n1.1.2\n..2..\n.....",
]


def cells_in(text):
    return [(int(row), int(col)) for row, col in re.findall(r"\((\d+), (\d+)\)", text)]


def numbers_in(text):
    return cells_in("".join(re.findall(r"the \d at \(.*?\)", text)))


class Referee(Truth):
    """Holds what has been supposed as a mask over every way to mine the hidden cells."""

    def __init__(self, position):
        super().__init__(position)
        self.checked = Counter()

    def mines_in(self, cells):
        return sum(self.mined.get(cell, 0) for cell in cells)

    def satisfied(self, numbers):
        fits = [self.mines_in(oracle.around(n)) == self.position.cells[n] for n in numbers]
        return np.all([np.ones(len(self.ways), bool), *fits], axis=0)

    def check_story(self, text, supposed, label=""):
        story, *cases = re.split(rf"\. Case {re.escape(label)}\d: with ", text)
        *steps, ending = story.split("; then ")
        for step in steps:
            number, *cells = cells_in(step)
            follows = self.mines_in(cells) == (0 if step.endswith("safe") else len(cells))
            assert follows[supposed & self.satisfied([number])].all()
            supposed = supposed & follows
            self.checked["step"] += 1
        left = supposed & self.satisfied(numbers_in(ending))
        for place, case in enumerate(cases, 1):
            words, rest = re.split(r"(?<=[e)]), (?=[a-z\d])", case, maxsplit=1)
            holds = self.mines_in(cells_in(words)) == self.count_in(words)
            self.check_story(rest, supposed & holds, f"{label}{place}.")
            left &= ~holds
            self.checked["nested" if label else "case"] += 1
        if by_total := re.search("left|total", ending):
            left &= self.ways.sum(axis=1) == self.position.mines
        assert not left.any()
        assert cases or re.search("too (many|few) mines|allow only|left|than the total", ending)
        self.checked["total" if by_total else "ending"] += 1

    @staticmethod
    def count_in(words):
        if words.endswith("safe"):
            return 0
        if words.startswith("mines"):
            return len(cells_in(words))
        return int(words[0]) if words[0].isdigit() else 1


def scattered_position(seed):
    """Numbers that share cells in rings, which is where cases are needed."""
    random = np.random.default_rng(seed)
    mined = random.random((4, 5)) < 0.4
    inner = random.permutation([(row, col) for row in (1, 2) for col in range(5)] + [(0, 2)])
    opened = list(map(tuple, inner.tolist()[:6]))
    mined[tuple(np.transpose(opened))] = False
    return oracle.position_on(mined, opened)


@pytest.mark.slow
def test_every_clause_follows_and_every_case_is_closed():
    checked = Counter()
    drawn = [*map(sparse_position, range(200)), *map(scattered_position, range(200))]
    for position in [*drawn, *map(Position.from_text, CASES_WITHIN_CASES)]:
        referee = Referee(position)
        known = referee.satisfied([])
        for proof in proofs(position):
            if found := re.search(r"If (\(.*?\)) were (a mine|safe), (.*)\. So ", proof.text):
                (cell,), is_mine = cells_in(found[1]), found[2] == "a mine"
                assert cell in proof.cells
                assert is_mine != proof.is_mine
                referee.check_story(found[3], known & (referee.mined[cell] == is_mine))
            else:
                assert proof.kind != "chain"
            known &= referee.mines_in(proof.cells) == proof.is_mine * len(proof.cells)
        checked += referee.checked
    assert min(checked[kind] for kind in ("step", "ending", "total", "case")) >= 30, checked
    assert checked["nested"], checked


def test_an_argument_too_long_to_find_says_so():
    """No dominoes cover a chessboard without two opposite corners, but cases show that slowly.

    Each square is a 1, and each place for a domino is a cell between two of them.
    """
    squares = set(product(range(0, 16, 2), repeat=2)) - {(0, 0), (14, 14)}
    clues = []
    for row, col in sorted(squares):
        beside = squares & {(row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)}
        dominoes = frozenset(((row + r) // 2, (col + c) // 2) for r, c in beside)
        clues.append(Clue((row, col), 1, dominoes, 1))
    assert "too many to list" in argument(Constraints(clues))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("2 3 2\n...\n121", "This is part of a 1-2-1 pattern from (1, 0) to (1, 2)"),
        ("4 2 2\n1.\n2.\n2.\n1.", "1-2-2-1 pattern from (0, 0) to (3, 0), whose 2s face the mines"),
        ("2 4 1\n....\n11..", "This is a 1-1 pattern"),
        ("3 5 3\n.....\n12321\n01F10", "With the known mines taken off, this is part of a 1-2-1"),
    ],
)
def test_patterns_are_named(text, name):
    assert name in "".join(map(str, analyze(Position.from_text(text)).proofs()))


def test_the_mines_are_where_a_named_pattern_says():
    named = 0
    for wall in product([False, True], repeat=8):
        mined = np.array([wall, [False] * 8])
        cells = oracle.position_on(mined, [(1, col) for col in range(8)]).cells
        for proof in proofs(Position(cells[:, 1:-1], None, "left,right")):
            if found := re.search(r"a ([\d-]+) pattern from (.*), whose (\d)s", proof.text):
                (_, first), (_, last) = cells_in(found[2])
                faces = [number == found[3] for number in found[1].split("-")]
                assert mined[0, 1:-1][first : last + 1].tolist() == faces
                named += 1
    assert named >= 30
