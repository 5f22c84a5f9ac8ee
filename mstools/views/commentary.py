"""An analysis in words: the move to make, and why."""

from itertools import filterfalse
from typing import NamedTuple

from mstools.analysis.advice import RatedMove, Reason
from mstools.analysis.chances import LEADING_MOVES, Chances
from mstools.analysis.proofs.clashes import wrong_flags_text
from mstools.analysis.proofs.search import Proof
from mstools.analysis.result import Inexact, Result, chances_of, efficient_action_of
from mstools.analysis.risks import EXPERT_DENSITY, risks_of, unseen_cells
from mstools.model.assumptions import assumed_edges, condition, without
from mstools.model.cells import EDGES
from mstools.model.position import TOTAL, Position, known_total
from mstools.rules import Cell
from mstools.views.chances import (
    better_moves,
    drawbacks,
    outlook,
    outlook_after,
    rivalry,
    win_columns,
)
from mstools.views.efficient import advice_text
from mstools.views.percent import percent
from mstools.words import counted, listed, sentence

_STEPS_SHOWN = 6  # of a proof that was not asked for
_MINES_NAMED = 6  # more evident mines than this are only counted
_SAME_RISK = 1e-9
_MAY_SKIP_SAFE = ("random", "own")  # the reasons of strategies that may guess needlessly

_REASONS: dict[Reason, str] = {
    "random": "This strategy guesses at random.",
    "own": "Your strategy chose it.",
    "safest": "No cell is less likely to be a mine.",
    "endgame": "A search of the rest of the game finds that no move wins more often.",
    "isolated": (
        "Nothing elsewhere can tell more about this region, so its guess cannot be avoided, "
        "and a search of the region finds no better one."
    ),
    "near-endgame": "A search of the likeliest ways to finish the game favours it over its rivals.",
    "fifty-fifty": (
        "It is in a 50/50 that cannot be avoided. Taken now, its number may spare another guess."
    ),
    "follow-up": "It has the best follow-up: its safety, weighed with what its number may open.",
}
_INEXACT: dict[Inexact, str] = {
    "tangled": (
        "The position is too tangled to count exactly, so each chance is an estimate. Cells "
        "marked safe or mine are proved, but there may be more."
    ),
    "no-guess": (
        "This game was dealt to need no guess. The chances do not allow for that, so they are "
        "not exact. Cells marked safe or mine are proved."
    ),
    "xp": (
        "The rule 'xp' makes mines likelier at the top left. To allow for that takes the whole "
        "position and its start, so the chances are not exact. Cells marked safe or mine are "
        "proved."
    ),
}
_AS_IF_EVEN = (
    "The strategy chose it as if all layouts were equally likely, which here they are not."
)
_ONLY_IN_SIGHT = "No cell in the crop is safer, but the rest of the board may offer a better move."
_EVIDENCE = "touches a number with just enough hidden cells"
_FIRST_CLICKS = {
    "safe": "the first click is never a mine",
    "zero": "the first click always opens a zero",
    "xp": "a mine under the first click is moved away",
    "any": "the first click may be a mine",
}


def table(columns: dict[str, list[str]]) -> list[str]:
    """Indented lines, without the columns that are empty."""
    filled = [[title, *entries] for title, entries in columns.items() if any(entries)]
    aligned = [[entry.rjust(max(map(len, column))) for entry in column] for column in filled]
    return [f"  {'   '.join(row)}".rstrip() for row in zip(*aligned, strict=True)]


def heading(analysis: Result) -> str:
    position = analysis.position
    text = f"{position.rows}x{position.cols}, "
    if position.cropped:
        is_all = position.cropped == EDGES
        text += "cropped all round, " if is_all else f"cropped at the {listed(position.cropped)}, "
    if analysis.density is None:
        text += f"{counted(known_total(position), 'mine')} in all"
        text += " (assumed)" * (TOTAL in position.assumed)
    else:
        text += f"mine density {percent(analysis.density)}"
    if flags := len(position.flags):
        text += f", {counted(flags, 'flag')} ({'trusted' if analysis.trust_flags else 'checked'})"
    return f"{text}. The chances are estimates" if analysis.inexact in _INEXACT else text


