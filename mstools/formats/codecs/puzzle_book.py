"""Boards to print: puzzles, and then their solutions."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np
import numpy.typing as npt

from mstools.colours import NUMBERS
from mstools.errors import InputError, needs_extra
from mstools.formats.codec import Batch, Codec
from mstools.model.board import Board
from mstools.model.cells import neighbour_counts
from mstools.model.position import Position, known_total
from mstools.words import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.path import Path

_SIGNATURES = {"pdf": rb"%PDF-", "svg": rb"(<\?xml[^<]*<!DOCTYPE |<)svg\b"}
_MOST_BOARDS = {"pdf": 1000, "png": 24, "svg": 24}  # the last two are a single sheet
_LONGEST_SIDE = 100  # cells; on a page, one is then under 2 mm wide
_MOST_SHEET_CELLS = 40_000

# Lengths are in inches. The margin also keeps an A4 page within US Letter.
_PAGE, _MARGIN = (8.27, 11.69), 0.7
_PUZZLE_CELL, _SOLUTION_CELL = 0.3, 0.18
_GAP, _CAPTION = 0.3, 0.25
_DPI = 150

_MINE = Position.FLAGGED + 1
_COVER, _RULING, _INK = "#c9c9c9", "#808080", "#1a1a1a"

_Drawable = TypeVar("_Drawable", Board, Position)


class _Panel(NamedTuple):
    caption: str
    cells: npt.NDArray[np.int8]  # a position's codes, or `_MINE`


class _Place(NamedTuple):
    """Where a panel's grid is, from the top left of the margins."""

    panel: _Panel
    left: float
    top: float
    cell: float


def puzzle_book(boards: Iterable[Board], format: str) -> bytes:
    """A PDF of pages, or one sheet as PNG or SVG."""
    with needs_extra("matplotlib", "plot"):
        import matplotlib  # noqa: F401 - before any board is made

    most = _MOST_BOARDS[format]
    taken = [_checked(board) for board in islice(boards, most + 1)]
    if not taken:
        raise InputError("there is no board to draw")
    cells = 0 if format == "pdf" else sum(board.mined.size for board in taken)
    if len(taken) > most or cells > _MOST_SHEET_CELLS:
        limit = f"{most:,} boards" if len(taken) > most else f"{_MOST_SHEET_CELLS:,} cells"
        other = "" if format == "pdf" else "a .pdf or "
        raise InputError(f"one {format} holds at most {limit}: write to {other}a folder")
    puzzles = [_puzzle(board, number) for number, board in enumerate(taken, 1)]
    solutions = [_solution(board, number) for number, board in enumerate(taken, 1)]
    return _drawn([(puzzles, _PUZZLE_CELL), (solutions, _SOLUTION_CELL)], format)


def position_picture(position: Position, format: str) -> bytes:
    panel = _Panel(counted(known_total(position), "mine"), _checked(position).cells)
    return _drawn([([panel], _PUZZLE_CELL)], format)


def _checked(grid: _Drawable) -> _Drawable:
    if (side := max(grid.rows, grid.cols)) > _LONGEST_SIDE:
        raise InputError(f"a picture holds at most {_LONGEST_SIDE} cells a side, not {side:,}")
    return grid


def _puzzle(board: Board, number: int) -> _Panel:
    from mstools.formats.paper import printed_cells  # late: it loads Numba

    return _Panel(f"Puzzle {number}: {counted(board.mines, 'mine')}", printed_cells(board))


def _solution(board: Board, number: int) -> _Panel:
    return _Panel(f"Solution {number}", np.where(board.mined, _MINE, neighbour_counts(board.mined)))


def _drawn(parts: Sequence[tuple[list[_Panel], float]], format: str) -> bytes:
    """Each part is some panels and the size of their cells. In a PDF it begins a page."""
    with needs_extra("matplotlib", "plot"):
        from matplotlib import rc_context
        from matplotlib.backends.backend_pdf import PdfPages

    side = max(max(panel.cells.shape) for panels, _ in parts for panel in panels)
    width, height = (length - 2 * _MARGIN for length in _PAGE)
    picture = io.BytesIO()
    # Without dates and random names, equal boards give equal bytes.
    with rc_context({"svg.hashsalt": "mstools", "pdf.fonttype": 42}):
        if format == "pdf":
            with PdfPages(picture, metadata={"CreationDate": None}) as book:
                for panels, cell in parts:
                    for page in _pages(panels, cell, width, height):
                        book.savefig(_figure(page, _PAGE, _MARGIN))
        else:
            places, size = _sheet(parts, max(width, side * _SOLUTION_CELL))
            metadata = {"Date": None} if format == "svg" else None
            _figure(places, size, _GAP).savefig(picture, format=format, dpi=_DPI, metadata=metadata)
    return picture.getvalue()


