"""From the bytes of a picture to its pixels."""

import io
import warnings

from PIL import Image, ImageOps

from mstools.errors import InputError

MOST_PIXELS = 40_000_000  # an 8K screen has 33 million
_FORMATS = ("PNG", "JPEG", "WEBP")


def opened(data: bytes) -> Image.Image:
    """The picture in RGB, the right way up, and on white where it is transparent."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of size, and of odd metadata
            picture = Image.open(io.BytesIO(data), formats=_FORMATS)
            if picture.width * picture.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(picture, in_place=True)
            return _in_rgb(picture)
    except Image.DecompressionBombError:
        limit = f"{MOST_PIXELS:,} pixels"
        raise InputError(f"the picture is over the limit of {limit}: crop it") from None
    except (OSError, SyntaxError, ValueError) as error:  # Pillow's, for a damaged file
        raise InputError("the picture is damaged, or is not a PNG, JPEG or WebP") from error


def _in_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode == "I;16":  # which `convert` would clip, not scale
        picture = picture.point(lambda level: level / 257)
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    layer, paper = picture.convert("RGBA"), Image.new("RGB", picture.size, "white")
    paper.paste(layer, mask=layer)
    return paper
