"""Checks the object map against a view, and suppresses what is still where the map has it.

Entries are projected with the view's own joint angles, so this stays right as the head turns.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.attention.depth import NearDepth
from eddie_vision.gaze.rig import StereoView
from eddie_vision.memory.map_entry import Entry
from eddie_vision.memory.shape import Shape, colour_distance

_ALIKE = 0.2  # the most that light changes a colour_distance
_UNLIKE = 0.4
_ALTERED = 0.1  # the share of an unchanged thing's points that may not match
_SHIFTS = np.array(list(product(range(-16, 17, 4), repeat=2)))[:, None]  # pixels
_MARGIN = 0.03  # rad by which a hull is widened


@dataclass
class Review:
    """An entry that is hidden, out of view or in doubt is in neither list."""

    present: list[Entry] = field(default_factory=list)
    absent: list[Entry] = field(default_factory=list)
    suppressed: list[Entry] = field(default_factory=list)  # not worth another look


def review(view: StereoView, depth: NearDepth | None, entries: Sequence[Entry]) -> Review:
    verdicts = Review()
    for entry in (entry for entry in entries if entry.current):
        pixels = view.left_eye.project(entry.shape.points)
        seen = view.left_eye.lens.inside(pixels)
        if not seen.any():
            continue
        columns, rows = pixels[seen].round().astype(int).T
        change = _colour_change(entry.shape.colours[seen], view.left[rows, columns])
        altered = _altered_share(view.left, pixels[seen], entry.shape.colours[seen])
        if depth and entry.shape.ranged:
            there, vacant = _occupancy(view, depth, entry.shape.points[seen], rows, columns)
        else:
            there, vacant = True, change > _UNLIKE or altered > 2 * _ALTERED
        if seen.mean() < 0.8:
            verdicts.suppressed.append(entry)
        elif vacant:
            verdicts.absent.append(entry)
        elif there and change < _ALIKE and altered < _ALTERED:
            verdicts.present.append(entry)
            verdicts.suppressed.append(entry)
    return verdicts


def inhibit(saliency: Array, view: StereoView, shapes: Sequence[Shape]) -> Array:
    """The map with zeros over each shape's convex hull."""
    left = saliency.copy()
    lens = view.left_eye.lens
    for shape in shapes:
        pixels = view.left_eye.project(shape.points)
        pixels = pixels[lens.inside(pixels, margin=-lens.width)]
        if len(pixels):
            hull = cv2.convexHull(pixels.astype(np.int32))
            cv2.fillConvexPoly(left, hull, 0)
            cv2.polylines(left, [hull], True, 0, int(2 * _MARGIN * lens.focal) + 1)
    return left


def _colour_change(stored: Array, seen: Array) -> float:
    return colour_distance(stored.mean(axis=0), seen.mean(axis=0))


def _altered_share(image: Image, pixels: Array, colours: Array) -> float:
    """How many points have no like colour near their pixel, at the best small shift and gain."""
    x, y, width, height = cv2.boundingRect(pixels.astype(np.int32))
    corner = np.maximum([x, y] + _SHIFTS[0, 0], 0)
    window = image[corner[1] : y + height + _SHIFTS.max(), corner[0] : x + width + _SHIFTS.max()]
    shifted = np.clip(pixels.astype(int) - corner + _SHIFTS, 0, np.array(window.shape[1::-1]) - 1)
    at = shifted[..., 1] * window.shape[1] + shifted[..., 0]
    gain = np.median((window.reshape(-1, 3)[at[len(_SHIFTS) // 2]] + 8.0) / (colours + 8.0), axis=0)
    expected, around = colours * gain, np.ones((5, 5), np.uint8)
    darkest, lightest = (
        f(window, around).reshape(-1, 3).take(at, 0) for f in (cv2.erode, cv2.dilate)
    )
    slack = 12 + 0.1 * expected
    unlike = (darkest > expected + slack) | (lightest < expected - slack)
    return float((unlike[..., 0] | unlike[..., 1] | unlike[..., 2]).mean(axis=1).min())


def _occupancy(
    view: StereoView, depth: NearDepth, points: Array, rows: Array, columns: Array
) -> tuple[bool, bool]:
    """Whether a surface is at the points, and whether the view goes straight through them."""
    expected = view.left_eye.to_optical(points)[:, 2]
    excess = view.depth(depth.disparity[rows, columns]) - expected
    slack = 0.02 + 0.02 * expected**2
    near = depth.near[rows, columns]
    at, through = near & (np.abs(excess) < slack), excess > slack
    return bool(at.mean() > 0.4), bool(through.mean() > 0.5 and at.mean() < 0.15)
