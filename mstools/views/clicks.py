"""A game's clicks in words: their counts, and where they were lost."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from string import ascii_lowercase

from rich.segment import Segment
from rich.style import Style

from mstools.colours import BEST_MOVE, MINE_CELL, NUMBERS, Colours
from mstools.model.board import Board
from mstools.model.game import Move
from mstools.model.position import Position
from mstools.review.efficiency import ClickReview, Place
from mstools.review.replay import Replay
from mstools.rules import Cell
from mstools.views.analysis import wrapped
from mstools.views.efficient import action_text
from mstools.words import counted, listed

HINDSIGHT = "This is hindsight, with the mines known."

_CELL_WIDTH, _RULER_WIDTH = 3, 4
_MARGIN, _MOST_SIDE = 2, 20  # cells drawn around a line, and along a side at most
_HIDDEN = Colours("#1a1a1a", "#bcbcbc")


def fewest_text(board: Board, clicks: int, exact: bool) -> str:
    """A board's fewest clicks, with the efficiency that they give."""
    doubt = "" if exact else "; the best found, not proved"
    return f"{clicks:,} (efficiency {board.bbbv / clicks:.1%}{doubt})"


def click_facts(replay: Replay, review: ClickReview) -> list[tuple[str, str]]:
    """The counts that are known, each with its label."""
    figures, facts = review.figures, {}
    if figures.chords is not None:
        kinds = f"{figures.left_clicks:,} left, {figures.right_clicks:,} right"
        facts["Clicks"] = f"{kinds}, {counted(figures.chords, 'chord')}"
    if figures.wasted_clicks is not None:
        unused = f"{counted(figures.unused_flags, 'flag')} that no chord used"
        facts["Wasted"] = f"{counted(figures.wasted_clicks, 'click')}; {unused}"
    if figures.throughput is not None:
        facts["Correctness"] = f"{figures.correctness:.1%} (clicks that were not wasted)"
        facts["Throughput"] = f"{figures.throughput:.3f} (3BV for each of those)"
    if figures.fewest_clicks:
        exact = figures.fewest_clicks_exact
        facts["Fewest"] = fewest_text(replay.board, figures.fewest_clicks, exact)
    return list(facts.items())


def balance_text(replay: Replay, review: ClickReview) -> str:
    """How many clicks were lost, and by what kinds of click; or why that is not told."""
    if replay.resumable:
        return "The cost of each click is told once the game has ended: it gives the mines away."
    if not review.clicks:
        return "No click was made."
    first, left = review.fewest_before[0], review.fewest_before[-1]
    if first is None or left is None:
        part = "only your later clicks are judged" if left is not None else "no click is judged"
        return f"The board is too large to count at every click, so {part}."
    made = replay.clicks - (replay.log.status == "lost")
    start = "" if replay.log.opening is None else " after the start that was opened for you"
    if replay.won:
        text = f"You took {counted(made, 'click')}"
    else:
        when = "Before the fatal click you" if replay.log.status == "lost" else "You"
        text = f"{when} had taken {counted(made, 'click')}, and {left:,} more were needed"
    if made + left == first:
        return f"{text}: no fewer would do{start}."
    text += f", where {first:,} would do{' in all' * (not replay.won)}{start}."
    losses = _losses(review)
    if len(losses) == 1:
        return f"{text} You lost {losses.total():,} to {listed(losses)}."
    shares = (f"{clicks:,} to {name}" for name, clicks in losses.most_common())
    return f"{text} You lost {losses.total():,}: {listed(shares)}."


def _losses(review: ClickReview) -> Counter[str]:
    names = {"click": "left clicks", "flag": "flags", "chord": "chords"}
    lost = Counter({"wasted clicks": review.unrecorded})
    judged = zip(review.clicks, review.effective, review.costs, strict=True)
    for click, is_effective, cost in judged:
        lost[names[click.kind] if is_effective else "wasted clicks"] += cost or 0
    return +lost


def click_name(review: ClickReview, index: int) -> str:
    click = review.clicks[index]
    is_lifting = bool(click.moves) and click.moves.start in review.liftings
    return f"{'unflag' if is_lifting else click.kind} {click.cell or 'off the board'}"


def place_title(review: ClickReview, place: Place) -> str:
    first, last = place.clicks[0], place.clicks[-1]
    span = f"Click {first + 1}" if first == last else f"Clicks {first + 1} to {last + 1}"
    time = review.clicks[first].time
    return f"{span}{'' if time is None else f', at {time:.1f} s,'} cost {place.cost}"


