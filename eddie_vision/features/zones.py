"""PicSOM's six features of five zones: a central disc, and top, bottom, left and right of it."""

from functools import lru_cache
from itertools import pairwise

import cv2
import numba
import numpy as np

from eddie_vision.arrays import Array, Image

ZONES = 5
EDGE_THRESHOLD = 40  # of the 3 x 3 Sobel magnitude: a step of 10 grey levels
FOURIER_SIDE = 32
_NO_EDGE = 4
_UPPER = np.triu_indices(4)


@lru_cache(maxsize=8)
def zone_map(height: int, width: int) -> Image:
    """Each pixel's zone. The disc is stretched with the image, and all five have equal areas."""
    y, x = np.meshgrid(*((np.arange(n) + 0.5) / n - 0.5 for n in (height, width)), indexing="ij")
    outer = np.where(np.abs(y) > np.abs(x), 1 + (y > 0), 3 + (x > 0))
    return np.where(np.pi * (x * x + y * y) < 1 / ZONES, 0, outer).astype(np.uint8)


@lru_cache(maxsize=8)
def _runs(height: int, width: int) -> Array:
    """The zones as rows of y, first x, end x and zone, less the image's outermost pixels."""
    runs = []
    for y, row in enumerate(zone_map(height, width)[1:-1], 1):
        cuts = [1, *(np.flatnonzero(np.diff(row[1:-1])) + 2), width - 1]
        runs += [(y, start, end, row[start]) for start, end in pairwise(cuts)]
    return np.array(runs, np.int64)


def zone_features(image: Image, hsv: Image) -> dict[str, Array]:
    """`hsv` is the image in OpenCV's HSV_FULL. Each vector holds the zones one after another."""
    runs = _runs(*image.shape[:2])
    areas = np.bincount(runs[:, 3], runs[:, 2] - runs[:, 1])[:, None]
    luma = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)  # the Y of YIQ
    magnitudes, directions = _edges(*cv2.spatialGradient(luma))
    singles, pairs = _count_edges(directions, runs)
    pairs = (pairs + pairs.transpose(0, 2, 1)) / 4
    rgb = [_powers(plane, runs)[:, 0] for plane in cv2.split(image)[::-1]]
    features = {
        "average_color": np.column_stack(rgb) / areas,
        "color_moments": np.hstack([_moments(_powers(p, runs) / areas) for p in cv2.split(hsv)]),
        "texture_neighbourhood": _count_brighter(luma, runs) / areas,
        "edge_histogram": singles / areas,
        "edge_cooccurrence": pairs[:, _UPPER[0], _UPPER[1]] / areas,
        "edge_fourier": _edge_fourier(magnitudes),
    }
    return {name: values.ravel() for name, values in features.items()}


def _moments(raw: Array) -> Array:
    """The mean, and the roots of the second and third central moments, so all are in one unit."""
    mean, second, third = raw.T
    variance = np.maximum(second - mean**2, 0)
    return np.column_stack(
        [mean, np.sqrt(variance), np.cbrt(third - 3 * mean * variance - mean**3)]
    )


def _edge_fourier(magnitudes: Array) -> Array:
    """The amplitudes of up to 3 cycles down and across the image, of each zone's edges."""
    small = cv2.resize(magnitudes, (FOURIER_SIDE, FOURIER_SIDE), interpolation=cv2.INTER_AREA)
    masks = zone_map(FOURIER_SIDE, FOURIER_SIDE) == np.arange(ZONES)[:, None, None]
    spectra = np.abs(np.fft.rfft2(masks * small)[:, np.arange(-3, 4), :4])
    return spectra / (255 * FOURIER_SIDE**2 / ZONES)


@numba.njit(cache=True, nogil=True)
def _powers(plane: Image, runs: Array) -> Array:
    """Each zone's sums of the values (from 0 to 1), their squares and their cubes."""
    sums = np.zeros((ZONES, 3))
    for y, start, end, zone in runs:
        row = plane[y, start:end]
        first = second = third = np.int64(0)
        for x in range(len(row)):
            value = np.int64(row[x])
            first, second, third = first + value, second + value**2, third + value**2 * value
        sums[zone, 0] += first / 255
        sums[zone, 1] += second / 255**2
        sums[zone, 2] += third / 255**3
    return sums


@numba.njit(cache=True, nogil=True)
def _count_brighter(luma: Image, runs: Array) -> Array:
    """How often each of the eight neighbours, in reading order, is brighter than the pixel."""
    counts = np.zeros((ZONES, 8))
    for y, start, end, zone in runs:
        row = luma[y, start:end]
        for neighbour in range(8):
            down, across = divmod(neighbour + (neighbour > 3), 3)
            other, total = luma[y + down - 1, start + across - 1 :], np.int32(0)
            for x in range(len(row)):
                total = np.int32(total + np.int32(other[x] > row[x]))
            counts[zone, neighbour] += total
    return counts


@numba.njit(cache=True, nogil=True, fastmath=True)
def _edges(dx: Array, dy: Array) -> tuple[Array, Image]:
    """The Sobel magnitude, and the gradient's direction to the nearest 45 degrees, if strong."""
    magnitudes, directions = np.empty(dx.shape, np.float32), np.empty(dx.shape, np.uint8)
    tangent = np.float32(np.tan(np.pi / 8))
    for y in range(dx.shape[0]):
        for x in range(dx.shape[1]):
            across, down = np.float32(dx[y, x]), np.float32(dy[y, x])
            magnitude = np.sqrt(across * across + down * down)
            direction = 1 if across * down > 0 else 3
            direction = 0 if abs(down) <= tangent * abs(across) else direction
            direction = 2 if abs(across) < tangent * abs(down) else direction
            magnitudes[y, x] = magnitude
            directions[y, x] = direction if magnitude > EDGE_THRESHOLD else _NO_EDGE
    return magnitudes, directions


@numba.njit(cache=True, nogil=True)
def _count_edges(directions: Image, runs: Array) -> tuple[Array, Array]:
    """Counts of each direction, and of its pairs with the pixels to the right and below."""
    triples = np.zeros((ZONES, 125), np.int32)
    for y, start, end, zone in runs:
        row, right = directions[y, start:end], directions[y, start + 1 :]
        below, counts = directions[y + 1, start:], triples[zone]
        for x in range(len(row)):
            counts[np.uint64(row[x] * 25 + right[x] * 5 + below[x])] += 1
    cube = triples.reshape(ZONES, 5, 5, 5)
    pairs = cube.sum(axis=3) + cube.sum(axis=2)
    return pairs.sum(axis=2)[:, :4] / 2, pairs[:, :4, :4]