def commentary(analysis: Result, why: Cell | None = None) -> list[str]:
    """Paragraphs about the position, or about one cell of it."""
    return caveats(analysis) + answer(analysis, why)


def answer(analysis: Result, why: Cell | None = None) -> list[str]:
    """The best move, or what is known of one cell."""
    if why is not None:
        return _about_cell(analysis, why)
    if (action := efficient_action_of(analysis)) and analysis.reason != "opening":
        return [advice_text(action), "", *_about_move(analysis)]
    return _about_move(analysis)


def caveats(analysis: Result) -> list[str]:
    """What the chances assume, and which flags are wrong."""
    paragraphs = [_INEXACT[analysis.inexact]] if analysis.inexact in _INEXACT else []
    if analysis.assumed:
        paragraphs.append(assumptions_text(analysis))
    if analysis.density is not None:
        paragraphs.append(_about_density(analysis, analysis.density))
    if analysis.wrong_flags:
        paragraphs.append(sentence(f"{wrong_flags_text(analysis.wrong_flags)}: no mine is there"))
    return paragraphs


class Outline(NamedTuple):
    """A proof as a player wants it: the mines that anyone can see, and then the steps."""

    evident: list[Cell]
    steps: list[Proof]

    @property
    def lead(self) -> str:
        """The sentence that stands for the evident mines, or "" if there are none."""
        if not (count := len(self.evident)):
            return ""
        if count == 1:
            return f"The mine at {self.evident[0]} is evident: it {_EVIDENCE}."
        which = (
            f"The mines at {listed(self.evident)}" if count <= _MINES_NAMED else f"{count:,} mines"
        )
        return f"{which} are evident: each {_EVIDENCE}."


def outline(analysis: Result, cell: Cell, in_full: bool = False) -> Outline:
    """The way to a cell. Unless it is wanted in full, mines that have flags go unproved."""
    *earlier, last = analysis.proof(cell)
    flags = set() if in_full else set(analysis.position.flags)
    unflagged = [step for step in earlier if not (step.is_mine and flags.issuperset(step.cells))]
    if sum(map(_is_evident, unflagged)) <= (_STEPS_SHOWN if in_full else 1):
        return Outline([], [*unflagged, last])
    steps = [*filterfalse(_is_evident, unflagged), last]
    used = {premise for step in steps for premise in step.builds_on}
    evident = {mine for step in filter(_is_evident, earlier) for mine in step.cells}
    return Outline(sorted(evident & used), steps)


def _is_evident(step: Proof) -> bool:
    return step.is_mine and step.kind == "one-number" and not step.builds_on


def proof_lines(analysis: Result, cell: Cell, in_full: bool = False) -> list[str]:
    """The outline of a cell's proof: unless it is wanted in full, only its last steps."""
    told = outline(analysis, cell, in_full)
    shown = told.steps if in_full else told.steps[-_STEPS_SHOWN:]
    lines = [f"  {told.lead}"] if told.lead else []
    if skipped := len(told.steps) - len(shown):
        lines.append(f"  (after {counted(skipped, 'earlier step')})")
    return lines + [f"  {number}. {step}" for number, step in enumerate(shown, 1)]


def move_to_show(analysis: Result) -> Cell | None:
    """The strategy's move, but among safe cells that it takes alike, the easiest to prove."""
    return (analysis.reason not in _MAY_SKIP_SAFE and analysis.easiest_safe) or analysis.best_move


def assumptions_text(analysis: Result) -> str:
    """What is taken without being seen or given, and what rests on it."""
    text = f"The chances assume that {condition(analysis.position, analysis.assumed)}."
    if analysis.safe_if_assumed or analysis.mines_if_assumed:
        return f"{text} Cells marked S? or *? are safe or mines only if that is so."
    return f"{text} Cells marked safe or mine are so either way."


def title_of_move(analysis: Result) -> str:
    """What to call the move that is shown: it is not the best if a better one is known."""
    if analysis.reason == "opening":
        return "usual start" if analysis.win_probability is None else "best move"
    if analysis.reason in _MAY_SKIP_SAFE or (analysis.reason in _REASONS and _is_outdone(analysis)):
        return "strategy's move"
    return "best move"


def _is_outdone(analysis: Result) -> bool:
    best, *others = (move.cell for move in _compared_moves(analysis))
    chances = chances_of(analysis)
    return chances.is_uneven or bool(better_moves(chances, best, others))


