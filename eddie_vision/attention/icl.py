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
_ROWS_A_BLOCK = 4  # of patches: a block and its responses stay in the processor's cache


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
    lines = (small / np.float32(255)).reshape(len(small), -1)
    patches = sliding_window_view(lines, (PATCH, 3 * PATCH))[:, ::3]
    weights = filters().T
    responses = np.empty((*patches.shape[:2], weights.shape[1]), np.float32)
    for row in range(0, len(patches), _ROWS_A_BLOCK):
        block = responses[row : row + _ROWS_A_BLOCK].reshape(-1, weights.shape[1])
        np.matmul(patches[row : row + _ROWS_A_BLOCK].reshape(len(block), -1), weights, out=block)
        np.abs(block, out=block)
    return responses.reshape(-1, weights.shape[1])


def _energy(activity: Array) -> Array:
    """d: each filter's share of the entropy that more of its activity would add."""
    p = (activity.astype(float) + 1e-9) / (activity.sum() + 1e-9 * len(activity))
    entropy = -p @ np.log(p)
    gain = np.maximum(-entropy - p - np.log(p) - p * np.log(p), 0)
    return (gain / max(gain.sum(), 1e-12)).astype(np.float32)
