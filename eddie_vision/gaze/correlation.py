"""Block matching and KLT on the fine detail of a stereo pair."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eddie_vision.arrays import Array, Image

Slant = tuple[float, float]  # the disparity gained a column and a row

_TILES = 8  # along a side of a block, in the search for its slant
_NOISE = 0.05  # grey levels squared: detail this faint counts half as much as a strong edge
_STIFFNESS = 0.02  # holds the slant at its start where the texture does not fix it


@dataclass(frozen=True, eq=False)
class Block:
    """Pixels of an image: weights from 0 to 1, whose top left corner is at `x`, `y`."""

    x: int
    y: int
    weights: Array

    @property
    def centre(self) -> Array:
        moments = cv2.moments(self.weights)
        return np.array([moments["m10"], moments["m01"]]) / moments["m00"] + (self.x, self.y)

    def cut(self, image: Array) -> Array:
        height, width = self.weights.shape
        return image[self.y : self.y + height, self.x : self.x + width]


@dataclass(frozen=True)
class Peak:
    """The best offset of a block, left minus right, at the block's centre."""

    disparity: float
    dy: float
    slant: Slant
    score: float  # the correlation
    rival: float  # the best correlation at a clearly different disparity


def detail(image: Image, scale: float) -> Array:
    """A band of the image's spectrum, evened in contrast so that no one edge outvotes the rest."""
    grey = image.astype(np.float32)
    if grey.ndim == 3:
        grey = cv2.transform(grey, np.full((1, 3), 1 / 3))
    band = cv2.GaussianBlur(grey, (0, 0), 0.7 * scale) - cv2.GaussianBlur(grey, (0, 0), 2 * scale)
    side = 2 * round(2 * scale) + 1
    return band / np.sqrt(cv2.blur(band * band, (side, side)) + np.float32(_NOISE))


@dataclass(frozen=True, eq=False)
class Details:
    """The detail of both images at one scale, and the offsets between them that are searched."""

    left: Array
    right: Array
    scale: float
    low: int
    high: int
    rows: int

    def swapped(self) -> "Details":
        return replace(self, left=self.right, right=self.left, low=-self.high, high=-self.low)

    def search(self, block: Block, slant: Slant = (0.0, 0.0)) -> Peak:
        """Correlates at every whole offset. What lies outside the right image counts as 0."""
        height, width = block.weights.shape
        near = round(3 * self.scale)
        high = min(self.high, block.x + width) + near + 1  # so that a peak at an end has rivals
        low = min(max(self.low, block.x - self.right.shape[1]) - near - 1, high)
        top = block.y - self.rows
        (across, down), (cx, cy) = slant, block.centre
        start = cx + (1 - across) * (block.x - high - cx) - down * (top - cy)
        band = cv2.warpAffine(
            self.right,
            np.array([[1 - across, -down, start], [0, 1, top]]),
            (width + high - low, height + 2 * self.rows),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        )
        pixels = block.cut(self.left)
        template = pixels * block.weights
        own = float((template * pixels).sum())
        theirs = cv2.matchTemplate(band * band, block.weights, cv2.TM_CCORR)
        scores = cv2.matchTemplate(band, template, cv2.TM_CCORR)
        scores /= np.sqrt(own * np.maximum(theirs, own) + 1)
        row, column = map(int, np.unravel_index(scores.argmax(), scores.shape))
        rivals = scores[:, abs(np.arange(scores.shape[1]) - column) > near]
        best, rival = float(scores[row, column]), float(rivals.max(initial=0))
        if not self.low - 1 <= high - column <= self.high + 1:
            rival = best
        disparity = (high - column - _vertex(scores[row], column)) * (1 - across)
        return Peak(disparity, self.rows - row, slant, best, rival)

    def slant(self, block: Block) -> Slant:
        """The gentle slant along which the correlations of the block's tiles add up best."""
        height, width = block.weights.shape
        high = min(self.high, block.x + width) + _TILES
        low = min(max(self.low, block.x - self.right.shape[1]) - _TILES, high - 2 * _TILES)
        shift = np.array([[1.0, 0, high - block.x], [0, 1, -block.y]])
        band = cv2.warpAffine(self.right, shift, (width + high - low, height))
        template, side = block.cut(self.left) * block.weights, -(-max(height, width) // _TILES)
        corners = np.mgrid[:height:side, :width:side].reshape(2, -1).T
        curves = [
            cv2.matchTemplate(
                band[y : y + side, x : x + side + high - low],
                template[y : y + side, x : x + side],
                cv2.TM_CCORR,
            )[0]
            for y, x in corners
        ]
        slants = np.mgrid[-_TILES : _TILES + 1, -_TILES : _TILES + 1].reshape(2, -1).T
        slants = slants / (_TILES * side)
        offsets = corners[:, ::-1] - corners[:, ::-1].mean(axis=0)
        starts = _TILES - np.rint(offsets @ slants.T).astype(int)
        windows = sliding_window_view(np.array(curves), high - low + 1 - 2 * _TILES, axis=1)
        totals = sum(own[start] for own, start in zip(windows, starts, strict=True))
        across, down = slants[np.max(totals, axis=1).argmax()]
        return float(across), float(down)

    def refine(self, block: Block, peak: Peak, at: Array) -> tuple[float, float]:
        """KLT with a slanted plane for a model. Gives the disparity and dy at the point `at`."""
        template, weights = block.cut(self.left), block.weights.ravel()
        y, x = np.indices(template.shape, np.float32)
        x, y = x + block.x, y + block.y
        centre, size = block.centre.astype(np.float32), np.float32(max(template.shape) / 2)
        u, v = (x - centre[0]) / size, (y - centre[1]) / size
        gx, gy = (cv2.Sobel(template, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        slopes = np.stack([gx, gx * u, gx * v, gy * (self.rows > 0)]).reshape(4, -1)
        start = np.array([peak.disparity, *np.multiply(peak.slant, size), peak.dy], np.float32)
        plane = start.copy()
        for _ in range(8):
            across, down = x - (plane[0] + plane[1] * u + plane[2] * v), y - plane[3]
            seen = cv2.remap(self.right, across, down, cv2.INTER_LINEAR)
            errors = (seen - template).ravel()
            weighted = slopes * (weights * (seen != 0).ravel() / (1 + 2 * errors**2))
            normal = weighted @ slopes.T
            prior = _STIFFNESS * normal[0, 0] * np.array([0, 1, 1, 0]) + 1e-3
            pull = weighted @ errors - prior * (plane - start)
            step = 0.7 * np.linalg.solve(normal + np.diag(prior), pull)
            plane += step
            if abs(step).max() < 0.01:
                break
        return float(plane[0] + plane[1:3] @ (at - centre) / size), float(plane[3])


def _vertex(values: Array, index: int) -> float:
    """Of the parabola through a maximum and its neighbours, from that maximum."""
    if not 0 < index < len(values) - 1:
        return 0.0
    before, peak, after = values[index - 1 : index + 2]
    return float((after - before) / (2 * (2 * peak - before - after) + 1e-6))
