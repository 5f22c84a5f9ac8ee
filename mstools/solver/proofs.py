"""Why the certain cells are certain, in steps that a person can follow."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import islice
from typing import Literal

from mstools.model.position import Position, cells_where
from mstools.rules import Cell
from mstools.solver import wording
from mstools.solver.clues import (
    Clue,
    OutOfStepsError,
    Reckoner,
    clues_by_cell,
    clues_of,
    fewest_of,
    most_of,
    outward,
    without_spares,
)
from mstools.solver.flags import risks_with_flags
from mstools.solver.survey import risks_of

Kind = Literal["one number", "two numbers", "chain", "mine total"]

_STEPS_PER_PROOF = 500_000  # about a second; a proof from real play takes a few thousand
_FIRST_REACH = 4  # numbers around a cell in which a chain is sought, then twice as many
_RIVALS = 6  # proofs of one kind that are worked out in order to pick the shortest


@dataclass(frozen=True)
class Proof:
    """The `numbers`, with the cells of `builds_on` and perhaps the total, force `cells`."""

    cells: tuple[Cell, ...]
    is_mine: bool
    numbers: tuple[Cell, ...]
    builds_on: tuple[Cell, ...]  # proved earlier, or trusted flags
    needs_total: bool
    text: str
    minimal: bool = True  # False if the position was too tangled to weed out spare numbers

    @property
    def kind(self) -> Kind:
        if self.needs_total:
            return "mine total"
        if len(self.numbers) > 2:
            return "chain"
        return "one number" if len(self.numbers) == 1 else "two numbers"

    def to_dict(self) -> dict[str, object]:
        return {**vars(self), "kind": self.kind}

    def __str__(self) -> str:
        return self.text


def proofs(
    position: Position, use_total: bool = True, trust_flags: bool = False
) -> Iterator[Proof]:
    """A proof of every certain cell, lazily: always the easiest that the earlier ones allow.

    Raises `ImpossiblePositionError` if no layout fits. Without `use_total`, it ends early at a
    chain too tangled to find in about a second's worth of steps.
    """
    return _Prover(position, trust_flags).proofs(use_total)


class _Prover:
    def __init__(self, position: Position, trust_flags: bool) -> None:
        risks = (risks_with_flags if trust_flags else risks_of)(position).grid
        certain = (position.cells >= Position.HIDDEN) & ((risks == 0) | (risks == 1))
        self.goals = {cell: bool(risks[cell]) for cell in cells_where(certain)}
        self.mines, self.unknown = position.mines, set(position.hidden)
        self.flags = set(position.flags)
        self.known: dict[Cell, bool] = {}
        self.effort: dict[Cell, int] = {}
        self.as_shown = {clue.cell: clue for clue in clues_of(position)}
        self.beside = clues_by_cell(self.as_shown.values())
        self.clues = dict(self.as_shown)  # given what is known
        self.singles: list[tuple[int, bool, Cell]] = []  # a heap of numbers that decide alone
        self.pairs: deque[Cell] = deque()  # numbers to try with their neighbours
        self.reckoner = Reckoner(0)
        for clue in self.clues.values():
            self._look_at(clue)
        if trust_flags:
            self._settle(self.flags, True, effort=0)

    def proofs(self, use_total: bool) -> Iterator[Proof]:
        while self.goals:
            self.reckoner.steps = _STEPS_PER_PROOF
            try:
                proof = self._by_one() or self._by_two() or self._by_chain()
                proof = proof or (self._by_total() if use_total else None)
            except OutOfStepsError:
                proof = self._by_everything() if use_total else None
            if proof is None:
                return
            effort = self._effort(proof.cells, proof.is_mine, proof.builds_on)
            self._settle(proof.cells, proof.is_mine, effort)
            yield proof

    def _settle(self, cells: Collection[Cell], is_mine: bool, effort: int) -> None:
        for cell in cells:
            self.known[cell], self.effort[cell] = is_mine, effort
            self.unknown.remove(cell)
            del self.goals[cell]
        for number in sorted({clue.cell for cell in cells for clue in self.beside.get(cell, ())}):
            self.clues[number] = self.clues[number].given(self.known)
            self._look_at(self.clues[number])

    def _look_at(self, clue: Clue) -> None:
        if 0 < clue.need < len(clue.cells):
            self.pairs.append(clue.cell)
        elif clue.cells:
            effort = self._effort(clue.cells, clue.need > 0, self._premises_of(clue))
            heappush(self.singles, (effort, clue.need > 0, clue.cell))

    def _effort(self, cells: Iterable[Cell], is_mine: bool, premises: Iterable[Cell]) -> int:
        """About how many steps a player must follow: none to a mine that they have flagged."""
        if is_mine and self.flags.issuperset(cells):
            return 0
        return 1 + sum(self.effort[cell] for cell in premises)

    def _premises_of(self, clue: Clue) -> dict[Cell, bool]:
        """A full number rests on its mines alone, and a cramped one on its safe cells."""
        return self._known_as(clue.need == 0, self.as_shown[clue.cell].cells)

    def _by_one(self) -> Proof | None:
        while self.singles:
            _, is_mine, number = heappop(self.singles)
            if (clue := self.clues[number]).cells:
                premises = self._premises_of(clue)
                text = wording.one_number(clue, premises, is_mine)
                return _proof(clue.cells, is_mine, [clue], premises, text)
        return None

    def _by_two(self) -> Proof | None:
        while self.pairs:
            clue = self.clues[self.pairs[0]]
            partners = {other.cell for cell in clue.cells for other in self.beside[cell]}
            for partner in map(self.clues.__getitem__, sorted(partners)):
                for heavy, light in ((clue, partner), (partner, clue)):
                    is_tight = heavy.need - light.need == len(heavy.cells - light.cells)
                    if is_tight and heavy.cells != light.cells:
                        return self._from_pair(heavy, light)
            self.pairs.popleft()
        return None

    def _from_pair(self, heavy: Clue, light: Clue) -> Proof:
        """`heavy` must fill its own cells and still put all of `light`'s mines in shared ones."""
        is_mine = light.cells <= heavy.cells
        cells = heavy.cells - light.cells if is_mine else light.cells - heavy.cells
        heavy, light = self.as_shown[heavy.cell], self.as_shown[light.cell]
        premises = self._known_as(False, heavy.cells - light.cells)
        premises |= self._known_as(True, light.cells - heavy.cells)
        text = wording.two_numbers(heavy, light, premises, cells, is_mine)
        return _proof(cells, is_mine, [heavy, light], premises, text)

    def _by_chain(self) -> Proof | None:
        touching = clues_by_cell(self.clues.values())
        cells, reach = _one_of_each_box(self.goals, touching), _FIRST_REACH
        while cells:
            near = {cell: list(islice(outward(touching[cell], touching), reach)) for cell in cells}
            forced = (cell for cell in cells if self._force(near[cell], cell, False))
            if proof := self._shortest(((cell, near[cell]) for cell in forced), False):
                return proof
            cells, reach = [cell for cell in cells if len(near[cell]) == reach], 2 * reach
        return None

    def _by_total(self) -> Proof | None:
        # Small clues are dropped first, since a few large ones account for the same mines.
        clues = sorted(self._live_clues(), key=lambda clue: (-clue.need, -len(clue.cells)))
        touching = clues_by_cell(clues)
        cells = _one_of_each_box(self.goals, touching)
        cells.sort(key=lambda cell: len(touching[cell]))
        return self._shortest(((cell, clues) for cell in cells), True)

    def _by_everything(self) -> Proof:
        """The compiled solver's word for all that is left of one kind."""
        is_mine = all(self.goals.values())
        cells = [cell for cell, goal in self.goals.items() if goal == is_mine]
        text = wording.everything(cells, is_mine)
        numbers = tuple(clue.cell for clue in self._live_clues())
        return Proof(tuple(cells), is_mine, numbers, tuple(sorted(self.known)), True, text, False)

    def _shortest(self, rivals: Iterable[tuple[Cell, list[Clue]]], total: bool) -> Proof | None:
        """The best proof of one of these cells, each forced by the clues beside it."""
        found = []
        try:
            for cell, clues in islice(rivals, _RIVALS):
                found.append(self._from_some_of(clues, cell, total))
        except OutOfStepsError:
            if not found:
                raise
        return min(found, key=lambda proof: (len(proof.numbers), proof.is_mine), default=None)

    def _from_some_of(self, clues: list[Clue], cell: Cell, total: bool) -> Proof:
        clues = without_spares(clues, lambda some: self._force(some, cell, total))
        is_mine, touching = self.goals[cell], clues_by_cell(clues)
        alike = [other for other in self.goals if touching.get(other) == touching.get(cell)]
        around = {near for clue in clues for near in self.as_shown[clue.cell].cells}
        premises = {near: self.known[near] for near in around if near in self.known}
        if not total:
            text = wording.chain(clues, cell, alike, is_mine)
            return _proof(alike, is_mine, clues, premises, text)
        totals, left = self._totals_if_not(clues, cell), self._mines_left()
        if fewest_of(totals) < left:
            premises |= self._known_as(False, self.known)
        if most_of(totals) > left:
            premises |= self._known_as(True, self.known)
        text = wording.mine_total(clues, cell, alike, is_mine, totals, left)
        return _proof(alike, is_mine, clues, premises, text, needs_total=True)

    def _force(self, clues: list[Clue], cell: Cell, total: bool) -> bool:
        totals = self._totals_if_not(clues, cell)
        return not (totals >> self._mines_left() & 1 if total else totals)

    def _totals_if_not(self, clues: list[Clue], cell: Cell) -> int:
        """The mines that the unknown cells could hold if a goal were the other way round."""
        supposed = {cell: not self.goals[cell]}
        clues = [clue.given(supposed) for clue in clues]
        return self.reckoner.totals(clues, len(self.unknown) - 1) << supposed[cell]

    def _mines_left(self) -> int:
        return self.mines - sum(self.known.values())

    def _live_clues(self) -> list[Clue]:
        return [clue for clue in self.clues.values() if clue.cells]

    def _known_as(self, is_mine: bool, cells: Iterable[Cell]) -> dict[Cell, bool]:
        return {cell: is_mine for cell in cells if self.known.get(cell) == is_mine}


def _one_of_each_box(goals: dict[Cell, bool], touching: dict[Cell, list[Clue]]) -> list[Cell]:
    """Cells beside the same clues share a proof. Safe cells come first."""
    firsts: dict[tuple[Clue, ...], Cell] = {}
    for cell in sorted(goals, key=goals.__getitem__):
        firsts.setdefault(tuple(touching.get(cell, ())), cell)
    return list(firsts.values())


def _proof(
    cells: Iterable[Cell],
    is_mine: bool,
    clues: Iterable[Clue],
    premises: Iterable[Cell],
    text: str,
    needs_total: bool = False,
) -> Proof:
    numbers = tuple(sorted(clue.cell for clue in clues))
    return Proof(tuple(sorted(cells)), is_mine, numbers, tuple(sorted(premises)), needs_total, text)
