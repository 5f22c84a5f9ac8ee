"""An analysis drawn on the screenshot that it was read from."""

import math
import textwrap
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from mstools.analysis.result import Result
from mstools.colours import BEST_MOVE, DOUBTFUL, Colours
from mstools.errors import InputError
from mstools.model.cells import neighbour_counts
from mstools.rules import HIDDEN
from mstools.storage.files import StrPath, atomic_write
from mstools.views.commentary import assumptions_text
from mstools.views.heat_map import save_heat_map
from mstools.views.marks import marks_of
from mstools.vision.lattices import Lattice, Ruler
from mstools.vision.screenshot import Screenshot
from mstools.words import listed

Box = tuple[float, float, float, float]

_FORMATS = {"png": "PNG", "jpg": "JPEG", "jpeg": "JPEG", "webp": "WEBP", "pdf": "PDF"}
_LEAST_PITCH = 22  # pixels: a picture with smaller cells is enlarged, to make room for the text
_LABEL_SIZE = 0.45  # of a cell
_LABEL = Colours("#ffffff", "#1a1a1a")


def save_overlay(analysis: Result, screenshot: Screenshot, path: StrPath, force: bool) -> None:
    """The extension chooses the format. An SVG holds no pixels, so it gets the heat map."""
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension == "svg":
        return save_heat_map(analysis, path, force)
    if extension not in _FORMATS:
        choice = listed([*_FORMATS, "svg"], "or")
        raise InputError(f"cannot draw {path}: its extension must be {choice}")
    with atomic_write(path, force) as file:
        overlay(analysis, screenshot).save(file, _FORMATS[extension], quality=92, compress_level=2)
    return None


def overlay(analysis: Result, screenshot: Screenshot) -> Image.Image:
    """The picture with marks on the cells that the numbers touch, and on any that are certain."""
    picture, lattice = _with_room(screenshot)
    pen, cells = ImageDraw.Draw(picture), analysis.position.cells
    is_touched = neighbour_counts(cells < HIDDEN) > 0
    for row, line in enumerate(marks_of(analysis)):
        for col, (sign, percent, colours) in enumerate(line):
            is_news = is_touched[row, col] or percent is None or colours == BEST_MOVE
            is_told = (sign, percent) == ("F", None) or colours == DOUBTFUL
            if cells[row, col] >= HIDDEN and is_news and not is_told:
                text = sign if percent is None else f"{percent}%"
                _badge(pen, _part(lattice.box(row, col), 0.1, 0.9), text, colours)
    for cell in analysis.doubtful:
        box = lattice.box(*cell)
        pen.rectangle(box, outline=DOUBTFUL.paper, width=round(lattice.down.pitch / 12))
        _badge(pen, _part(box, 0, 0.45), "?", DOUBTFUL)
    _add_labels(pen, lattice)
    return _captioned(picture, assumptions_text(analysis)) if analysis.assumed else picture


def _with_room(screenshot: Screenshot) -> tuple[Image.Image, Lattice]:
    """The picture with cells that hold text, and margins that keep the labels off them."""
    pitch, (width, height) = (
        min(ruler.pitch for ruler in screenshot.lattice),
        screenshot.picture.size,
    )
    zoom = math.ceil(_LEAST_PITCH / pitch)
    top, left = (
        max(0, math.ceil(zoom * (_LABEL_SIZE * pitch - ruler.start)))
        for ruler in screenshot.lattice
    )
    picture = screenshot.picture.resize((zoom * width, zoom * height), Image.Resampling.NEAREST)
    down, across = (
        Ruler(margin + zoom * ruler.start, zoom * ruler.pitch, ruler.length)
        for ruler, margin in zip(screenshot.lattice, (top, left), strict=True)
    )
    return ImageOps.expand(picture, (left, top, 0, 0), _LABEL.paper), Lattice(down, across)


def _captioned(picture: Image.Image, text: str) -> Image.Image:
    """The picture with some text in a band below it."""
    size = max(12, picture.width // 45)
    lines = textwrap.wrap(text, int(picture.width / (0.55 * size)) - 2)
    height = picture.height + round((1.3 * len(lines) + 0.7) * size)
    page = Image.new("RGB", (picture.width, height), _LABEL.paper)
    page.paste(picture)
    corner = size / 2, picture.height + size / 3
    ImageDraw.Draw(page).multiline_text(corner, "\n".join(lines), _LABEL.ink, _font(size))
    return page


def _add_labels(pen: ImageDraw.ImageDraw, lattice: Lattice) -> None:
    (down, across), size = lattice, _LABEL_SIZE * min(ruler.pitch for ruler in lattice)
    top, left = down.start - size, across.start - size
    corners = [(across.at(col + 0.5) - size / 2, top, col) for col in range(across.length)]
    corners += [(left, down.at(row + 0.5) - size / 2, row) for row in range(down.length)]
    for x, y, number in corners:
        _badge(pen, (x, y, x + size, y + size), str(number), _LABEL)


def _part(box: Box, start: float, end: float) -> Box:
    """The part of a box between two shares of its diagonal."""
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    return left + start * width, top + start * height, left + end * width, top + end * height


def _badge(pen: ImageDraw.ImageDraw, box: Box, text: str, colours: Colours) -> None:
    left, top, right, bottom = box
    side = min(right - left, bottom - top)
    pen.rounded_rectangle(box, side / 6, colours.paper)
    font = _font(round(side * min(0.8, 1.45 / len(text))))
    pen.text(((left + right) / 2, (top + bottom) / 2), text, colours.ink, font, anchor="mm")


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
