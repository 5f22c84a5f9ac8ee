"""From the bytes of a picture to its pixels."""

import io
import warnings

from PIL import Image, ImageOps

from mstools.errors import InputError, blaming

MOST_PIXELS = 40_000_000  # an 8K screen has 33 million
_FORMATS = ("PNG", "JPEG", "WEBP")


def opened(data: bytes) -> Image.Image:
    """The picture in RGB, the right way up, and on white where it is transparent."""
    faults = OSError, SyntaxError, ValueError  # Pillow's, for a damaged file
    too_large = InputError(f"the picture is over the limit of {MOST_PIXELS:,} pixels: crop it")
    with warnings.catch_warnings(action="ignore"):
        try:
            with blaming("the picture is damaged", faults):
                picture = Image.open(io.BytesIO(data), formats=_FORMATS)
        except Image.DecompressionBombError:
            raise too_large from None
        if picture.width * picture.height > MOST_PIXELS:
            raise too_large
        with blaming("the picture is damaged", faults):
            ImageOps.exif_transpose(picture, in_place=True)
            return _in_rgb(picture)


def _in_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode == "I;16":  # which `convert` would clip, not scale
        picture = picture.point(lambda level: level / 257)
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    layer, paper = picture.convert("RGBA"), Image.new("RGB", picture.size, "white")
    paper.paste(layer, mask=layer)
    return paper
