"""Lets each pixel take the opinion of the like-coloured pixels around it.

This is the recursive domain-transform filter of Gastal and Oliveira (2011). Stereo smears a near
thing over the plain wall beside it; a vote that stops at colour edges gives the wall back.
"""

import cv2
import numba
import numpy as np

from eddie_vision.arrays import Array, Image

_NOISE = 2.0  # colour steps up to this are no edge
_EDGE = 7.0  # a step this much larger cuts a neighbour's say to a third


def vote(image: Image, opinion: Array, reach: float) -> Array:
    """The weighted mean of the opinions within about `reach` pixels."""
    smooth = cv2.GaussianBlur(image, (3, 3), 0.7).astype(np.float32)
    across, down = (np.zeros(image.shape[:2], np.float32) for _ in range(2))
    across[:, 1:] = _passage(smooth[:, 1:], smooth[:, :-1], reach)
    down[1:] = _passage(smooth[1:], smooth[:-1], reach)
    mean = opinion.astype(np.float32)
    for _ in range(2):
        _sweep(mean.T, across.T)
        _sweep(mean, down)
    return mean


def _passage(these: Array, those: Array, reach: float) -> Array:
    change = np.abs(these - those)
    step = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2])
    return np.exp(-1 / reach - np.maximum(step - _NOISE, 0) / _EDGE)


@numba.njit("void(f4[:, :], f4[:, :])", cache=True, nogil=True, fastmath=True)
def _sweep(values: Array, passage: Array) -> None:
    rows, columns = values.shape
    for row in range(1, rows):
        for x in range(columns):
            values[row, x] += passage[row, x] * (values[row - 1, x] - values[row, x])
    for row in range(rows - 2, -1, -1):
        for x in range(columns):
            values[row, x] += passage[row + 1, x] * (values[row + 1, x] - values[row, x])
