"""Checks the object map against a view, and suppresses what is still where the map has it.

Entries are projected with the view's own joint angles, so this stays right as the head turns.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.attention.depth import NearDepth
from eddie_vision.gaze.rig import StereoView
from eddie_vision.memory.map_entry import Entry
from eddie_vision.memory.shape import Shape, colour_distance

_ALIKE = 0.2  # the most that light changes a colour_distance
_UNLIKE = 0.4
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
        if depth and entry.shape.ranged:
            there, vacant = _occupancy(view, depth, entry.shape.points[seen], rows, columns)
        else:
            there, vacant = True, change > _UNLIKE
        if seen.mean() < 0.8:
            verdicts.suppressed.append(entry)
        elif vacant:
            verdicts.absent.append(entry)
        elif there and change < _ALIKE:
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
