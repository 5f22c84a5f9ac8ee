"""Reading a screenshot, step by step."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from mstools.errors import InputError
from mstools.model.cells import EDGES, Mask, checked_edges
from mstools.rules import FLAGGED, HIDDEN
from mstools.vision.counter import displays_above
from mstools.vision.counts import (
    Cells,
    crowded_edges,
    evident,
    is_cleared,
    starving_edges,
)
from mstools.vision.extent import edges_of, extent_of, without_margins
from mstools.vision.frames import framed_edges
from mstools.vision.lattices import Edges, Lattice
from mstools.vision.loading import opened
from mstools.vision.naming import named
from mstools.vision.screenshot import Screenshot, level_total
from mstools.vision.tiles import Tiles

_LEAST_WORTH, _AMPLE_WORTH = 6.0, 100.0  # three cells with signs; more than blanks alone can give
_NO_WORSE = 0.985  # a lattice that fits the edges better may lose this much to chance
_GROWTH, _MOST_GROWTHS = 16, 7  # cells on each side, and times: enough for a board 120 cells wide
_MOST_DOUBTFUL = 0.5  # of the cells that are not plainly hidden
_FEW_DOUBTS, _MANY_DOUBTS = 0.1, 0.4  # of all cells
_COVERED = 0.25  # so much of an outer line in doubt means that something lies over it
_RARELY_A_CROP = 16 * 14  # cells: no crop has just the size of a level this large
_NO_BOARD = "found no Minesweeper board in the picture"


def read_screenshot(data: bytes) -> Screenshot:
    """The board in the file of a picture. Raises `InputError`."""
    picture = opened(data)
    lattice = _board_in(picture)
    try:
        shot = _screenshot(Tiles(picture, lattice))
    except InputError:
        if other := _other_board(picture, lattice):
            return other
        raise
    return shot if shot.doubts.mean() < _FEW_DOUBTS else _other_board(picture, lattice) or shot


def _screenshot(tiles: Tiles) -> Screenshot:
    if (board := without_margins(tiles)) != tiles.lattice:
        tiles = Tiles(tiles.picture, board)
    shot = _read(tiles)
    if (clear := _uncovered(tiles, shot)) != tiles.lattice:
        shot = _read(Tiles(tiles.picture, clear), shot.cut)
    _check(shot.cells, shot.doubts, shot.cut)
    return replace(shot, counter=_counter(shot))


def _other_board(picture: Image.Image, first: Lattice) -> Screenshot | None:
    """A second board that is framed and clear, as is a game beside a solver's scribbled copy."""
    rest, (down, across) = picture.copy(), first
    ImageDraw.Draw(rest).rectangle((across.start, down.start, across.end, down.end), "black")
    with suppress(InputError):
        shot = _screenshot(Tiles(picture, _board_in(rest)))
        if not shot.cut and not shot.unproved and shot.doubts.mean() < _FEW_DOUBTS:
            return shot
    return None


def _board_in(picture: Image.Image) -> Lattice:
    edges = Edges(picture)
    board, score = _grown(picture, _likeliest(picture, edges))
    for _ in range(_MOST_GROWTHS):  # a pitch measured on a few cells drifts across many
        before = board
        board, new_score = _grown(picture, edges.refined(board))
        if new_score < _NO_WORSE * score:
            return before
        if board.shape == before.shape:
            break
        score = new_score
    return board


def _likeliest(picture: Image.Image, edges: Edges) -> Lattice:
    """The grid whose few tiles look most like cells."""
    best, most = None, _LEAST_WORTH
    for lattice in edges.lattices():
        if (score := extent_of(Tiles(picture, lattice)).score) >= most:
            best, most = lattice, score
        if most >= _AMPLE_WORTH:
            break
    if best is None:
        raise InputError(_NO_BOARD)
    return best


def _grown(picture: Image.Image, lattice: Lattice) -> tuple[Lattice, float]:
    """The board on and around a lattice, and how much speaks for it."""
    around = lattice.widened(_GROWTH, picture.size)
    rows, cols, score = extent_of(Tiles(picture, around))
    return around.part(rows, cols), score


