"""What each cell of a board is, and which of them stay in doubt.

Tiles that look alike are named together. The network names the signs, and where it hesitates the
rules choose.

No tile alone says whether a blank is hidden or a zero, but the rules do: numbers need unopened
neighbours, and a zero touches no unopened cell. The patches that they settle show what each kind
looks like in this skin.

Some skins flag a cell with a colour, or with a sign of their own. Such marks are known by where
they lie: players put them on the mines that the numbers show.
"""

import numpy as np

from mstools.errors import InputError
from mstools.model.cells import Mask, neighbour_counts
from mstools.rules import FLAGGED, HIDDEN
from mstools.vision.counts import Cells, Evident, beside_unseen, evident, starved, unmet
from mstools.vision.doubts import (
    against_the_rules,
    off_the_grid,
    on_odd_ground,
    smudged,
    unfounded_zeros,
    unlike_their_name,
)
from mstools.vision.network import (
    BLANK,
    CLUTTER,
    MIDDLE,
    MINE,
    QUESTION,
    SIDE,
    SIGNS,
    Floats,
    normalised,
)
from mstools.vision.tiles import (
    SURELY_BLANK,
    Tiles,
    are_spiked,
    blank_groups,
    colour_groups,
    contrasts_of,
    distances,
    grounds_of,
    sign_groups,
)

# The cell that each sign stands for, until the blanks are told apart.
_CELL_OF = np.array([*range(BLANK), HIDDEN, FLAGGED, HIDDEN, HIDDEN, HIDDEN], np.int8)

# Evidence is in log odds.
_CLEAR, _LIKELY_MINE, _LONE_MINE, _RULED_OUT = np.log([0.85, 0.7, 0.9, 0.1])
# The network saw all signs equally often, but these are rare beside the usual digits.
_RARITY = np.array([{7: -1, 8: -1, QUESTION: -2}.get(sign, 0) for sign in range(SIGNS)])
_UNMET_NUMBER, _OVERFLAGGED_NUMBER = 3.0, 1.0
_MOST_TRIALS = 40  # of other names for a group: more doubts than this mean a poor picture
_FEW_MINES, _FEW_ZEROS = 4, 2  # so few may be blots, or a pointer
_FAINT = 0.15  # of the numbers' usual contrast

# For a patch of blanks, the odds are of being hidden, not open.
_SURE = 2.5
_NEEDED, _NOT_NEEDED, _TOUCHING = 4.0, -0.4, 3.0
_GRAIN = 2.0  # of 255: grounds that are nearer than this are no more alike for it
_FAR = 25.0  # numbers and marked cells may have colours of their own, so a wider gap says no more
_USUAL_GAP = 6.0  # between the grounds of zeros and of numbers
_NEAR_CORNERS = slice(4, SIDE, SIDE - 9)

_LEAST_STREWN = 5
_LEAST_INLAND = 20  # cells: at one mine in eight, so many hardly ever have none


