"""Harris-Laplace interest points (Mikolajczyk and Schmid, 2004), on a resampled pyramid.

Each level is sqrt 2 smaller than the last and equally sharp in its own pixels, so one Harris
window and one Laplacian serve every scale, and their responses compare without normalising.
"""

import cv2
import numba
import numpy as np

from eddie_vision.arrays import Array

STEP = 2**0.5
BLUR = 1.2  # of every level, in its own pixels: the scale of differentiation
INTEGRATION = BLUR / 0.7
HARRIS_K = 0.06
WEAKEST_CORNER = 10.0  # (grey levels a pixel) to the fourth power
MOST_POINTS = 400
SMALLEST_SIDE = 16


def first_level(channel: Array) -> Array:
    return _blur(channel, np.sqrt(BLUR**2 - 0.25))


def pyramid(channel: Array) -> list[Array]:
    """A float32 image, blurred, then smaller and smaller."""
    height, width = channel.shape
    levels = [first_level(channel)]
    while min(height, width) / (scale := STEP ** len(levels)) >= SMALLEST_SIDE:
        size = (round(width / scale), round(height / scale))
        smaller = cv2.resize(levels[-1], size, interpolation=cv2.INTER_LINEAR)
        levels.append(_blur(smaller, BLUR * np.sqrt(1 - STEP**-2)))
    return levels


def harris_laplace(levels: list[Array]) -> list[Array]:
    """For each level, the x and y of its corners whose Laplacian peaks at that level's scale.

    The finest level has no finer one to beat. The coarsest is there only to be beaten.
    """
    found = []
    for index, level in enumerate(levels[:-1]):
        moments = [_blur(product, INTEGRATION) for product in _gradient_products(level)]
        found.append(
            _peaks(_cornerness(*moments), levels[max(index - 1, 0)], level, levels[index + 1])
        )
    strengths = np.sort(np.concatenate([np.empty(0), *(points[:, 2] for points in found)]))
    floor = strengths[-MOST_POINTS - 1] if len(strengths) > MOST_POINTS else 0
    return [points[points[:, 2] > floor, :2].astype(np.int64) for points in found]


def _blur(image: Array, sigma: float) -> Array:
    size = 2 * int(2.5 * sigma + 0.5) + 1
    return cv2.GaussianBlur(image, (size, size), sigma)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _gradient_products(level: Array) -> Array:
    height, width = level.shape
    products = np.zeros((3, height, width), np.float32)
    for y in range(1, height - 1):
        before, after, above, below = level[y], level[y, 2:], level[y - 1, 1:], level[y + 1, 1:]
        xx, xy, yy = products[0, y, 1:], products[1, y, 1:], products[2, y, 1:]
        for x in range(width - 2):
            dx = (after[x] - before[x]) * np.float32(0.5)
            dy = (below[x] - above[x]) * np.float32(0.5)
            xx[x], xy[x], yy[x] = dx * dx, dx * dy, dy * dy
    return products


@numba.njit(cache=True, nogil=True, fastmath=True)
def _cornerness(xx: Array, xy: Array, yy: Array) -> Array:
    return xx * yy - xy * xy - np.float32(HARRIS_K) * (xx + yy) * (xx + yy)


@numba.njit(cache=True, nogil=True)
def _laplacian(level: Array, across: float, down: float) -> float:
    """Its size at a place given as shares of the width and the height, interpolated."""
    height, width = level.shape
    x = min(max(across * width - 0.5, 1.0), width - 2.001)
    y = min(max(down * height - 0.5, 1.0), height - 2.001)
    total = 0.0
    for row in (int(y), int(y) + 1):
        for column in (int(x), int(x) + 1):
            around = level[row, column - 1] + level[row, column + 1]
            around += level[row - 1, column] + level[row + 1, column]
            total += (around - 4 * level[row, column]) * (1 - abs(x - column)) * (1 - abs(y - row))
    return abs(total)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _peaks(corners: Array, finer: Array, level: Array, coarser: Array) -> Array:
    """Rows of x, y and strength."""
    height, width = corners.shape
    points, count = np.empty((height * width // 4 + 1, 3)), 0
    summits = np.empty(width - 6, np.bool_)
    for y in range(3, height - 3):
        above, row, below = corners[y - 1, 2:], corners[y, 2:], corners[y + 1, 2:]
        for i in range(len(summits)):  # has no branch, so it is vectorised
            centre = row[i + 1]
            earlier = max(row[i], above[i], above[i + 1], above[i + 2], np.float32(WEAKEST_CORNER))
            later = max(row[i + 2], below[i], below[i + 1], below[i + 2])
            summits[i] = (centre > earlier) & (centre >= later)
        for i in range(len(summits)):
            if summits[i]:
                across, down = (i + 3.5) / width, (y + 0.5) / height
                rival = max(_laplacian(finer, across, down), _laplacian(coarser, across, down))
                if _laplacian(level, across, down) >= rival:
                    points[count] = i + 3.0, float(y), np.float64(row[i + 1])
                    count += 1
    return points[:count]
