"""Finds a region of the left image in the right one: block matching, refined by KLT."""

from typing import NamedTuple

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.errors import EddieError

Roi = tuple[int, int, int, int]  # x, y, width, height


class Match(NamedTuple):
    """Left minus right, in each image's own pixels."""

    disparity: float
    dy: float


def match_region(
    left: Image,
    right: Image,
    roi: Roi,
    *,
    disparities: tuple[float, float] | None = None,
    mask: Array | None = None,
    rows: int = 0,
) -> Match | None:
    """Where `roi` of the left image lies in the right one; None when that is not sure."""
    x, y, w, h = roi
    if w < 1 or h < 1 or x < 0 or y < 0 or x + w > left.shape[1] or y + h > left.shape[0]:
        raise EddieError(f"the region {x},{y},{w},{h} is not inside the left image")
    a, b = (_detail(image) for image in (left, right))
    weights = np.ones((h, w), np.float32) if mask is None else (mask > 0).astype(np.float32)
    low, high = disparities or (x + w - b.shape[1], x)
    low, high = int(np.floor(max(low, x - b.shape[1]))) - 1, int(np.ceil(min(high, x + w))) + 1
    if high - low < 2:
        return None
    template = a[y : y + h, x : x + w] * weights
    shift = np.array([[1, 0, high - x], [0, 1, rows - y]], np.float32)
    band = cv2.warpAffine(b, shift, (w + high - low, h + 2 * rows))
    energy = cv2.matchTemplate(band * band, weights, cv2.TM_CCORR) * (template**2).sum()
    scores = cv2.matchTemplate(band, template, cv2.TM_CCORR) / np.sqrt(np.maximum(energy, 1.0))
    row, column = map(int, np.unravel_index(scores.argmax(), scores.shape))
    rivals = scores[:, abs(np.arange(scores.shape[1]) - column) > 4]
    if scores.max() < 0.3 or rivals.max(initial=0) > 0.9 * scores.max():
        return None
    place = np.array([column, row], float)
    for _ in range(10):
        seen = cv2.getRectSubPix(band, (w, h), tuple(place + np.array([w - 1, h - 1]) / 2))
        slopes = np.stack(np.gradient(seen)[::-1][: 2 if rows else 1], -1) * weights[..., None]
        step = np.linalg.lstsq(slopes.reshape(w * h, -1), (template - seen).ravel(), rcond=None)[0]
        place[: len(step)] += 0.7 * step
    return Match(float(high - place[0]), float(rows - place[1]))


def _detail(image: Image) -> Array:
    grey = (cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image).astype("f4")
    detail = cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), 2.5)
    return detail / np.sqrt(cv2.blur(detail * detail, (7, 7)) + 1)