def named(tiles: Tiles, cut: tuple[str, ...]) -> tuple[Cells, Mask]:
    """The cells and those in doubt. Raises `InputError` if the game is over."""
    scores, groups = _pooled(tiles)
    signs, clarity = scores.argmax(axis=-1), scores.max(axis=-1)
    # Zeros come in patches: a round sign that is always alone is some mark.
    if not (neighbour_counts(signs == 0)[signs == 0]).any():
        signs[signs == 0] = CLUTTER
    cells, is_blank = _CELL_OF[signs], (signs == BLANK) | (signs == QUESTION)
    is_unknown = (signs == MINE) | (signs == CLUTTER)
    unknown = [group for group in groups if is_unknown[group].all()]
    known = [group for group in groups if not is_unknown[group].all()]
    # An unclear sign may be a flag, so at first no number beside it is taken to need the blanks.
    cells[_fill_blanks(tiles, cells, is_blank, clarity < _CLEAR, cut)] = HIDDEN
    doubts = is_unknown | _settle_all(cells, known, scores, cut)
    is_blank &= (cells == 0) | (cells == HIDDEN)
    is_vague_flag = (clarity < _CLEAR) & (cells == FLAGGED)
    doubts |= _fill_blanks(tiles, cells, is_blank, doubts | is_vague_flag, cut)

    is_mine = (signs == MINE) & (clarity > _LIKELY_MINE)
    is_mine &= is_mine.sum() > 1 or (clarity > _LONE_MINE)
    if is_mine.sum() < _FEW_MINES:
        is_mine[is_mine] = are_spiked(tiles.pixels[is_mine])
    _check_not_lost(cells, is_mine, is_unknown)
    shown = evident(cells, cut)
    doubts |= is_vague_flag & (~shown.mines | (is_vague_flag.sum() == 1))
    colours = _odd_colours(tiles.papers, is_blank & (cells == HIDDEN), cells, shown.mines)
    for marks in unknown + colours:
        doubts |= marks
        if _are_flags(marks, cells, shown):
            cells[marks], doubts[marks] = FLAGGED, ~shown.mines[marks]
    doubts |= unlike_their_name(tiles, cells, is_blank) | off_the_grid(tiles, cells)
    doubts |= smudged(tiles, cells, is_blank) | on_odd_ground(tiles, cells, is_blank)
    doubts |= against_the_rules(tiles, cells, doubts, cut)
    return cells, doubts | unfounded_zeros(cells, doubts)


def _fill_blanks(
    tiles: Tiles, cells: Cells, is_blank: Mask, is_unclear: Mask, cut: tuple[str, ...]
) -> Mask:
    """Make each blank a zero or hidden, by the signs that are clear. Give those in doubt."""
    cautious = np.where(is_blank | is_unclear, np.int8(HIDDEN), cells)
    doubts = _tell_blanks_apart(tiles, cautious, is_blank, cut)
    cells[is_blank] = cautious[is_blank]
    return doubts


def _pooled(tiles: Tiles) -> tuple[Floats, list[Mask]]:
    """The log chances of the signs, shared within each group, and the groups, largest first."""
    scores, contrasts = tiles.log_chances.copy(), contrasts_of(tiles.pixels)
    is_unnamed = scores[..., :CLUTTER].max(axis=-1) < _CLEAR
    # What is both faint and unclear is JPEG's noise on a blank.
    is_faint = contrasts < _FAINT * np.median(np.append(contrasts[tiles.numbers > 0], 0))
    scores[is_faint & (is_unnamed | (scores[..., BLANK] > np.log(0.1)))] = SURELY_BLANK
    scores = normalised(scores + _RARITY * (scores.argmax(axis=-1, keepdims=True) < BLANK))
    is_drawn = scores[..., BLANK] < _CLEAR
    looks, groups = np.full(is_drawn.shape, -1), []
    looks[is_drawn] = sign_groups(tiles.pixels[is_drawn])
    for look in np.unique(looks[is_drawn]):
        # Small or faint signs can look alike and differ, so one that is clearly another keeps
        # its own name.
        usual = scores[looks == look].mean(axis=0).argmax()
        is_other = (scores.max(axis=-1) > _CLEAR) | (scores[..., usual] < _RULED_OUT)
        signs = np.where(is_other, scores.argmax(axis=-1), usual)
        groups += [(looks == look) & (signs == sign) for sign in np.unique(signs[looks == look])]
    for group in groups:
        scores[group] = normalised(scores[group].mean(axis=0))
    return scores, sorted(groups, key=lambda group: -group.sum())


def _settle_all(cells: Cells, groups: list[Mask], scores: Floats, cut: tuple[str, ...]) -> Mask:
    """Settle each group on which the network hesitates. Give the cells that stay in doubt."""
    doubts, trials = np.zeros(cells.shape, bool), _MOST_TRIALS
    for group in groups:
        score = scores[group][0]
        rivals = np.flatnonzero(score > score.max() - _SURE - 1)
        if len(rivals) > 1:
            trials -= 1
            doubts[group] = trials < 0 or not _settle(cells, group, score, rivals.tolist(), cut)
    return doubts


