"""Grades a board with sets and integer programming, sharing no code with the solver."""

from itertools import combinations

import numpy as np
from scipy.optimize import LinearConstraint, milp

from tests.oracle import around

GRADES = ["one-number", "two-numbers", "chain", "mine-total"]


def grade(board, start=None):
    """The easiest reasoning that clears the board, or None."""
    player = Player(board, start)
    return next((name for level, name in enumerate(GRADES) if player.clears(level)), None)


class Player:
    def __init__(self, board, start=None):
        self.cells = set(np.ndindex(board.rows, board.cols))
        self.mines = {cell for cell in self.cells if board.mined[cell]}
        self.opened, self.flagged = {start or board.start}, set()

    def clears(self, level):
        """Play on with reasoning up to a level."""
        rules = [self.by_one, self.by_two, self.by_all, lambda: self.by_all(with_total=True)]
        while self.opened != self.cells - self.mines:
            proved = next(filter(None, (rule() for rule in rules[: level + 1])), None)
            if proved is None:
                return False
            self.opened |= proved - self.mines
            self.flagged |= proved & self.mines
        return True

    def unknown(self):
        return self.cells - self.opened - self.flagged

    def clues(self):
        unknown = self.unknown()
        groups = {frozenset(around(cell) & unknown) for cell in self.opened}
        return [(group, len(group & self.mines)) for group in groups if group]

    def by_one(self):
        return {cell for group, need in self.clues() if need in (0, len(group)) for cell in group}

    def by_two(self):
        """Try every number of mines in the shared cells."""
        proved = set()
        for (first, first_need), (second, second_need) in combinations(self.clues(), 2):
            parts = first - second, first & second, second - first
            splits = [(first_need - k, k, second_need - k) for k in range(len(parts[1]) + 1)]
            fitting = [
                split
                for split in splits
                if all(0 <= count <= len(part) for count, part in zip(split, parts, strict=True))
            ]
            for part, counts in zip(parts, zip(*fitting, strict=True), strict=True):
                if set(counts) in ({0}, {len(part)}):
                    proved |= part
        return proved

    def by_all(self, with_total=False):
        """The safe cells on which no fitting layout has a mine."""
        unknown, clues = sorted(self.unknown()), self.clues()
        if with_total:
            clues.append((set(unknown), len(self.mines - self.flagged)))
        if not clues:
            return set()
        needs = [need for _, need in clues]
        matrix = [[cell in group for cell in unknown] for group, _ in clues]
        fits = LinearConstraint(np.array(matrix, float), needs, needs)
        hopeful = set(unknown) - self.mines
        while True:
            gains = [-float(cell in hopeful) for cell in unknown]
            layout = milp(gains, constraints=fits, integrality=1, bounds=(0, 1)).x
            mined = {cell for cell, mine in zip(unknown, layout, strict=True) if mine > 0.5}
            if not mined & hopeful:
                return hopeful
            hopeful -= mined
