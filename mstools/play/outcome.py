"""The end of a game: what the player is told, and what goes into the scores."""

from mstools.errors import MstoolsError
from mstools.model.cells import cells_where
from mstools.play.match import Face, Match
from mstools.play.scores import Win, add_score
from mstools.words import listed


def conclude(match: Match) -> str:
    """Score a game that has just ended, and say how it went. Empty while it goes on."""
    if match.game is None or match.status == "playing":
        return ""
    if match.status == "lost":
        return f"{_loss(match)} {_score(match, None)}".strip()
    win = Win(round(match.clock.seconds, 3), match.game.board.bbbv, match.clicks)
    return f"You won in {win}. {_score(match, win)}"


def _loss(match: Match) -> str:
    [exploded] = cells_where(match.faces == Face.EXPLODED)
    by_chord = bool(match.moves) and match.moves[-1].kind == "chord"
    text = f"You lost: the {'chord' if by_chord else 'click'} hit the mine at {exploded}."
    if wrong := cells_where(match.faces == Face.WRONG_FLAG):
        flags = "flag at {} was" if len(wrong) == 1 else "flags at {} were"
        text += f" The {flags.format(listed(wrong))} wrong."
    return text


def _score(match: Match, win: Win | None) -> str:
    if match.assisted or match.setup.is_known:
        kind = "An assisted game" if match.assisted else "A chosen board"
        return f"{kind} sets no record." if win else ""
    try:
        standing = add_score(match.setup.level, win)
    except MstoolsError as error:
        return f"The score was not kept: {error}."
    if win is None:
        return ""
    best = standing.fastest[0]
    text = "A new best time!" if best is win else f"Your best is {best.seconds:.2f} s."
    return text + (f" That is {standing.streak} wins in a row." if standing.streak > 1 else "")