def _settle(
    cells: Cells, group: Mask, score: Floats, rivals: list[int], cut: tuple[str, ...]
) -> bool:
    """Give a group the cell that fits its looks and the rules best. Tell whether that is sure."""
    as_blank = cells[group][0] if score.argmax() in (BLANK, QUESTION) else HIDDEN
    evidence: dict[int, float] = {}
    for sign in set(rivals) - {CLUTTER}:
        cells[group] = cell = int(as_blank if sign in (BLANK, QUESTION) else _CELL_OF[sign])
        evidence[cell] = max(evidence.get(cell, -np.inf), score[sign] - _misfit(cells, cut))
    best, *others = sorted(evidence, key=lambda cell: -evidence[cell])
    cells[group] = best
    is_clear = all(evidence[best] - evidence[other] > _SURE for other in others)
    # Any cell fits the rules if it is unopened, so they cannot show that it is.
    is_untold = best >= HIDDEN and best != _CELL_OF[score[:MINE].argmax()]
    is_untold |= best == HIDDEN and score.argmax() not in (BLANK, QUESTION)  # it may be a zero
    return is_clear and not is_untold and bool(score[CLUTTER] < np.log(0.25))


def _misfit(cells: Cells, cut: tuple[str, ...]) -> float:
    overflagged = neighbour_counts(cells == FLAGGED) > cells
    overflagged &= cells < HIDDEN
    return float(_UNMET_NUMBER * unmet(cells, cut).sum() + _OVERFLAGGED_NUMBER * overflagged.sum())


def _tell_blanks_apart(tiles: Tiles, cells: Cells, is_blank: Mask, cut: tuple[str, ...]) -> Mask:
    """Turn the blanks that are open into zeros, the surest patch first. Give those in doubt."""
    grounds, doubts = grounds_of(tiles.pixels), np.zeros_like(is_blank)
    # A new game has no zeros, and a skin that writes them leaves none blank.
    if not is_blank.any() or (cells >= HIDDEN).all() or (cells == 0).sum() > _FEW_ZEROS:
        return doubts
    patches = np.array(blank_groups(grounds, is_blank))
    looks = np.array([grounds[patch].mean(axis=0) for patch in patches])
    by_rules = np.array([_by_rules(cells, patch, cut) for patch in patches])
    to_open = _gaps_to_numbers(tiles, patches, cells < HIDDEN)
    to_hidden, by_touch = np.full(len(looks), np.nan), np.zeros(len(looks))
    is_left = np.ones(len(looks), bool)
    is_bare, is_covered = (
        patches[chosen].any(axis=0) for chosen in (to_open < _USUAL_GAP, to_open > _FAR / 2)
    )
    # Looks say more where some blanks have the numbers' ground, and others are quite unlike it.
    has_two_kinds = is_bare.any() and is_covered.sum() > max(3, is_bare.sum() / 10)
    weight = 3 if has_two_kinds else 1
    while is_left.any():
        by_looks = 2.5 * np.log((to_open + _GRAIN) / (np.minimum(to_hidden, _FAR) + _GRAIN))
        at_first = weight * np.log((to_open + _GRAIN) / _USUAL_GAP)
        by_looks = np.where(np.isnan(by_looks), at_first, by_looks)
        evidence = by_rules + by_looks + by_touch.clip(-_TOUCHING, _TOUCHING)
        # Hidden patches go first, since the numbers already show what is open.
        urgency = np.maximum(np.where(evidence < _SURE, 1, 2) * evidence, -evidence)
        surest = int(np.where(is_left, urgency, -1).argmax())
        is_left[surest], patch, gaps = False, patches[surest], distances(looks, looks[surest])
        cells[patch] = HIDDEN if evidence[surest] > 0 else 0
        if abs(evidence[surest]) < _SURE:
            doubts |= patch
            continue  # a guess is no evidence for the next patch
        shore = neighbour_counts(patch) > 0
        by_touch += np.sign(evidence[surest]) * _TOUCHING * patches[:, shore].any(axis=1)
        if evidence[surest] > 0:
            to_hidden = np.fmin(to_hidden, gaps)
            continue
        to_open = np.minimum(to_open, gaps)
        # The numbers on its shore now need their other neighbours more.
        for near in np.flatnonzero(is_left & patches[:, neighbour_counts(shore) > 0].any(axis=1)):
            by_rules[near] = _by_rules(np.where(doubts, np.int8(HIDDEN), cells), patches[near], cut)
    # The rules call a cell on the numbers' ground hidden if its digit is too faint to be seen.
    has_cover = (is_covered & (cells == HIDDEN)).sum() > 3
    return doubts | (is_bare & (cells == HIDDEN) & has_two_kinds & has_cover)


