"""An analysis in words: the move to make, and why."""

from collections.abc import Sequence

from mstools.model.position import Position
from mstools.rules import Cell
from mstools.solver.advice import Move, Reason
from mstools.solver.analysis import Analysis
from mstools.solver.clashes import wrong_flags_text
from mstools.solver.proofs import Proof
from mstools.solver.wording import counted, listed, sentence

_MOVES_SHOWN = 5
_STEPS_SHOWN = 6  # of a proof that was not asked for
_SAME_RISK = 1e-9

_REASONS: dict[Reason, str] = {
    "random": "This strategy guesses at random.",
    "safest": "No cell is less likely to be a mine.",
    "endgame": "A search of the rest of the game finds that no move wins more often.",
    "isolated": (
        "Nothing elsewhere can tell more about this region, so its guess cannot be avoided, "
        "and a search of the region finds no better one."
    ),
    "fifty-fifty": (
        "It is in a 50/50 that cannot be avoided. Taken now, its number may spare another guess."
    ),
    "follow-up": "It has the best follow-up: the best chance to survive this click and the next.",
}
_FIRST_CLICKS = {
    "safe": "the first click is never a mine",
    "zero": "the first click always opens a zero",
    "xp": "a mine under the first click is moved away",
    "any": "the first click may be a mine",
}


def percent(chance: float) -> str:
    """To a tenth, and never 0% or 100% for what is not certain."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def table(columns: dict[str, list[str]]) -> list[str]:
    """Indented lines, without the columns that are empty."""
    filled = [[title, *entries] for title, entries in columns.items() if any(entries)]
    aligned = [[entry.rjust(max(map(len, column))) for entry in column] for column in filled]
    return [f"  {'   '.join(row)}".rstrip() for row in zip(*aligned, strict=True)]


def heading(analysis: Analysis) -> str:
    position = analysis.position
    text = f"{position.rows}x{position.cols}, {counted(position.mines, 'mine')} in all"
    if flags := len(position.flags):
        text += f", {counted(flags, 'flag')} ({'trusted' if analysis.trust_flags else 'checked'})"
    return text if analysis.exact else f"{text}. The chances are estimates"


def commentary(analysis: Analysis, why: Cell | None = None) -> list[str]:
    """Paragraphs about the position, or about one cell of it."""
    paragraphs = []
    if not analysis.exact:
        paragraphs.append(
            "The position is too tangled to count exactly, so each chance is an estimate. Cells "
            "marked safe or mine are proved, but there may be more."
        )
    if analysis.wrong_flags:
        paragraphs.append(sentence(f"{wrong_flags_text(analysis.wrong_flags)}: no mine is there"))
    return paragraphs + (_about_move(analysis) if why is None else _about_cell(analysis, why))


def proof_lines(analysis: Analysis, cell: Cell, most: int | None = _STEPS_SHOWN) -> list[str]:
    """The steps that prove a cell. Unless all are wanted, mines that have flags go unproved."""
    steps, flags = analysis.proof(cell), set(analysis.position.flags)
    shown = steps if most is None else [s for s in steps if not _is_flagged(s, flags)][-most:]
    lines = [f"  {number}. {step}" for number, step in enumerate(shown, 1)]
    if skipped := len(steps) - len(shown):
        lines.insert(0, f"  (after {counted(skipped, 'earlier step')})")
    return lines


def _is_flagged(proof: Proof, flags: set[Cell]) -> bool:
    return proof.is_mine and flags.issuperset(proof.cells)


def _about_move(analysis: Analysis, also: Sequence[Move] = ()) -> list[str]:
    if (cell := analysis.easiest_safe) is not None:
        count = len(analysis.safe)
        which = "the only safe cell" if count == 1 else f"the easiest of {count:,} safe cells"
        return [f"Best move: {cell}, {which}.", *_proof(analysis, cell, _STEPS_SHOWN)]
    if analysis.reason == "finished":
        return ["The game is won: every cell that is still hidden is a mine."]
    best = analysis.moves[0]
    if analysis.reason == "opening":
        rule = analysis.first_click
        return [
            f"Best move: {best.cell}. Nothing is open yet, and under the first-click rule "
            f"{rule!r} {_FIRST_CLICKS[rule]}. The chances above are those without protection."
        ]
    paragraphs = [
        f"Best move: {best.cell}, with a {percent(best.risk)} chance of a mine. "
        f"No cell is {'certainly safe' if analysis.exact else 'proved safe'}.",
        " ".join([_REASONS[analysis.reason], *_about_safest(analysis)]),
    ]
    if analysis.win_probability is not None:
        paragraphs.append(f"Perfect play wins {percent(analysis.win_probability)} from here.")
    return [*paragraphs, "", *_move_table([*analysis.moves[:_MOVES_SHOWN], *also])]


def _about_safest(analysis: Analysis) -> list[str]:
    """What is wrong with the safest cell, if it is not the best."""
    best, risks = analysis.moves[0], analysis.probabilities
    safest = min(analysis.position.hidden, key=risks.__getitem__)
    if risks[safest] > best.risk - _SAME_RISK:
        return []
    rivals = (move for move in analysis.moves if move.risk < risks[safest] + _SAME_RISK)
    rival = next(rivals, Move(safest, risks[safest]))
    text = f"{rival.cell} is safer, at {percent(rival.risk)}"
    if rival.dead:
        text += ", but dead: it can show only one number, so it would teach nothing"
    elif rival.win_probability is not None:
        text += f", but wins {percent(rival.win_probability)}"
    elif rival.score is not None:
        text += f", but scores {rival.score:.3f}"
    return [f"{text}."]


def _move_table(moves: list[Move]) -> list[str]:
    columns = {
        "move": [str(move.cell) for move in moves],
        "mine": [percent(move.risk) for move in moves],
        "score": ["" if move.score is None else f"{move.score:.3f}" for move in moves],
        "win": ["" if m.win_probability is None else percent(m.win_probability) for m in moves],
        "": ["dead" if move.dead else "" for move in moves],
    }
    return table(columns)


def _about_cell(analysis: Analysis, cell: Cell) -> list[str]:
    if analysis.proof(cell):
        verdict = "a mine" if analysis.probabilities[cell] else "safe"
        return [f"{cell} is {verdict}.", *_proof(analysis, cell, None)]
    shown, risk = analysis.position.cells[cell], analysis.probabilities[cell]
    if shown < Position.HIDDEN:
        return [f"{cell} is open: it shows {shown}."]
    if risk == 1:
        return [f"{cell} is taken as a mine because its flag is trusted."]
    fact = "some layouts that fit have a mine there, and some do not"
    paragraphs = [
        f"{cell} has a {percent(risk)} chance of a mine: "
        f"{fact if analysis.exact else 'no proof was found either way'}."
    ]
    if analysis.safe:
        return [*paragraphs, f"There is no need to guess: open {listed(analysis.safe, 'or', 4)}."]
    ranked = [move for move in analysis.moves[_MOVES_SHOWN:] if move.cell == cell]
    return paragraphs + _about_move(analysis, ranked)


def _proof(analysis: Analysis, cell: Cell, most: int | None) -> list[str]:
    needs_total = any(step.needs_total for step in analysis.proof(cell))
    note = f"The mine total is {'needed' if needs_total else 'not needed'}."
    return [*proof_lines(analysis, cell, most), note]
