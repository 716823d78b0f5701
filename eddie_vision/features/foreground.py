"""Which part of a view is the object."""

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.features.embedding import Embedding
from eddie_vision.features.vectors import unit


def foreground(embedding: Embedding, mask: Image | None) -> Array:
    """A weight in (0, 1] for each patch.

    The object starts as what the network attends to inside the mask or, without one, near the
    centre; the background starts as the border. Each then spreads to the patches that resemble it.
    """
    rows, columns = embedding.patches.shape[:2]
    y, x = ((np.indices((rows, columns)).T + 0.5) / (rows, columns) * 2 - 1).T
    expected = np.exp(-(x * x + y * y) / 0.4)
    outside = np.maximum(abs(x), abs(y)) > 0.8
    if mask is not None:
        covered = cv2.resize(mask, (columns, rows), interpolation=cv2.INTER_AREA) / 255
        expected = 0.7 * covered + 0.3 * expected * (0.2 + 0.8 * covered)
        outside = outside | (cv2.dilate(covered, np.ones((3, 3))) == 0)
    expected, border = expected.ravel(), _shares(outside.ravel() * (1.01 - expected.ravel()))

    tokens = embedding.patches.reshape(rows * columns, -1)
    tokens = unit(tokens - tokens.mean(axis=0))
    alike = np.exp((tokens @ tokens.T - 1) / 0.2)
    np.fill_diagonal(alike, 0.1)
    heads = embedding.attention.reshape(-1, rows * columns)
    attended = np.sqrt(heads / heads.sum(axis=1, keepdims=True)).mean(axis=0)

    thing, rest = _shares(attended * expected**2), border
    for _ in range(3):
        belief = alike @ thing / (alike @ (thing + rest))
        thing = _shares(belief**2 * expected)
        rest = (_shares((1 - belief) ** 2 * (1 - expected)) + border) / 2
    weights = np.clip((belief - 0.5) / 0.35, 0, 1) + 0.02 * expected + 1e-6
    return (weights / weights.max()).reshape(rows, columns).astype(np.float32)


def bounds(weights: Array, image: Image, margin: float) -> tuple[slice, slice]:
    """The rows and columns of the image that hold the object, with a margin on each side."""
    held = np.where(weights > 0.3, weights, 1e-9)
    spans = []
    for profile, size in zip((held.sum(axis=1), held.sum(axis=0)), image.shape, strict=False):
        below = np.r_[0, np.cumsum(profile) / profile.sum()]
        low, high = np.interp([0.02, 0.98], below, np.linspace(0, size, len(below)))
        extra = margin * (high - low)
        spans.append(slice(int(max(low - extra, 0)), int(min(high + extra + 1, size))))
    return spans[0], spans[1]


def pixel_weights(image: Image, weights: Array) -> Array:
    """Patch weights made sharp: a pixel counts if its colour is commoner on the object than off."""
    inside = cv2.resize(weights, image.shape[1::-1]).ravel()
    colours = (image.reshape(-1, 3) // 22).astype(int) @ (144, 12, 1)
    on, off = (np.bincount(colours, _shares(w**2))[colours] for w in (inside, 1 - inside))
    return (inside * on / (on + off)) ** 2 + 1e-9


def _shares(weights: Array) -> Array:
    return (weights + 1e-12) / (weights + 1e-12).sum()
