"""Lays one picture of an object over another, to see how far their colours differ.

Products of one brand share most of their keypoints. They differ in a logo or a patch of colour,
which shows only once the two pictures are in register.
"""

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image

SIDE = 80  # of a thumbnail
_FEWEST_MATCHES = 7
_LEAST_SHARED = 0.03  # of a thumbnail
_SLIPS = ((0, 0), (2, 0), (-2, 0), (0, 2), (0, -2))  # pixels: what an affine map may miss
_LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 12)  # shading and lamps then add
_TINTS = np.array([[1, -1, 0], [1, 1, -2]], np.float32) / np.sqrt([[2], [6]], dtype=np.float32)


def thumbnail(image: Image, weights: Array) -> Image:
    """Blue, green, red, and how surely each pixel is well inside the object."""
    small = [cv2.resize(x, (SIDE, SIDE), interpolation=cv2.INTER_AREA) for x in (image, weights)]
    return np.dstack([small[0], cv2.convertScaleAbs(cv2.blur(small[1], (7, 7)) ** 3, alpha=255)])


def difference(one: Image, other: Image, here: Array, there: Array) -> float | None:
    """The mean distance between two thumbnails' log colour ratios, less the lamp's colour.

    `here` and `there` are matched points of each. None if they do not agree on an affine map.
    """
    if len(here) < _FEWEST_MATCHES:
        return None
    matrix, kept = cv2.estimateAffine2D(there, here, ransacReprojThreshold=2, maxIters=200)
    if matrix is None or kept.sum() < _FEWEST_MATCHES or not 0.2 < np.linalg.det(matrix[:, :2]) < 5:
        return None
    other = cv2.warpAffine(other, matrix, (SIDE, SIDE))
    shares = one[..., 3] * other[..., 3].astype(np.float32) / (255 * SIDE) ** 2
    if shares.sum() < _LEAST_SHARED:
        return None
    shares /= shares.sum()
    first, second = (tints - np.vdot(shares, tints) for tints in map(_tints, (one, other)))
    distances = [abs(first - np.roll(second, slip, axis=(0, 1))) for slip in _SLIPS]
    return float(np.vdot(shares, np.min(distances, axis=0)))


def _tints(picture: Image) -> Array:
    """A complex number for each pixel."""
    pairs = cv2.transform(cv2.LUT(picture[..., :3], _LOGARITHM), _TINTS)
    return cv2.GaussianBlur(pairs, (9, 9), 1.6).view(np.complex64)[..., 0]