def _gaps_to_numbers(tiles: Tiles, patches: Mask, is_number: Mask) -> Floats:
    """How far each patch's ground is from that of the number most like it."""
    gaps = []
    for along in MIDDLE, _NEAR_CORNERS:  # a tall digit reaches into the middle of the rims
        grounds = grounds_of(tiles.pixels, along)
        looks = (grounds[patch].mean(axis=0) for patch in patches)
        gaps.append([distances(grounds[is_number], look).min(initial=_FAR) for look in looks])
    return np.min(gaps, axis=0)


def _by_rules(cells: Cells, patch: Mask, cut: tuple[str, ...]) -> float:
    """The evidence from what goes wrong, and what does not, if a patch is made of zeros."""
    shore = neighbour_counts(patch) > 0
    needy = starved(np.where(patch, np.int8(0), cells), cut) & ~starved(cells, cut)
    against = needy.sum() + (shore & (cells == FLAGGED)).sum()
    content = (shore & (cells < HIDDEN) & ~needy & ~beside_unseen(cells, cut)).sum()
    # One misread sign must not make a whole opening hidden.
    evidence = _NEEDED * against + _NOT_NEEDED * (max(0, content - 8) if against else content)
    return float(np.clip(evidence, -1 if against else -1.5 * _NEEDED, 3 * _NEEDED))


def _odd_colours(papers: Floats, is_hidden: Mask, cells: Cells, mines: Mask) -> list[Mask]:
    """The hidden blanks of each colour that stands apart from the usual one."""
    groups = colour_groups(papers, is_hidden)
    groups.sort(key=lambda group: (-(group & ~mines).sum(), -group.sum()))
    # Stark chequers, unlike flags, colour a good part of the cells far from any number.
    inland = _inland(cells)
    return [group for group in groups[1:] if (group & inland).sum() <= inland.sum() / 3]


def _are_flags(marks: Mask, cells: Cells, known: Evident) -> bool:
    """Whether some marks that look alike lie where flags would, in a skin that shows no others."""
    right, wrong = (marks & known.mines).sum(), (marks & known.safe).sum()
    return bool(right >= max(2, marks.sum() / 4, 5 * wrong) and not (cells == FLAGGED).any())


def _check_not_lost(cells: Cells, shown: Mask, marks: Mask) -> None:
    """Raise `InputError` if a game is lost, by the mines `shown` and by its unknown `marks`."""
    inland = _inland(cells)
    # A lost game shows every mine, or else the fatal one among the flags.
    is_spared = inland.sum() >= _LEAST_INLAND and not (shown & inland).any()
    if shown.any() and ((cells == FLAGGED).any() or not is_spared):
        raise InputError("the game in the picture is over: it shows the mines")
    strewn = (marks & inland & (neighbour_counts(marks) < 2)).sum()
    if strewn >= max(_LEAST_STREWN, marks.sum() / 5):
        raise InputError("the game in the picture seems over: it has marks far from any number")


def _inland(cells: Cells) -> Mask:
    """The unopened cells that touch no open one."""
    return (cells >= HIDDEN) & (neighbour_counts(cells < HIDDEN) == 0)