def place_text(review: ClickReview, place: Place) -> str:
    """The player's clicks against the better line, by what each leaves to be done."""
    before, after = (
        review.fewest_before[at] or 0 for at in (place.clicks.start, place.clicks.stop)
    )
    yours = f"Your {counted(len(place.clicks), 'click')} left {after:,} to go"
    if not place.better_line:
        return f"{yours}, and opened nothing."
    line = len(place.better_line)
    return f"{yours}. The better line opens as much in {line:,}, and leaves {before - line:,}."


def coach_text(review: ClickReview, index: int) -> str:
    """Whether a costly click was bad luck, by the move of a player who cannot see the mines."""
    if (advice := review.advice.get(index)) is None:
        return ""
    if advice.is_followed:
        return f"Your {click_name(review, index)} was bad luck: the coach would have played it too."
    text = f"Without seeing the mines, the coach would {action_text(advice.action)}."
    if advice.cost is None:
        return f"{text} That would have hit a mine."
    if advice.cost >= (review.costs[index] or 0):
        return f"{text} That would have cost {advice.cost}, so yours was no worse."
    return f"{text} That would have cost {advice.cost or 'nothing'}."


def places_drawing(review: ClickReview, width: int) -> Iterator[Segment]:
    """Each of the costliest places, with its better line in letters on the board."""
    for place in review.places:
        text = f"{place_title(review, place)}. {place_text(review, place)}"
        wasted = sum(not review.effective[index] for index in place.clicks)
        why = (
            f"{wasted} of them were wasted." if wasted > 1 else coach_text(review, place.clicks[0])
        )
        text = f"{text} {why}".rstrip()
        lettered = dict(zip(ascii_lowercase, place.better_line, strict=False))
        lines = ["", wrapped(text, width)]
        if any(review.clicks[index].moves for index in place.clicks):
            lines += ["", *_lines_side_by_side(review, place, lettered)]
        yield Segment("".join(f"{line}\n" for line in lines))
        if lettered:
            yield Segment.line()
            yield from _line_drawing(place.position, lettered, width)


def _lines_side_by_side(review: ClickReview, place: Place, lettered: dict[str, Move]) -> list[str]:
    yours = ["  cost  yours"]
    for index in place.clicks:
        idle = "" if review.clicks[index].moves else " did nothing"
        yours.append(f"{review.costs[index] or '':>6}  {click_name(review, index)}{idle}")
    better = [f"{letter}  {kind} {cell}" for letter, (kind, cell) in lettered.items()]
    if rest := len(place.better_line) - len(better):
        better.append(f"   and {rest:,} more")
    column, title = max(map(len, yours)) + 4, "   better" if better else ""
    pairs = zip_longest(yours, [title, *better], fillvalue="")
    return [f"{left:<{column}}{right}".rstrip() for left, right in pairs]


def _line_drawing(position: Position, line: dict[str, Move], width: int) -> Iterator[Segment]:
    letters = defaultdict[Cell, str](str)
    for letter, move in line.items():
        letters[move.cell] += letter
    down, across = zip(*letters, strict=True)
    rows = _span(down, position.rows, _MOST_SIDE)
    cols = _span(across, position.cols, min(_MOST_SIDE, (width - _RULER_WIDTH) // _CELL_WIDTH))
    yield Segment(" " * _RULER_WIDTH + "".join(f"{col:^{_CELL_WIDTH}}" for col in cols).rstrip())
    for row in rows:
        yield Segment(f"\n{row:>{_RULER_WIDTH - 1}} ")
        for col in cols:
            sign, colours = _sign(int(position.cells[row, col]), letters[row, col])
            yield Segment(f"{sign:^{_CELL_WIDTH}}", Style(color=colours.ink, bgcolor=colours.paper))
    yield Segment.line()


def _span(places: tuple[int, ...], length: int, most: int) -> range:
    """The rows or columns around some places: if they lie too far apart, around the last."""
    start, stop = max(min(places) - _MARGIN, 0), min(max(places) + _MARGIN + 1, length)
    start = max(start, min(places[-1] - most // 2, stop - most))
    return range(start, min(stop, start + max(most, 1)))


def _sign(shown: int, letters: str) -> tuple[str, Colours]:
    if letters:
        return f"{shown if shown < Position.HIDDEN else ''}{letters}", BEST_MOVE
    if shown < Position.HIDDEN:
        return str(shown or ""), NUMBERS[shown]
    return ("F", MINE_CELL) if shown == Position.FLAGGED else (".", _HIDDEN)
