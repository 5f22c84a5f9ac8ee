"""Which tiles of a lattice are the board, and at which edges it goes on.

Each tile speaks for or against being a cell, and the board is the rectangle with most in favour.
A sign speaks for it, and so does a blank with borders, since the lines between cells do not go on
into a frame.
"""

from typing import NamedTuple

import numpy as np

from mstools.model.cells import EDGES, Mask, neighbour_counts
from mstools.vision.lattices import Lattice, runs
from mstools.vision.network import BLANK, CLUTTER, SIDE, Floats
from mstools.vision.screenshot import level_total
from mstools.vision.tiles import MARGIN, Tiles

# What a tile says for a rectangle that holds it.
_SIGN, _BORDERED, _PLAIN, _FOREIGN, _CLUTTERED, _CUT = 2.0, 1.0, -0.1, -1.0, -2.0, -1000.0
_SAME_COLOUR = 8  # of 255
_FAINTEST_BEYOND = 5.5  # of 255: above JPEG's echoes, and below the faintest chequers in use
_AT_LINE = slice(SIDE // 2 - 4, SIDE // 2 + 2)  # clear of the digits on both sides
_FAINT_LINE = 48  # of 255
_SOME_LINES, _MOST_LINES = 0.3, 0.7  # of those that end at an edge
_SOME_SEAMS, _MOST_SEAMS = 0.4, 0.85  # of those between the tiles of a line
_LEAST_FRAME = 4  # in a tile's pixels: anything nearer may be the cell's own border


class Extent(NamedTuple):
    rows: slice
    cols: slice
    score: float  # how much speaks for a board here


def extent_of(tiles: Tiles) -> Extent:
    """The rectangle of tiles that looks most like a board."""
    chances = np.exp(tiles.log_chances)
    blank, clutter = chances[..., BLANK], chances[..., CLUTTER]
    likeliest = np.delete(chances, [BLANK, CLUTTER], axis=-1).max(axis=-1)
    signs = likeliest * np.where(tiles.borders() >= 2, _SIGN, _SIGN / 2)
    drawn = np.where(tiles.is_whole, signs + clutter * _CLUTTERED, _CUT)
    # The numbers of a first rough rectangle show what the blanks of this skin look like.
    rows, cols, _ = _richest(drawn + blank * np.where(tiles.borders() >= 3, 0.2, -0.2))
    numbers = np.zeros(blank.shape, int)
    numbers[rows, cols] = tiles.numbers[rows, cols]
    rows, cols, score = _richest(drawn + blank * _scores_of_blanks(tiles, numbers))
    is_empty = tiles.is_blank & tiles.is_whole & _like_open(tiles, numbers > 0)
    above, left = tiles.seams
    rows = _with_empty_lines(rows, is_empty[:, cols], above[:, cols])
    return Extent(rows, _with_empty_lines(cols, is_empty[rows].T, left[rows].T), score)


def without_margins(board: Tiles) -> Lattice:
    """The lattice without any outer lines that lack the borders which its other cells have.

    A margin can be as wide as a cell, have the cells' colour, and even a clock's digits on it.
    """
    (above, left), papers = board.clear_seams, board.papers
    is_cover = _seamless_cover(board, board.numbers)
    has_number = board.numbers > 1  # a frame's stripe can pass for a column of ones
    rows = _bordered_lines(left[:, 1:-1], papers, is_cover, has_number)
    cols = _bordered_lines(above[1:-1].T, papers.swapaxes(0, 1), is_cover.T, has_number.T)
    return board.lattice.part(rows, cols)


def _bordered_lines(seams: Mask, papers: Floats, is_cover: Mask, has_number: Mask) -> slice:
    """The longest run of lines with `seams` between their tiles, or like other tiles without."""
    if seams.shape[1] < 2 or not (is_bordered := seams.mean(axis=1) > _SOME_SEAMS).any():
        return slice(0, len(seams))
    is_kept = is_bordered | has_number.any(axis=1)
    for line in np.flatnonzero(~is_kept):
        is_alike = _like(papers[is_bordered], papers[line])
        borders = seams[is_bordered][is_alike[:, 1:] & is_alike[:, :-1]]
        is_kept[line] = borders.mean() < _MOST_SEAMS if len(borders) else is_cover[line].any()
    return max(runs(is_kept), key=lambda run: run.stop - run.start)


def edges_of(board: Tiles) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The edges at which the board is seen to go on, and those with nothing seen beyond them."""
    (down, across), (width, height), mosaic = board.lattice, board.picture.size, board.mosaic
    rooms = np.array([down.start, height - down.end, across.start, width - across.end])
    rooms *= SIDE / np.repeat([down.pitch, across.pitch], 2)
    turned, covers = mosaic.swapaxes(0, 1), board.papers[_seamless_cover(board, board.numbers)][:1]
    is_centred = np.abs(rooms - rooms[[1, 0, 3, 2]]) < 2  # so between margins, and hardly cut
    sides = zip(EDGES, (mosaic, mosaic[::-1], turned, turned[::-1]), rooms, is_centred, strict=True)
    shares = {
        edge: _going_on(side, room, covers, may_be_cells=room < SIDE and not is_margin)
        * (room < SIDE or _has_papers(side, board.papers))
        for edge, side, room, is_margin in sides
        if room >= _LEAST_FRAME
    }
    # Beside a board of a standard size, a few lines are rather those of buttons.
    is_whole = level_total(board.lattice.shape) and max(shares.values(), default=0) < _MOST_LINES
    cut = (edge for edge, share in shares.items() if share >= _SOME_LINES and not is_whole)
    return tuple(cut), tuple(edge for edge in EDGES if edge not in shares)


def _with_empty_lines(lines: slice, is_empty: Mask, seams: Mask) -> slice:
    """The lines and any of mere zeros without borders beside them, if a rim is drawn past those."""

    def more(empties: Mask, borders: Mask) -> int:
        is_rim = borders.mean(axis=1) > 0.8
        count = int(is_rim.argmax())
        return count if empties[:count].all() and borders[0].mean() < 0.5 else 0

    before = more(is_empty[: lines.start][::-1], seams[lines.start :: -1])
    return slice(
        lines.start - before, lines.stop + more(is_empty[lines.stop :], seams[lines.stop :])
    )


def _going_on(mosaic: Floats, room: float, covers: Floats, may_be_cells: bool) -> float:
    """The share of the columns whose lines, or seamless cover, go on into the `room` above."""
    above = slice(MARGIN - min(round(room), 2 * _LEAST_FRAME), MARGIN - _LEAST_FRAME + 1)
    if mosaic.shape[1] <= 2 * MARGIN + SIDE:
        return 1  # a single column has no such lines
    inside = slice(MARGIN + SIDE // 6, MARGIN + SIDE // 3)
    columns = mosaic[:, MARGIN + SIDE // 2 : -MARGIN - SIDE // 2]
    lines = np.array([columns[rows].mean(axis=0).reshape(-1, SIDE, 3) for rows in (above, inside)])
    steps = np.abs(lines[:, :, 2:] - lines[:, :, :-2]).max(axis=3)
    beyond, within = steps[0].max(axis=1), steps[1, :, _AT_LINE].max(axis=1)
    is_line = beyond > max(_FAINTEST_BEYOND, np.median(within) / 5)
    if _like(lines[0, :, 0], covers).any():
        return 1
    # Faint lines are easily lost, so then the cells' own colours past the edge must do.
    outer, inner = np.median(lines, axis=2)
    is_same = np.abs(outer - inner).max(axis=1) < _SAME_COLOUR
    is_unframed = may_be_cells and is_same.mean() > _MOST_LINES
    least = _SOME_LINES if is_unframed and np.median(within) < _FAINT_LINE else 0
    return max(float(is_line.mean()), least)


def _has_papers(mosaic: Floats, papers: Floats) -> bool:
    """Whether the colours above the board are at all like those of its cells."""
    above = mosaic[: MARGIN - _LEAST_FRAME, MARGIN:-MARGIN:_LEAST_FRAME]
    return bool(_like(above, papers.reshape(-1, 3)).mean() > _SOME_LINES)


def _scores_of_blanks(tiles: Tiles, numbers: Floats) -> Floats:
    is_number = numbers > 0
    is_shore = tiles.is_blank & (neighbour_counts(is_number) > 0)
    is_like_open = _like_open(tiles, is_number)
    is_known = is_like_open | _like(tiles.papers, tiles.papers[is_shore]) | ~is_shore.any()
    is_inland = is_shore & (tiles.borders() < 3) & _between(is_number & is_like_open)
    is_plain = is_like_open | _like(tiles.papers, tiles.papers[is_inland])
    return np.select(
        [_seamless_cover(tiles, numbers), tiles.borders() >= 3, is_plain],
        [_BORDERED, np.where(is_known, _BORDERED, _BORDERED / 2), _PLAIN],
        _FOREIGN,
    )


def _seamless_cover(tiles: Tiles, numbers: Floats) -> Mask:
    """The hidden cells, if the skin draws them as one shape without borders between them.

    Unlike a background, they are what the numbers beside them need, and all that those need.
    Unlike the margin of a crop, they reach in among the numbers, or else have faint lines.
    """
    is_like_open = _like_open(tiles, numbers > 0)
    numbers = numbers * is_like_open
    is_number = numbers > 0
    is_shore = tiles.is_blank & ~is_like_open & (neighbour_counts(is_number) > 0)
    is_boxed = tiles.borders(2 * _SAME_COLOUR) == 4  # more than JPEG's echoes of an edge
    is_lined = tiles.borders() >= 3
    is_marked = ~tiles.is_blank & ~is_number
    while is_shore.any():
        is_cover = tiles.is_blank & _like(tiles.papers, tiles.papers[is_shore][:1])
        needy = (numbers > neighbour_counts(~is_number & ~is_cover)).sum()
        is_needed = needy > (is_number & (neighbour_counts(is_cover) > 0)).sum() / 12
        is_enough = (
            numbers > 8 - neighbour_counts(~is_marked & ~is_cover)
        ).sum() < is_number.sum() / 6
        is_margin = not (is_cover & (_between(is_number) | is_lined)).any()
        if is_needed and is_enough and not is_margin and is_boxed[is_shore & is_cover].mean() < 0.4:
            return is_cover
        is_shore &= ~is_cover
    return np.zeros_like(is_shore)


def _like_open(tiles: Tiles, is_number: Mask) -> Mask:
    """The tiles with a paper that many numbers have, so not that of a counter's digits."""
    papers = tiles.papers[is_number][:500]
    shares = (np.abs(papers[:, None] - papers).max(axis=-1) < _SAME_COLOUR).sum(axis=1)
    return _like(tiles.papers, papers[shares >= len(papers) / 5])


def _between(chosen: Mask) -> Mask:
    """The tiles of the smallest rectangle that holds the chosen ones."""
    inside, (rows, cols) = np.zeros_like(chosen), chosen.nonzero()
    if len(rows):
        inside[rows.min() : rows.max() + 1, cols.min() : cols.max() + 1] = True
    return inside


def _like(colours: Floats, examples: Floats) -> Mask:
    """Which of the colours are among the examples."""
    palette = np.unique(examples // 4 * 4 + 2, axis=0)[:64]
    return (np.abs(colours[..., None, :] - palette).max(axis=-1) < _SAME_COLOUR).any(axis=-1)


def _richest(scores: Floats) -> Extent:
    """The rectangle with the greatest sum."""
    sums = np.pad(scores.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    best = Extent(slice(0, 1), slice(0, 1), -np.inf)
    for top in range(len(scores)):
        bands = sums[top + 1 :] - sums[top]
        gains = bands[:, 1:] - np.minimum.accumulate(bands[:, :-1], axis=1)
        height, right = map(int, np.unravel_index(gains.argmax(), gains.shape))
        if gains[height, right] > best.score:
            left = int(bands[height, : right + 1].argmin())
            best = Extent(slice(top, top + height + 1), slice(left, right + 1), float(gains.max()))
    return best