def _read(tiles: Tiles, cut: tuple[str, ...] = ()) -> Screenshot:
    """The cells are named as if the board went on wherever no frame is drawn."""
    framed = framed_edges(tiles)
    unframed = checked_edges({*EDGES} - {*framed} | {*cut})
    cells, doubts = named(tiles, unframed)
    if starving := starving_edges(cells, unframed):
        cut, unframed = cut + starving, checked_edges(unframed + starving)
        cells, doubts = named(tiles, unframed)
    going_on, unseen = ({*edges} & {*unframed} for edges in edges_of(tiles))
    ends = {*cut, *going_on}
    ends |= {*crowded_edges(np.where(doubts, np.int8(HIDDEN), cells), unframed)}
    if ends or not _seems_whole(tiles.lattice.shape, unseen):
        ends |= unseen
    unproved = checked_edges({*unframed} - ends)
    return Screenshot(tiles.picture, tiles.lattice, cells, doubts, checked_edges(ends), unproved)


def _seems_whole(shape: tuple[int, int], unseen: set[str]) -> bool:
    """Whether a board that reaches the picture's rim at some edges more likely ends there."""
    fills_a_phone = unseen == {"left", "right"} and shape[0] > shape[1]
    return fills_a_phone or bool(level_total(shape) and shape[0] * shape[1] >= _RARELY_A_CROP)


def _counter(shot: Screenshot) -> int | None:
    """The mines left, unless the board itself speaks against that number."""
    unframed = shot.cut + shot.unproved
    left, right = displays_above(shot.picture, shot.lattice, "left" not in unframed)
    if left is None or shot.cut:
        return left
    flags, usual = int((shot.cells == FLAGGED).sum()), level_total(shot.cells.shape)
    cautious = np.where(shot.doubts, np.int8(HIDDEN), shot.cells)
    known = evident(cautious, unframed)
    most = ((cautious >= HIDDEN) & ~known.safe).sum()
    is_possible = known.mines.sum() - shot.doubts.sum() <= left + flags <= most
    # A few games have the timer on the left.
    is_swapped = right is not None and right != left and right + flags == usual
    return left if is_possible and not is_swapped else None


def _uncovered(tiles: Tiles, shot: Screenshot) -> Lattice:
    """The lattice without the last lines at cut edges that a button or a bar lies over.

    A button leaves cells in doubt, and a bar hides the border that the other lines have.
    """
    doubts, (above, left), (_, unseen) = shot.doubts, tiles.seams, edges_of(tiles)
    inwards = (
        (doubts, above),
        (doubts[::-1], above[::-1]),
        (doubts.T, left.T),
        (doubts.T[::-1], left.T[::-1]),
    )
    lost = dict.fromkeys(EDGES, 0)
    for edge, (lines, seams) in zip(EDGES, inwards, strict=True):
        is_covered = (lines.sum(axis=1) > 1) & (lines.mean(axis=1) >= _COVERED)
        is_covered[0] |= edge not in unseen and seams[0].mean() < seams[1].mean() - 0.6
        if edge in shot.cut and (count := int(is_covered.argmin())) <= len(lines) // 4:
            lost[edge] = count
    rows, cols = doubts.shape
    kept = slice(lost["top"], rows - lost["bottom"]), slice(lost["left"], cols - lost["right"])
    return tiles.lattice.part(*kept)


def _check(cells: Cells, doubts: Mask, cut: tuple[str, ...]) -> None:
    is_number = (cells > 0) & (cells < HIDDEN)
    is_new_game = (cells == HIDDEN).all() and level_total(cells.shape) and not doubts.any()
    if min(cells.shape) < 2 or not (is_new_game or (is_number & ~doubts).any()):
        raise InputError(f"{_NO_BOARD}, or no number on it")
    signs = ((cells != HIDDEN) | doubts).sum()
    if doubts.sum() > min(_MOST_DOUBTFUL * signs, _MANY_DOUBTS * cells.size):
        raise InputError(f"{_NO_BOARD} that can be read: use a sharper one, or type it")
    if not cut and is_cleared(cells):
        raise InputError("the game in the picture is over: every cell is open or a mine")