def _about_density(analysis: Result, density: float) -> str:
    whose = " (expert's)" if density == EXPERT_DENSITY else ""
    chances = f"the chances take a density of {percent(density)}{whose}"
    if analysis.cropped:
        text, always = f"No total applies to a crop, so {chances}.", "however the board goes on"
    else:
        text, always = f"With no total, {chances}.", "whatever the total"
    return text if analysis.assumed else f"{text} Cells marked safe or mine are so {always}."


def only_if(analysis: Result, cell: Cell) -> str:
    """Of a cell that rests on assumptions, as "safe only if the board has 10 mines"."""
    verdict = "a mine" if analysis.probabilities[cell] else "safe"
    return f"{verdict} only if {condition(analysis.position, analysis.assumed_for(cell))}"


def _about_move(analysis: Result, asked: Cell | None = None) -> list[str]:
    if analysis.reason == "finished":
        return [_about_no_move(analysis)]
    chances = chances_of(analysis)
    if analysis.reason not in _MAY_SKIP_SAFE and (cell := analysis.easiest_safe) is not None:
        count = len(analysis.safe)
        which = "the only safe cell" if count == 1 else f"the easiest of {count:,} safe cells"
        return [f"Best move: {cell}, {which}.", *_proof(analysis, cell), outlook(chances)]
    if analysis.reason == "safe-if-assumed":
        cell, unassuming = analysis.moves[0].cell, without(analysis.position, analysis.assumed)
        risk = risks_of(unassuming, analysis.trust_flags).grid[cell]
        return [
            f"Best move: {cell}, which is {only_if(analysis, cell)}. No cell is certainly safe.",
            f"With nothing assumed, its chance of a mine is about {percent(risk)}.",
            outlook(chances),
        ]
    return (_about_start if analysis.reason == "opening" else _about_guess)(analysis, asked)


def _about_no_move(analysis: Result) -> str:
    if analysis.doubtful:
        return "There is no move to offer: every hidden cell is a mine, or is doubtful."
    if analysis.mines_if_assumed:
        return f"There is no move left if {condition(analysis.position, analysis.assumed)}."
    if analysis.cropped or assumed_edges(analysis.position):
        return "There is no move in this crop: every hidden cell in it is a mine."
    return "The game is won: every cell that is still hidden is a mine."


def _about_start(analysis: Result, asked: Cell | None) -> list[str]:
    start, rule, chances = analysis.moves[0].cell, analysis.first_click, chances_of(analysis)
    is_searched = len(analysis.moves) > 1
    return [
        f"{title_of_move(analysis).capitalize()}: {start}. Nothing is open yet, and under the "
        f"first-click rule {rule!r} {_FIRST_CLICKS[rule]}. The chances above are those without "
        "protection.",
        *["A search of every start finds that none wins more often."] * is_searched,
        outlook(chances, "from this start"),
        *(outlook_after(chances, asked) if asked and asked != start else []),
    ]


def _about_guess(analysis: Result, asked: Cell | None) -> list[str]:
    moves, chances = _compared_moves(analysis), chances_of(analysis)
    if asked and all(move.cell != asked for move in moves):
        moves.append(_rated(analysis, asked))
    if analysis.reason == "fifty-fifty":  # its scores only rank the 50/50's own cells
        moves = [move._replace(score=None) for move in moves]
    best, safer, rivals = moves[0], _safer_move(analysis), [move.cell for move in moves[1:]]
    title = "Best move" if title_of_move(analysis) == "best move" else "The strategy's move"
    how_sure = "proved" if analysis.inexact == "tangled" else "certainly"
    return [
        f"{title}: {best.cell}, whose chance of a mine is {percent(best.risk)}."
        + ("" if analysis.safe else f" No cell is {how_sure} safe."),
        _why_guessed(analysis),
        *([_about_safer(analysis, safer, len(rivals))] if safer else []),
        outlook(chances),
        *rivalry(chances, best.cell, rivals),
        "",
        *_move_table(moves, chances),
    ]


def _why_guessed(analysis: Result) -> str:
    if analysis.cropped:
        return _ONLY_IN_SIGHT
    if chances_of(analysis).is_uneven and analysis.reason not in _MAY_SKIP_SAFE:
        return _AS_IF_EVEN
    return _REASONS[analysis.reason]


