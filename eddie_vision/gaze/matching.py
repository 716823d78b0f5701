"""Finds a region of the left image in the right one, or declines to.

The region is matched alone if that is decisive. If not, it borrows evidence: from the rest of
its surface if it is plain, and from its surroundings if its pattern repeats.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.errors import EddieError
from eddie_vision.gaze.correlation import Block, Details, Peak, detail
from eddie_vision.gaze.rig import Box

SMALLEST = 8  # pixels a side; a thinner region has chance matches in every row
_HALO = 16  # pixels around a block that its detail depends on
_REACH = 160  # pixels: the furthest that a plain surface is followed
_COARSE = 2.0  # the scale for blurred or noisy regions
_SHEARS = (0.12, -0.12, 0.25, -0.25, 0.4, 0.55)  # a floor's disparity grows downwards
_EDGE = 20.0  # of the Sobel response, which is 8 for one grey level a pixel
_STRONG = 0.45  # a correlation that a few stray pixels of another surface cannot reach
_CHANCE = 2.3  # the deviation of a chance correlation, times the root of the block's area


class Match(NamedTuple):
    """Left minus right, in each image's own pixels, at the centre of the region."""

    disparity: float
    dy: float


class _Candidate(NamedTuple):
    details: Details
    block: Block
    peak: Peak


def match_region(
    left: Image,
    right: Image,
    roi: Box,
    *,
    disparities: tuple[float, float] | None = None,
    mask: Array | None = None,
    rows: int = 0,
) -> Match | None:
    """Where `roi` of the left image lies in the right one; None when that is not sure.

    `disparities` bounds the search, which otherwise covers the whole row. `mask` has the size of
    the region, and is non-zero on the pixels to match. `rows` allows that many pixels of
    vertical offset, for a pair that is not rectified.
    """
    x, y, width, height = roi
    if min(width, height) < 1:
        raise EddieError(f"the region {x},{y},{width},{height} has no area")
    if min(x, y) < 0 or x + width > left.shape[1] or y + height > left.shape[0]:
        size = f"{left.shape[1]} x {left.shape[0]}"
        raise EddieError(f"the region {x},{y},{width},{height} is not inside the {size} left image")
    weights = np.ones((height, width), bool) if mask is None else mask > 0
    low, high = np.clip(disparities or (-np.inf, np.inf), -right.shape[1], left.shape[1])
    if min(width, height) < SMALLEST or not weights.any() or low > high or y - rows >= len(right):
        return None
    pixels = left[y : y + height, x : x + width]
    if (pixels == pixels[0, 0]).all():  # burnt out or painted over, and so of no known surface
        return None
    pair = _Pair(left, right, math.floor(low), math.ceil(high), rows)
    region = Block(x, y, weights.astype(np.float32))
    found = next(_candidates(pair, region, parallel=disparities is None), None)
    if found is None:
        return None
    match = Match(*found.details.refine(found.block, found.peak, region.centre))
    return match if abs(match.disparity - found.peak.disparity) <= 3 * found.details.scale else None


class _Pair(NamedTuple):
    left: Image
    right: Image
    low: int
    high: int
    rows: int

    def details(self, block: Block, scale: float = 1.0, *, plain: bool = False) -> Details:
        """Computed only in the rows that the block needs; with `plain`, only away from edges."""
        margin = _HALO + self.rows
        rows = slice(max(block.y - margin, 0), block.y + len(block.weights) + margin)
        left, right = (np.zeros(image.shape[:2], np.float32) for image in (self.left, self.right))
        left[rows], right[rows] = detail(self.left[rows], scale), detail(self.right[rows], scale)
        if plain:
            right[rows] *= _plain(self.right[rows])
        return Details(left, right, scale, self.low, self.high, self.rows)


