"""The looks of games that do not exist."""

from functools import cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from mstools.formats.pictures.network import BLANK, CLUTTER, FLAG, MINE, QUESTION
from tuning.pictures.glyphs import (
    font_families,
    lettering,
    random_flag,
    random_mine,
    random_typeface,
)

Colour = tuple[int, ...]

OPEN_BLANK = -1  # beside the network's signs, in which a blank is drawn as hidden
TILE = 48
_BLACK, _WHITE, _RED = (0, 0, 0), (255, 255, 255), (235, 20, 10)
_USUAL_INKS = (
    *((90, 90, 90), (0, 0, 255), (0, 128, 0), (255, 0, 0), (0, 0, 128)),
    *((128, 0, 0), (0, 128, 128), _BLACK, (128, 128, 128)),
)


def random_colour(random: Random) -> Colour:
    grey, tint = random.uniform(10, 255), random.choice((0, 0.15, 0.5, 1))
    return _mixed((round(grey),) * 3, tuple(random.randbytes(3)), tint)


def _mixed(first: Colour, second: Colour, share: float) -> Colour:
    return tuple(round(a + share * (b - a)) for a, b in zip(first, second, strict=True))


@cache
def _sheen(strength: float, is_round: bool, is_upturned: bool) -> Image.Image:
    slope = (
        Image.radial_gradient("L").crop((0, 0, 200, 200))
        if is_round
        else Image.linear_gradient("L")
    )
    return (
        slope.resize((TILE, TILE)).rotate(180 * is_upturned).point(lambda level: level * strength)
    )


def _gap(first: Colour, second: Colour) -> int:
    return max(abs(a - b) for a, b in zip(first, second, strict=True))


class Skin:
    """Random colours, borders and glyphs."""

    def __init__(self, random: Random) -> None:
        self.random = random
        is_grey = random.random() < 0.3
        self.paper = (random.randint(170, 230),) * 3 if is_grey else random_colour(random)
        self.is_bevelled = random.random() < (0.8 if is_grey else 0.25)
        is_alike = self.is_bevelled and random.random() < 0.7
        self.cover = self.paper if is_alike else self._against(self.paper, 30)
        self.lines = _mixed(self.paper, self._against(self.paper, 60), random.uniform(0.3, 1))
        self.line_width = random.choice((0, 1, 1, 2, 2, 3, 3, 4, 6, 8))
        self.rounding = random.choice((0, 0, 0, 0, 3, 6, 10, 20)) * (not self.is_bevelled)
        self.bevel = random.randint(2, 7)
        self.sheen = random.choice((0, 0, 0, 0, 0, 0.15, 0.3, 0.5))
        self.is_glossy, self.light = random.random() < 0.4, random.choice((_WHITE, _WHITE, _BLACK))
        self.typeface = random_typeface(random)
        self.height, self.stretch = random.uniform(0.27, 0.86), random.uniform(0.8, 1.25)
        self.offset = [round(random.gauss(0, 2.5 * (1 - self.height))) for _ in range(2)]
        self.has_usual_inks = random.random() < 0.45
        self.shadow = random.choice([None] * 6 + [_BLACK, _WHITE])

    def picture(self, signs: list[list[int]]) -> Image.Image:
        """A board with these signs, `TILE` pixels a cell."""
        tiles = {sign: self._tile(sign) for sign in sorted({s for row in signs for s in row})}
        board = Image.new("RGB", (TILE * len(signs[0]), TILE * len(signs)))
        for row, line in enumerate(signs):
            for col, sign in enumerate(line):
                board.paste(tiles[sign], (col * TILE, row * TILE))
        return board

    def _against(self, paper: Colour, contrast: int, wish: Colour | None = None) -> Colour:
        colour = wish or random_colour(self.random)
        while _gap(colour, paper) < contrast:
            colour = random_colour(self.random)
        return colour

    def _tile(self, sign: int) -> Image.Image:
        random, is_covered = self.random, sign in (BLANK, FLAG, QUESTION)
        paper = self.cover if is_covered else self.paper
        tile = self._ground(paper, is_covered)
        if sign == FLAG and random.random() < 0.05:
            letter = lettering(random.choice(random.choice(font_families())), random.choice("FP!"))
            self._stamp(tile, [(letter, self._against(paper, 50))], self.height)
        elif sign == FLAG:
            pole, cloth = random_flag(random)
            ink = self._against(paper, 50, _RED if random.random() < 0.6 else None)
            stick = self._against(paper, 25, random.choice((_BLACK, _BLACK, ink, ink, None)))
            self._stamp(tile, [(pole, stick), (cloth, ink)], random.uniform(0.35, 0.9))
        elif sign == MINE:
            ink = self._against(paper, 50, _BLACK if random.random() < 0.6 else None)
            self._stamp(tile, [(random_mine(random), ink)], random.uniform(0.5, 0.9))
        elif sign == CLUTTER:  # such as the odds that a solver writes on a cell
            text = lettering(
                random.choice(random.choice(font_families())), str(random.randint(10, 99))
            )
            self._stamp(tile, [(text, self._against(paper, 50))], random.uniform(0.25, 0.5))
        elif sign not in (BLANK, OPEN_BLANK):
            usual = _USUAL_INKS[sign] if self.has_usual_inks and not is_covered else None
            ink = _mixed(paper, self._against(paper, 60, usual), random.choice([1] * 11 + [0.25]))
            mask = self.typeface("?" if sign == QUESTION else str(sign))
            self._stamp(tile, [(mask, ink)], self.height)
        return tile

    def _ground(self, paper: Colour, is_covered: bool) -> Image.Image:
        tile, last = Image.new("RGB", (TILE, TILE), self.lines), TILE - 1
        pen, near, far = ImageDraw.Draw(tile), (self.line_width + 1) // 2, self.line_width // 2
        if is_covered and self.is_bevelled:
            tile.paste(_mixed(paper, _BLACK, 0.35), (0, 0, TILE, TILE))
            pen.polygon([(0, 0), (last, 0), (0, last)], _mixed(paper, _WHITE, 0.9))
            near = far = self.bevel
        pen.rounded_rectangle((near, near, last - far, last - far), self.rounding, paper)
        if self.sheen:
            tile.paste(self.light, mask=_sheen(self.sheen, self.is_glossy, is_covered))
        return tile

    def _stamp(
        self, tile: Image.Image, parts: list[tuple[Image.Image, Colour]], height: float
    ) -> None:
        """Paste the masks in their colours near the middle, as a share of the tile's height."""
        scale = height * TILE / parts[0][0].height
        size = (
            min(round(parts[0][0].width * scale * self.stretch) + 1, TILE - 6),
            round(height * TILE),
        )
        left, top = (
            (TILE - length) // 2 + shift for length, shift in zip(size, self.offset, strict=True)
        )
        for mask, ink in parts:
            small = mask.resize(size, Image.Resampling.BILINEAR)
            if self.shadow:
                tile.paste(self.shadow, (left + 1, top + 1), small.filter(ImageFilter.BoxBlur(1)))
            tile.paste(ink, (left, top), small)


def grained(picture: Image.Image, random: Random) -> Image.Image:
    """The picture under a faint texture, like stone or grass."""
    size = picture.width // random.randint(2, 12), picture.height // random.randint(2, 12)
    noise = np.frombuffer(random.randbytes(size[0] * size[1]), np.uint8).reshape(size[::-1])
    texture = Image.fromarray(noise).resize(picture.size, Image.Resampling.BILINEAR)
    return Image.blend(picture, texture.convert("RGB"), random.uniform(0.02, 0.14))
