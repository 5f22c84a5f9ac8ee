import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mstools import Game, ImpossiblePositionError, InputError, Position, Rules, analyze, generate
from mstools.analysis.proofs.search import proofs
from tests import oracle

KINDS = ["one-number", "two-numbers", "chain", "mine-total"]


class Truth:
    """Every way to mine the hidden cells, fitting or not."""

    def __init__(self, position, hidden=None):
        self.position, hidden = position, hidden or position.hidden
        self.ways = np.arange(2 ** len(hidden))[:, None] >> np.arange(len(hidden)) & 1
        self.mined = dict(zip(hidden, self.ways.T, strict=True))
        self.numbers = [cell for cell, n in np.ndenumerate(position.cells) if n <= 8]

    def forced(self, numbers, known, total):
        fits = self.ways.sum(axis=1) == self.position.mines if total else True
        fits &= np.ones(len(self.ways), bool)
        for number in numbers:
            mines = sum(self.mined.get(cell, 0) for cell in oracle.around(number))
            fits &= mines == self.position.cells[number]
        for cell, is_mine in known.items():
            fits &= self.mined[cell] == is_mine
        values = {cell: mined[fits] for cell, mined in self.mined.items()}
        return {cell: bool(v[0]) for cell, v in values.items() if v.min() == v.max()}


def check_proofs(position):
    truth, known, kinds = Truth(position), {}, set()
    for proof in proofs(position):
        claim = dict.fromkeys(proof.cells, proof.is_mine)
        premises = {cell: known[cell] for cell in proof.builds_on}
        assert claim
        assert not claim.keys() & known.keys()
        assert claim.items() <= truth.forced(proof.numbers, premises, proof.needs_total).items()
        for spare in proof.numbers:
            rest = set(proof.numbers) - {spare}
            assert not claim.keys() & truth.forced(rest, known, proof.needs_total).keys()
            assert f"the {position.cells[spare]} at {spare}" in proof.text.lower()
        if proof.needs_total:
            assert truth.forced(truth.numbers, known, False) == known
        if proof.kind != "one-number":
            assert all(truth.forced([one], known, False) == known for one in truth.numbers)
        known |= claim
        kinds.add(proof.kind)
    assert known == truth.forced(truth.numbers, {}, True)
    return kinds


@pytest.mark.slow
@settings(max_examples=300)
@given(oracle.positions(most_hidden=11))
def test_proofs_are_sound_complete_and_cite_no_spare_number(position):
    check_proofs(position)


def sparse_position(seed):
    """Few numbers among many hidden cells, where the hard proofs live."""
    random = np.random.default_rng(seed)
    mined = random.random((3, 6)) < 0.35
    free = [tuple(cell) for cell in random.permutation(np.argwhere(~mined)).tolist()]
    return oracle.position_on(mined, free[:6])


@pytest.mark.slow
def test_hard_proofs_hold_too():
    kinds = [kind for seed in range(300) for kind in check_proofs(sparse_position(seed))]
    assert all(kinds.count(kind) >= 10 for kind in KINDS)


@pytest.mark.slow
def test_long_chains_on_a_larger_board_hold_too():
    lengths = []
    for seed in range(12):
        random = np.random.default_rng(seed)
        mined = random.random((24, 24)) < 0.25
        opened = np.argwhere(~mined & (random.random(mined.shape) < 0.45)).tolist()
        position, known = oracle.position_on(mined, map(tuple, opened)), {}
        for proof in proofs(position):
            assert all(mined[cell] == proof.is_mine for cell in proof.cells)
            if proof.kind == "chain":
                near = set().union(*map(oracle.around, proof.numbers)) & set(position.hidden)
                doubtful = sorted(near - set(proof.builds_on))
                if len(doubtful) <= 17:
                    truth = Truth(position, doubtful)
                    truth.mined |= {
                        cell: known[cell] + 0 * truth.ways[:, 0] for cell in proof.builds_on
                    }
                    assert set(proof.cells) <= truth.forced(proof.numbers, {}, False).keys()
                    for spare in proof.numbers:
                        rest = set(proof.numbers) - {spare}
                        assert not set(proof.cells) & truth.forced(rest, {}, False).keys()
                    lengths.append(len(proof.numbers))
            known |= dict.fromkeys(proof.cells, proof.is_mine)
    assert sum(length > 4 for length in lengths) >= 3


