"""Saliency as incremental coding length (Hou and Zhang, 2008): rare features draw the eye."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eddie_vision.arrays import Array, Image

SIZE = (120, 80)
PATCH = 8
BLUR = 3.0  # pixels at SIZE
_ROWS = 8  # of patches, filtered together


@cache
def filters() -> Array:
    """192 x 192, one filter a row. `scripts/learn_icl_filters.py` makes them."""
    return np.load(Path(__file__).with_name("icl_filters.npy"))


def icl_saliency(image: Image) -> Array:
    """A map of `SIZE`, on no fixed scale."""
    responses = _responses(cv2.resize(image, SIZE, interpolation=cv2.INTER_AREA))
    activity = np.ones(len(responses), np.float32) @ responses
    of_patches = (responses @ _energy(activity)).reshape(-1, SIZE[0] - PATCH + 1)
    padded = np.pad(of_patches, ((PATCH - 1, 0), (PATCH - 1, 0)))
    of_pixels = cv2.blur(padded, (PATCH, PATCH), anchor=(0, 0), borderType=cv2.BORDER_CONSTANT)
    return cv2.GaussianBlur(of_pixels**2, (0, 0), BLUR)


def _responses(small: Image) -> Array:
    """r = |W x| for every patch x, one a row."""
    from_lines, weights, to_responses = _toom_cook()
    rows, columns = SIZE[1] - PATCH + 1, SIZE[0] - PATCH + 1
    lines = np.pad(small.reshape(len(small), -1), ((0, -rows % _ROWS), (0, 0))) / np.float32(255)
    responses = np.empty((rows, columns * len(filters())), np.float32)
    products = np.empty((len(weights), columns, len(filters())), np.float32)
    for row in range(0, rows, _ROWS):
        mixed = from_lines @ lines[row : row + len(weights)]
        np.matmul(sliding_window_view(mixed, 3 * PATCH, axis=1)[:, ::3].copy(), weights, products)
        block = responses[row : row + _ROWS]
        np.matmul(to_responses[: len(block)], products.reshape(len(weights), -1), block)
        np.abs(block, block)
    return responses.reshape(rows * columns, -1)


@cache
def _toom_cook() -> tuple[Array, Array, Array]:
    """Filtering down the columns as a product of polynomials, evaluated and interpolated.

    `_ROWS` rows of responses then take `_ROWS + 7` products with a line of each filter, in place
    of `8 * _ROWS`. Points spread round the projective line keep this accurate in float32.
    """
    count = _ROWS + PATCH - 1
    angles = np.pi * np.arange(count)[:, None] / count

    def evaluation(terms: int) -> Array:
        return np.sin(angles) ** np.arange(terms) * np.cos(angles) ** np.arange(terms)[::-1]

    weights = np.einsum("pl,flx->pxf", evaluation(PATCH), filters().reshape(-1, PATCH, 3 * PATCH))
    parts = np.linalg.inv(evaluation(count)).T, weights, evaluation(_ROWS).T
    from_lines, weights, to_responses = (np.ascontiguousarray(p, np.float32) for p in parts)
    return from_lines, weights, to_responses


def _energy(activity: Array) -> Array:
    """d: each filter's share of the entropy that more of its activity would add."""
    p = (activity.astype(float) + 1e-9) / (activity.sum() + 1e-9 * len(activity))
    entropy = -p @ np.log(p)
    gain = np.maximum(-entropy - p - np.log(p) - p * np.log(p), 0)
    return (gain / max(gain.sum(), 1e-12)).astype(np.float32)
