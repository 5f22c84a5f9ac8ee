"""The review of whole games, against an oracle that knows only the rules."""

import json
import random
from functools import cache
from pathlib import Path

import pytest

from mstools import Game, Position, Rules, generate
from mstools.formats.codecs.saved_game import SavedGame
from tests import oracle
from tests.mutation import SCALE

RULES = [Rules(3, 4, 3), Rules(2, 6, 3), Rules(4, 3, 4), Rules(3, 4, 2, start=(1, 1))]


def played(rules, seed):
    """Mostly lucky clicks, and chords on flags that may be wrong."""
    chance, game = random.Random(seed), Game(generate(rules, seed))
    game.click(*rules.start)
    while game.status == "playing":
        hidden, cells = game.position.hidden, game.position.cells
        for flag in game.position.flags:
            game.flag(*flag)
        number = chance.choice([move.cell for move in game.moves if move.kind == "click"])
        near = sorted(oracle.around(number).intersection(hidden))
        if chance.random() < 0.3:
            for flag in chance.sample(near, cells[number]):
                game.flag(*flag)
            game.chord(*number)
        else:
            lucky = [cell for cell in hidden if not game.board.mined[cell] or chance.random() < 0.2]
            game.click(*chance.choice(lucky))
    return game


def risk_and_cost(position, cell):
    """By counting the layouts in which the move is fatal, and those won by perfect play."""

    def parts(fitting, cells):
        if not cells:
            return [fitting]
        shown = oracle.outcomes(fitting, cells[0]).values()
        return [part for outcome in shown for part in parts(outcome, cells[1:])]

    @cache
    def wins(fitting):
        splits = (parts(fitting, [cell]) for cell in position.hidden)
        return max([1, *(sum(map(wins, split)) for split in splits if split != [fitting])])

    chorded = oracle.around(cell).intersection(position.hidden).difference(position.flags)
    fitting = frozenset(oracle.layouts(position))
    after = parts(fitting, [cell] if cell in position.hidden else sorted(chorded))
    lost = wins(fitting) - sum(map(wins, after))
    return 1 - sum(map(len, after)) / len(fitting), lost / len(fitting)


@pytest.mark.slow
def test_the_costs_of_whole_games_are_those_of_perfect_play(run):
    for seed in range(40 * SCALE):
        game = played(rules := RULES[seed % len(RULES)], seed)
        times = [0.0] * len(game.moves)
        saved = SavedGame(rules, False, game.board, None, game.moves, times, 0, 1.0, None, False)
        saved.write(Path(f"{seed}.json"))
    reviews = map(json.loads, run("review", ".", "--json").stdout.splitlines())
    guesses = [guess for review in reviews for guess in review["guesses"]]
    for guess in guesses:
        risk, cost = risk_and_cost(Position.from_text(guess["position"]), tuple(guess["cell"]))
        by_playouts = guess["verdict"] == "needless" and not guess["chord"]
        assert guess["risk"] == pytest.approx(risk), guess
        assert guess["cost"] == pytest.approx(cost, abs=0.04 if by_playouts else 1e-9), guess
    assert len({(guess["verdict"], guess["chord"]) for guess in guesses}) == 6


def test_the_risks_of_games_under_xp_are_those_of_its_dealing(run):
    for seed in range(12):
        game = played(rules := Rules(3, 4, 4, "xp", divmod(seed, 4)), seed)
        times = [0.0] * len(game.moves)
        saved = SavedGame(rules, False, game.board, None, game.moves, times, 0, 1.0, None, False)
        saved.write(Path(f"{seed}.json"))
    kinds = set()
    for review in map(json.loads, run("review", ".", "--json").stdout.splitlines()):
        deals = oracle.xp_deals(3, 4, 4, tuple(review["start"]))
        for guess in review["guesses"]:
            position, cell = Position.from_text(guess["position"]), tuple(guess["cell"])
            chorded = oracle.around(cell).intersection(position.hidden).difference(position.flags)
            opened, fitting = chorded if guess["chord"] else {cell}, oracle.layouts(position)
            fatal = sum(deals[mines] for mines in fitting if mines & opened)
            assert guess["risk"] == pytest.approx(fatal / sum(map(deals.get, fitting)))
            assert (guess["exact"], position.xp_start) == (True, tuple(review["start"]))
            kinds.add(guess["chord"])
    assert kinds == {False, True}
