"""Tells things from what they stand on or against: walls, tables, shelves and stands."""

import cv2
import numpy as np

from eddie_vision.arrays import Array

LARGEST_THING = 0.5  # metres
_LAYER = 0.004  # metres
_PLANE_THICKNESS = 1.0  # pixels of disparity on each side
_TRIALS = 60


def extent(values: Array) -> Array:
    """The spread along the first axis, without its stray ends."""
    low, high = np.percentile(values, [1, 99], axis=0)
    return high - low


def large_plane(samples: Array, points: Array) -> Array | None:
    """Which points lie on the dominant plane, if that is wider both ways than a thing.

    `samples` holds each point's column, row and disparity: a plane in space is a plane there,
    and the noise is even.
    """
    if len(points) < 500 or extent(points).max() < LARGEST_THING:
        return None
    random = np.random.default_rng(0)
    terms = np.c_[samples[:, :2], np.ones(len(samples))]
    triples, jury = random.integers(len(samples), size=(2, _TRIALS * 10, 3))
    triples, jury = triples[:_TRIALS], jury.ravel()
    planes = (np.linalg.pinv(terms[triples]) @ samples[triples, 2, None])[..., 0]
    agree = np.abs(terms[jury] @ planes.T - samples[jury, 2, None]) < _PLANE_THICKNESS
    best = jury[agree[:, agree.sum(axis=0).argmax()]]
    plane = np.linalg.lstsq(terms[best], samples[best, 2], rcond=None)[0]
    on_it = np.abs(terms @ plane - samples[:, 2]) < _PLANE_THICKNESS
    if on_it.mean() < 0.2:
        return None
    length, width = np.sqrt(12 * np.abs(np.linalg.eigvalsh(np.cov(points[on_it].T))))[:0:-1]
    return on_it if length > LARGEST_THING and width > LARGEST_THING / 2 else None


def slab_top(points: Array, salience: Array, viewpoint: Array) -> float | None:
    """The height of the widest layer, if it is a thin slab or duller than what stands on it."""
    ahead = np.median(points[:, :2], axis=0) - viewpoint[:2]
    sideways = points[:, :2] @ (-ahead[1], ahead[0]) / np.linalg.norm(ahead)
    floor = points[:, 2].min()
    cells = np.c_[points[:, 2] - floor, sideways - sideways.min()] / _LAYER
    outline = np.zeros(cells.max(axis=0).astype(int) + 1, np.uint8)
    outline[tuple(cells.astype(int).T)] = 1
    outline = cv2.dilate(outline, np.ones((3, 3), np.uint8))
    first, last = outline.argmax(axis=1), outline.shape[1] - outline[:, ::-1].argmax(axis=1)
    widths = np.where(outline.any(axis=1), last - first, 0) * _LAYER
    widest = int(widths.argmax())
    padded = np.pad(widths, (12, 12))
    below, above = padded[widest : widest + 3].min(), padded[widest + 18 : widest + 21].min()
    overhang = widths[widest:] > (widths[widest] + above) / 2
    top = float(floor + (widest + np.append(overhang, False).argmin() - 1) * _LAYER)
    on_it = points[:, 2] > top
    thin = 2 * below < widths[widest] and above + 0.025 < widths[widest]
    duller = 0.1 < on_it.mean() < 0.9 and salience[~on_it].mean() < 0.85 * salience[on_it].mean()
    return (
        top
        if widths[widest] > 0.07 and (thin or (duller and above + 0.01 < widths[widest]))
        else None
    )
