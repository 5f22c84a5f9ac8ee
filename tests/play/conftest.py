import asyncio

import pytest

from mstools import Board, Rules
from mstools.play.match import Match
from mstools.play.session import Session
from mstools.play.setup import Setup


@pytest.fixture
def match_on():
    """A match on a board given as rows with slashes between them."""

    def build(rows):
        board = Board([[cell == "*" for cell in row] for row in rows.split("/")])
        return Match(Setup(Rules(board.rows, board.cols, board.mines), board=board))

    return build


class Player:
    """Gives commands to a session, and waits for each to finish."""

    def __init__(self, runner, match):
        self._runner = runner
        self.session = Session(match, pace=0)
        self("start")

    def __call__(self, command, *arguments):
        async def obey():
            getattr(self.session, command)(*arguments)
            await self.session.settled()

        self._runner.run(obey())
        return self.session


@pytest.fixture
def seat():
    with asyncio.Runner() as runner:
        yield lambda match: Player(runner, match)