def _pages(
    panels: list[_Panel], cell: float, width: float, height: float, top: float = 0
) -> list[list[_Place]]:
    """The panels set like words in lines, with smaller cells for one that would not fit."""
    pages: list[list[_Place]] = [[]]
    left, bottom = 0.0, top
    for panel in panels:
        rows, cols = panel.cells.shape
        size = min(cell, width / cols, (height - _CAPTION) / rows)
        if left and left + _width(panel, size) > width:
            left, top = 0, bottom + _GAP
        if pages[-1] and top + _CAPTION + rows * size > height:
            pages.append([])
            left = top = bottom = 0
        pages[-1].append(_Place(panel, left, top + _CAPTION, size))
        left, bottom = left + _width(panel, size) + _GAP, max(bottom, top + _CAPTION + rows * size)
    return pages


def _width(panel: _Panel, cell: float) -> float:
    letter = 0.08
    return max(panel.cells.shape[1] * cell, len(panel.caption) * letter)


def _sheet(
    parts: Sequence[tuple[list[_Panel], float]], width: float
) -> tuple[list[_Place], tuple[float, float]]:
    """One part below the other, and the size of a sheet that just holds them."""
    places: list[_Place] = []
    bottom = -_GAP
    for panels, cell in parts:
        places += _pages(panels, cell, width, np.inf, bottom + _GAP)[0]
        bottom = max(place.top + len(place.panel.cells) * place.cell for place in places)
    right = max(place.left + _width(place.panel, place.cell) for place in places)
    return places, (right + 2 * _GAP, bottom + 2 * _GAP)


def _figure(places: list[_Place], size: tuple[float, float], margin: float) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=size)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(-margin, size[0] - margin), ylim=(size[1] - margin, -margin))
    axes.set_axis_off()
    for place in places:
        _draw(axes, place)
    return figure


def _draw(axes: "Axes", place: _Place) -> None:
    """One artist for each kind of mark: one a cell would take minutes for a book."""
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.transforms import IdentityTransform

    (caption, cells), left, top, cell = place
    rows, cols = cells.shape
    right, bottom, points = left + cols * cell, top + rows * cell, 72 * cell
    axes.text(left, top - 0.08, caption, fontsize=10, color=_INK)

    def mark(shape: str, chosen: npt.NDArray[np.bool_], colour: str) -> None:
        centres = (np.argwhere(chosen)[:, ::-1] + 0.5) * cell + (left, top)
        marks = PathCollection(
            [_shape(shape)],
            [points**2],
            offsets=centres,
            offset_transform=axes.transData,
            facecolors=colour,
            linewidths=0,
        )
        marks.set_transform(IdentityTransform())
        if len(centres):
            axes.add_collection(marks, autolim=False)

    mark("cover", cells >= Position.HIDDEN, _COVER)
    mark("●", cells == _MINE, _INK)
    mark("⚑", cells == Position.FLAGGED, NUMBERS[3].ink)
    for number in range(1, len(NUMBERS)):
        mark(str(number), cells == number, NUMBERS[number].ink)
    across = [[(left, y), (right, y)] for y in np.linspace(top, bottom, rows + 1)]
    down = [[(x, top), (x, bottom)] for x in np.linspace(left, right, cols + 1)]
    ruling = LineCollection(across + down, colors=_RULING, linewidths=min(0.6, points / 25))
    axes.add_collection(ruling, autolim=False)


@cache
def _shape(name: str) -> "Path":
    """A whole cell, or a character in it, centred in a square of side 1."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path
    from matplotlib.textpath import TextPath

    font = FontProperties(family="DejaVu Sans", weight="bold")  # it comes with matplotlib
    path = Path.unit_rectangle() if name == "cover" else TextPath((0, 0), name, 0.7, font)
    box = path.get_extents()
    return Path(np.asarray(path.vertices) - box.get_points().mean(axis=0), path.codes)


def _write(format: str, batches: Iterable[Batch]) -> Iterator[bytes]:
    yield puzzle_book((board for batch in batches for board in batch.boards()), format)


def _codec(format: str) -> Codec:
    signature = _SIGNATURES.get(format)  # a PNG is read as a screenshot
    return Codec(
        format,
        (f".{format}",),
        recognises=lambda source: signature and re.match(signature, source.head),
        write=partial(_write, format),
        write_position=partial(position_picture, format=format),
        is_binary=format != "svg",
    )


CODECS = tuple(map(_codec, ("pdf", "png", "svg")))
