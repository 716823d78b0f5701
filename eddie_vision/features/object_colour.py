"""Colour, as the default recognizers measure it."""

import itertools

import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.features.vectors import packed

COLOUR_PARTS = 12  # that `with_colour` appends


def has_colour(image: Image) -> bool:
    """False for a grey image, such as a night camera gives."""
    step = max(max(image.shape) // 64, 1)
    pixels = image[::step, ::step].reshape(-1, 3).astype(np.int16)
    return bool(np.mean(np.ptp(pixels, axis=1) > 2) > 0.01)


def opponent(pixels: Array, white: float) -> Array:
    """BGR as red-green, blue-yellow and lightness, each in [0, 1].

    The first two are log ratios, so shading and exposure leave them alone; the scale is finest near
    grey, where most objects differ. Lightness is relative to `white`.
    """
    blue, green, red = np.moveaxis(np.log(pixels.astype(np.float32) + 8), -1, 0)
    ratios = np.stack([red - green, blue - (red + green) / 2], axis=-1)
    lightness = (pixels.mean(axis=-1, keepdims=True, dtype=np.float32) + 8) / (1.1 * (white + 8))
    return np.clip(np.concatenate([np.arcsinh(4 * ratios) / 4.6 + 0.5, lightness], axis=-1), 0, 1)


def white_level(pixels: Array, weights: Array) -> float:
    """The brightness that nine tenths of the object stay below."""
    below = np.cumsum(np.bincount(pixels.sum(axis=-1, dtype=int), weights))
    return float(np.searchsorted(below, 0.9 * below[-1])) / 3


def histogram(colours: Array, weights: Array, bins: tuple[int, int, int]) -> Array:
    """The square root of a histogram that shares each colour among its eight nearest bins."""
    places = colours * (np.array(bins) - 1.001)
    cells = places.astype(int)
    parts = np.stack([1 - (places - cells), places - cells]).transpose(2, 0, 1)
    first, counts = np.ravel_multi_index(tuple(cells.T), bins), np.zeros(np.prod(bins))
    for i, j, k in itertools.product((0, 1), repeat=3):
        shares = weights * parts[0, i] * parts[1, j] * parts[2, k]
        counts += np.bincount(first + (i * bins[1] + j) * bins[2] + k, shares, len(counts))
    return np.sqrt(counts / counts.sum()).astype(np.float32)


def with_colour(descriptors: Array, colours: Array, share: float) -> Array:
    """Packed descriptors with a code that adds up to `share` to a product, as the colours agree."""
    angles = np.concatenate([colours * (7, 7, 2.5), colours * (14, 14, 5)], axis=-1)
    code = np.hstack([np.cos(angles), np.sin(angles)]) * np.sqrt(share / 6)
    return packed(np.hstack([descriptors, code]))
