"""Names on pictures, in any script; in Latin letters where no installed font covers it."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
import numpy as np
import PIL.Image
from anyascii import anyascii
from matplotlib.ft2font import FT2Font
from PIL import ImageDraw, ImageFont

from eddie_vision.arrays import Array, Image
from eddie_vision.display.shown import Colour

_FONT = str(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans-Bold.ttf")
_LONGEST = 32  # characters


@lru_cache(256)
def tag(text: str, size: int, fill: Colour, ink: Colour = (20, 20, 20)) -> Array:
    """Text on a rounded plate, in blue, green, red and alpha."""
    file = _font_for(text)
    text = "".join(c if ord(c) in _letters_of(file) else anyascii(c) for c in text)
    text = text if len(text) <= _LONGEST else text[: _LONGEST - 3] + "..."
    font = ImageFont.truetype(file, size)
    plate = PIL.Image.new("RGBA", (round(font.getlength(text)) + size, round(1.55 * size)))
    draw = ImageDraw.Draw(plate)
    draw.rounded_rectangle((0, 0, plate.width - 1, plate.height - 1), size // 3, fill)
    draw.text((plate.width / 2, plate.height / 2), text, ink, font, anchor="mm")
    return np.asarray(plate)


def paste(picture: Image, sprite: Array, x: int, y: int) -> None:
    """Puts the sprite's top left corner at a pixel of the picture, and cuts what does not fit."""
    target = picture[y : y + sprite.shape[0], x : x + sprite.shape[1]]
    part = sprite[: target.shape[0], : target.shape[1]]
    alpha = part[..., 3:] / 255
    target[:] = part[..., :3] * alpha + target * (1 - alpha)


def _font_for(text: str) -> str:
    letters = set(map(ord, text))
    if letters <= _letters_of(_FONT):
        return _FONT
    from matplotlib.font_manager import findSystemFonts  # slow, and seldom needed

    return max([_FONT, *sorted(findSystemFonts())], key=lambda f: len(letters & _letters_of(f)))


@cache
def _letters_of(font: str) -> frozenset[int]:
    with suppress(OSError, RuntimeError):
        ImageFont.truetype(font, 13)  # fails for a font of fixed sizes, as colour emoji are
        return frozenset(FT2Font(font).get_charmap())
    return frozenset()
