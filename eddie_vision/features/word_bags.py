"""PicSOM's eight bags of visual words.

They are half of the 16 combinations of four choices, such that any two or three choices meet in
every way. The paper's best, ColorSIFT, dense, soft and pyramid, is among them.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numba
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.features.byte_words import ByteWords
from eddie_vision.features.harris_laplace import first_level, harris_laplace, pyramid
from eddie_vision.features.upright_sift import (
    LENGTH,
    NORM,
    dense_centres,
    dense_sift,
    opponent_channels,
    sift_at,
)

DENSE_CELL = 8
CORNER_CELL = 4  # in the pixels of the corner's own level
SOFT_WORDS = 5
SOFTNESS = 0.05 * NORM**2 / LENGTH  # twice the variance of the soft kernel, for each dimension


class Bag(NamedTuple):
    source: str  # the descriptor and the sampling, which share a vocabulary
    soft: bool
    pyramid: bool


class Local(NamedTuple):
    descriptors: Array
    places: Array  # x and y, as shares of the width and the height


BAGS = {
    f"{source}_{'soft' if soft else 'hard'}_{'pyramid' if split else 'flat'}": Bag(
        source, soft, split
    )
    for source, alike in [
        ("sift_harris", True),
        ("sift_dense", False),
        ("colorsift_harris", False),
        ("colorsift_dense", True),
    ]
    for soft, split in [(False, not alike), (True, alike)]
}


def local_descriptors(image: Image) -> dict[str, Local]:
    """Each source's descriptors."""
    channels = opponent_channels(image)
    return at_corners(channels) | on_a_grid(channels)


def at_corners(channels: list[Array]) -> dict[str, Local]:
    levels = list(zip(*map(pyramid, channels), strict=True))
    corners = list(zip(levels, harris_laplace([level[2] for level in levels]), strict=False))
    found = np.concatenate([sift_at(level, points, CORNER_CELL) for level, points in corners])
    places = [(points + 0.5) / level[0].shape[::-1] for level, points in corners]
    return _sources("harris", found, np.concatenate(places))


def on_a_grid(channels: list[Array]) -> dict[str, Local]:
    places = (dense_centres(channels[0].shape, DENSE_CELL) + 0.5) / channels[0].shape[::-1]
    return _sources("dense", dense_sift([*map(first_level, channels)], DENSE_CELL), places)


def _sources(sampling: str, descriptors: Array, places: Array) -> dict[str, Local]:
    """Plain SIFT is the intensity third of ColorSIFT."""
    return {
        f"sift_{sampling}": Local(descriptors[:, 2], places),
        f"colorsift_{sampling}": Local(descriptors.reshape(-1, 3 * LENGTH), places),
    }


def word_bags(
    local: Mapping[str, Local], vocabularies: Mapping[str, ByteWords]
) -> dict[str, Array]:
    """Histograms that sum to 1, or to 0 for no descriptors. A pyramid adds the four quarters."""
    nearest = {
        source: vocabularies[source].nearest(found.descriptors, SOFT_WORDS)
        for source, found in local.items()
    }
    bags = {}
    for name in (name for name, bag in BAGS.items() if bag.source in local):
        source, soft, split = BAGS[name]
        (words, distances), (size, length) = nearest[source], vocabularies[source].words.shape
        used = words.shape[1] if soft else 1
        quarters = _count(words, distances, used, SOFTNESS * length, local[source].places, size)
        whole = quarters.sum(axis=0)
        bags[name] = np.concatenate([whole, quarters.ravel()]) / 2 if split else whole
    return bags


@numba.njit(cache=True, nogil=True, fastmath=True)
def _count(
    words: Array, distances: Array, used: int, softness: float, places: Array, size: int
) -> Array:
    """Each descriptor shares one vote among its `used` nearest words, by a Gaussian kernel."""
    quarters, shares = np.zeros((4, size), np.float32), np.ones(used)
    for row in range(len(words)):
        quarter = int(places[row, 0] >= 0.5) + 2 * int(places[row, 1] >= 0.5)
        for rank in range(1, used):
            shares[rank] = np.exp(-distances[row, rank] / softness)
        total = shares.sum() * len(words)
        for rank in range(used):
            quarters[quarter, words[row, rank]] += shares[rank] / total
    return quarters