def _candidates(pair: _Pair, region: Block, *, parallel: bool) -> Iterator[_Candidate]:
    """The decisive matches, the cheapest and most direct first."""
    fine = pair.details(region)
    own = _Candidate(fine, region, fine.search(region))
    if own.peak.score >= _STRONG and _decisive(own) and _mutual(own):
        yield own
    for surface in _plain_surfaces(pair.left, region):
        details = pair.details(surface, plain=True)
        if parallel:  # faint evidence is no reason to believe in cameras that converge
            details = replace(details, low=0)
        level, slanted = details.search(surface), details.search(surface, details.slant(surface))
        # The best of many slants gains this much by chance alone.
        slanted = replace(slanted, score=slanted.score - _chance(details, surface))
        peak = max(level, slanted, key=lambda peak: peak.score)
        if _decisive(found := _Candidate(details, surface, peak)):
            yield found
    for details in (fine, pair.details(region, _COARSE)):
        peaks = [details.search(region, (0, shear)) for shear in (0, *_SHEARS)]
        found = _Candidate(details, region, max(peaks, key=lambda peak: peak.score))
        if found.peak.score >= 0.7 * _STRONG and _decisive(found) and _mutual(found):
            yield found
    if own.peak.score >= _STRONG:
        around = _grown(region, max(region.weights.shape), pair.left)
        details = pair.details(around)
        wide = _Candidate(details, around, details.search(around))
        middle = round(wide.peak.disparity)
        peak = replace(fine, low=middle - 2, high=middle + 2).search(region)
        if _decisive(wide) and peak.score >= 0.9 * own.peak.score and peak.rival < peak.score:
            yield _Candidate(fine, region, peak)


def _decisive(found: _Candidate) -> bool:
    """Whether the peak stands out, and beats its rival, by more than chance would."""
    best, rival = (math.atanh(0.98 * r) for r in (max(found.peak.score, 0), found.peak.rival))
    chance = _chance(found.details, found.block)
    return best >= 4 * chance and best - rival >= max(2.5 * chance, 0.3 * found.peak.score)


def _chance(details: Details, block: Block) -> float:
    """The deviation of a chance correlation. Any two edges agree, so a few pixels prove nothing."""
    return _CHANCE / math.sqrt(max(block.weights.sum() / details.scale**2 - SMALLEST**2, 1))


def _mutual(found: _Candidate) -> bool:
    """Whether the part of the right image that was found has no better match in the left."""
    details, block, peak = found
    x, y = block.x - round(peak.disparity), block.y - round(peak.dy)
    height, width = details.right.shape
    seen = block.weights[max(-y, 0) : max(height - y, 0), max(-x, 0) : max(width - x, 0)]
    if not seen.any():
        return False
    back = details.swapped().search(Block(max(x, 0), max(y, 0), seen), (0, -peak.slant[1]))
    return abs(back.disparity + peak.disparity) <= 3 * details.scale


def _plain(image: Image) -> Array:
    """1 where no edge is near."""
    smooth = cv2.GaussianBlur(image.astype(np.float32), (0, 0), 1)
    edges = abs(cv2.Sobel(smooth, -1, 1, 0)) + abs(cv2.Sobel(smooth, -1, 0, 1))
    calm = cv2.inRange(edges, (0.0,) * 4, (_EDGE,) * 4)
    return cv2.erode(calm, np.ones((9, 9))) // 255


def _plain_surfaces(image: Image, region: Block) -> Iterator[Block]:
    """More and more of the plain surface that fills most of the region, if one does."""
    widest = _grown(region, _REACH, image)
    _, labels = cv2.connectedComponents(_plain(widest.cut(image)))

    def labels_in(block: Block) -> Array:
        return replace(block, x=block.x - widest.x, y=block.y - widest.y).cut(labels)

    areas = np.bincount(labels_in(region).ravel(), region.weights.ravel(), minlength=2)[1:]
    if areas.max() >= 0.5 * region.weights.sum():
        for margin in (0, _REACH // 4, _REACH // 2, _REACH):
            box = _grown(region, margin, image)
            yield replace(box, weights=(labels_in(box) == areas.argmax() + 1).astype(np.float32))


def _grown(block: Block, margin: int, image: Image) -> Block:
    height, width = block.weights.shape
    x, y = max(block.x - margin, 0), max(block.y - margin, 0)
    inside = image[y : block.y + height + margin, x : block.x + width + margin]
    return Block(x, y, np.ones(inside.shape[:2], np.float32))