def test_a_hint_names_the_numbers_it_uses():
    analysis = analyze(Position.from_text("3 5 2\n.....\n11211\n00000"))
    assert analysis.safe == [(0, 0), (0, 2), (0, 4)]
    assert [step.text for step in analysis.proof(analysis.easiest_safe)] == [
        "The 1 at (1, 0) must have one mine in (0, 0) or (0, 1). "
        "That gives the 1 at (1, 1) its mine, so (0, 2) is safe. "
        "This is part of a 1-2-1 pattern from (1, 1) to (1, 3), whose 1s face the mines."
    ]


def stalls(seed):
    """The positions of an expert game, played by opening all that is safe and guessing right."""
    board = generate(Rules.preset("expert"), seed=seed)
    game = Game(board)
    game.click(0, 0)
    while game.status == "playing":
        yield game.position
        lucky = next(cell for cell in game.position.hidden if not board.mined[cell])
        for cell in analyze(game.position).safe or [lucky]:
            game.click(*cell)


def test_every_certain_cell_of_a_real_game_has_a_self_contained_proof():
    for position in stalls(seed=3):
        analysis = analyze(position)
        for cell in analysis.safe + analysis.mines[:3]:
            steps, proved = analysis.proof(cell), set()
            for step in steps:
                assert step.minimal
                assert proved >= set(step.builds_on)
                proved |= set(step.cells)
            assert cell in steps[-1].cells
            assert steps[-1].is_mine == (cell in analysis.mines)


def test_only_certain_cells_have_proofs():
    analysis = analyze(Position.from_text("1 7 2\n.1.1..."))
    assert analysis.easiest_safe is None
    assert analysis.proof((0, 0)) == analysis.proof((0, 1)) == []
    with pytest.raises(InputError, match="off the board"):
        analysis.proof((0, -1))


@pytest.mark.slow
def test_a_proof_too_long_to_shorten_says_so():
    position = Position([[Position.HIDDEN, 1, Position.HIDDEN, 1, Position.HIDDEN] * 600], 600)
    first = next(proofs(position))
    assert not first.minimal
    assert list(first.cells) == analyze(position).safe


@pytest.mark.slow
@settings(max_examples=200)
@given(oracle.positions(most_hidden=10), st.data())
def test_trusted_flags_match_brute_force(position, data):
    flags = data.draw(st.sets(st.sampled_from(position.hidden or [None]), max_size=2)) - {None}
    cells = position.cells.copy()
    for flag in flags:
        cells[flag] = Position.FLAGGED
    position = Position(cells, position.mines)
    fitting = [mines for mines in oracle.layouts(position) if flags <= mines]
    if not fitting:
        with pytest.raises(ImpossiblePositionError):
            analyze(position, trust_flags=True)
        return
    analysis = analyze(position, trust_flags=True)
    for cell in position.hidden:
        chance = sum(cell in mines for mines in fitting) / len(fitting)
        assert analysis.probabilities[cell] == pytest.approx(chance)
        assert bool(analysis.proof(cell)) == (chance in (0, 1) and cell not in flags)
    assert analysis.best_move not in analysis.mines


def test_a_hint_starts_from_the_flags_that_are_right():
    assert analyze(Position.from_text("1 9 2\n1.1...1.1")).easiest_safe == (0, 3)
    assert analyze(Position.from_text("1 9 2\n1.1...1F1")).easiest_safe == (0, 5)
