"""Saliency as incremental coding length (Hou and Zhang, 2008): rare features draw the eye."""

import threading
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eddie_vision.arrays import Array, Image
from eddie_vision.threads import in_halves

SIZE = (120, 80)
PATCH = 8
BLUR = 3.0  # pixels at SIZE
_ROWS = 8  # of patches, filtered together
_ACROSS, _DOWN = SIZE[0] - PATCH + 1, SIZE[1] - PATCH + 1  # patches


class _Space(threading.local):
    """Each thread keeps its large arrays: fresh memory would cost as much as the sums do."""

    def __init__(self) -> None:
        self.responses = np.empty((_DOWN, _ACROSS, 3 * PATCH**2), np.float32)
        self.products = np.empty((_ROWS + PATCH - 1, *self.responses.shape[1:]), np.float32)


_SPACE = _Space()


@cache
def filters() -> Array:
    """192 x 192, one filter a row. `scripts/learn_icl_filters.py` makes them."""
    return np.load(Path(__file__).with_name("icl_filters.npy"))


def icl_saliency(image: Image) -> Array:
    """A map of `SIZE`, on no fixed scale."""
    small = cv2.resize(image, SIZE, interpolation=cv2.INTER_AREA)
    lines = np.pad(small.reshape(len(small), -1), ((0, -_DOWN % _ROWS), (0, 0))) / np.float32(255)
    responses = _SPACE.responses

    def respond(row: int) -> Array:
        return _respond(lines[row:], responses[row : row + _ROWS])

    activity = np.sum(in_halves(respond, range(0, _DOWN, _ROWS)), axis=0)
    of_patches = responses @ _energy(activity)
    padded = np.pad(of_patches, ((PATCH - 1, 0), (PATCH - 1, 0)))
    of_pixels = cv2.blur(padded, (PATCH, PATCH), anchor=(0, 0), borderType=cv2.BORDER_CONSTANT)
    return cv2.GaussianBlur(of_pixels**2, (0, 0), BLUR)


def _respond(lines: Array, out: Array) -> Array:
    """Writes r = |W x| for each patch x of the first few rows, and gives each filter's sum."""
    from_lines, weights, to_responses = _toom_cook()
    mixed, products = from_lines @ lines[: len(weights)], _SPACE.products
    np.matmul(sliding_window_view(mixed, 3 * PATCH, axis=1)[:, ::3].copy(), weights, products)
    np.matmul(
        to_responses[: len(out)], products.reshape(len(weights), -1), out.reshape(len(out), -1)
    )
    rows = np.abs(out, out).reshape(-1, out.shape[-1])
    return np.ones(len(rows), np.float32) @ rows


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