def _compared_moves(analysis: Result) -> list[RatedMove]:
    """The leading guesses, the safest, and any that a search finds to be the best."""
    moves = analysis.moves[:LEADING_MOVES]
    safer, perfect = _safer_move(analysis), chances_of(analysis).perfect_move
    for cell in filter(None, [safer and safer.cell, perfect]):
        if all(move.cell != cell for move in moves):
            moves.append(_rated(analysis, cell))
    return moves


def _rated(analysis: Result, cell: Cell) -> RatedMove:
    unrated = RatedMove(cell, float(analysis.probabilities[cell]))
    return next((move for move in analysis.moves if move.cell == cell), unrated)


def _safer_move(analysis: Result) -> RatedMove | None:
    """The best of the safest moves, unless that is the best move."""
    least = min(move.risk for move in analysis.moves)
    safest = next(move for move in analysis.moves if move.risk < least + _SAME_RISK)
    return None if safest is analysis.moves[0] else safest


def _about_safer(analysis: Result, move: RatedMove, rivals: int) -> str:
    text = f"{move.cell} is safer, at {percent(move.risk)}"
    if analysis.reason in _MAY_SKIP_SAFE:  # it was not passed over for any fault
        return f"{text}."
    if faults := drawbacks(chances_of(analysis), move, analysis.moves[0].cell, rivals):
        text += f", but {', and '.join(faults)}"
    return f"{text}."


def _move_table(moves: list[RatedMove], chances: Chances) -> list[str]:
    wins = win_columns(chances, [move.cell for move in moves])
    if all(wins["win"]):  # which say more than the scores do
        moves = [move._replace(score=None) for move in moves]
    columns = {
        "move": [str(move.cell) for move in moves],
        "mine": [percent(move.risk) for move in moves],
        "score": ["" if move.score is None else f"{move.score:.3f}" for move in moves],
        **wins,
        "": ["dead" if move.dead else "" for move in moves],
    }
    return table(columns)


def _about_cell(analysis: Result, cell: Cell) -> list[str]:
    if cell in analysis.doubtful:
        return [f"{cell} is doubtful: it may be misread, so nothing rests on it."]
    if cell in analysis.safe_if_assumed + analysis.mines_if_assumed:
        return [
            f"{cell} is {only_if(analysis, cell)}. If so:",
            *_proof(analysis.if_assumed, cell, True),
        ]
    if analysis.proof(cell):
        verdict = "a mine" if analysis.probabilities[cell] else "safe"
        return [f"{cell} is {verdict}.", *_proof(analysis, cell, in_full=True)]
    shown, risk = analysis.position.cells[cell], analysis.probabilities[cell]
    if shown < Position.HIDDEN:
        return [f"{cell} is open: it shows {shown}."]
    if risk == 1:
        return [f"{cell} is taken as a mine because its flag is trusted."]
    fact = "some layouts that fit have a mine there, and some do not"
    paragraphs = [
        f"The chance of a mine at {cell} is {percent(risk)}: "
        f"{fact if analysis.inexact != 'tangled' else 'no proof was found either way'}."
    ]
    if analysis.safe:
        paragraphs.append(f"There is no need to guess: open {listed(analysis.safe, 'or', 4)}.")
        chances = chances_of(analysis)
        return [*paragraphs, outlook(chances), *outlook_after(chances, cell)]
    return paragraphs + _about_move(analysis, cell)


def _proof(analysis: Result, cell: Cell, in_full: bool = False) -> list[str]:
    steps, lines = analysis.proof(cell), proof_lines(analysis, cell, in_full)
    if analysis.density is None and not assumed_edges(analysis.position):
        needs_total = any(step.needs_total for step in steps)
        return [*lines, f"The mine total is {'needed' if needs_total else 'not needed'}."]
    beyond = unseen_cells(without(analysis.position, analysis.assumed))
    named = [unseen for unseen in beyond if str(unseen) in "".join(lines)]
    where = "the edge, if the board goes on there" if analysis.assumed else "the crop"
    return lines + [f"Cells such as {unseen} lie just beyond {where}." for unseen in named[:1]]
