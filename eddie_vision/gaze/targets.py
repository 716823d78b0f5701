"""Finds a region again in a peripheral pair: its box, its vergence offset and its shape."""

from dataclasses import dataclass

import cv2
import numpy as np

from eddie_vision.arrays import Image
from eddie_vision.attention.depth import NEAREST, near_depth
from eddie_vision.attention.regions import Region
from eddie_vision.attention.things import Thing, find_things, nearest_thing
from eddie_vision.gaze.matching import Match, match_region
from eddie_vision.gaze.rig import Box, StereoView
from eddie_vision.memory.shape import NOMINAL_RANGE, Shape

_FARTHEST = 20.0  # what has no measurable disparity is put this far away
_SAME_COLOUR, _OTHER_COLOUR = 16, 24  # grey levels
_MOST_HIDDEN = 0.2
_UNRECTIFIED_ROWS = 0.04  # of the height: how far an uncalibrated pair's rows may differ


@dataclass(frozen=True, eq=False)
class Target:
    box: Box  # in the left view
    offset: tuple[float, float] | None  # left minus right; None if the right view lacks it
    shape: Shape
    mask: Image | None = None  # over the whole left view

    def shows_in_both(self, view: StereoView) -> bool:
        """False if something nearer hides much of it from the right eye."""
        if self.offset is None or self.mask is None or view.right is None:
            return self.offset is not None
        x, y, width, height = self.box
        centre = np.add((x, y), (np.array([width, height]) - 1) / 2)
        left, right, inside = (
            cv2.blur(cv2.getRectSubPix(image, (width, height), tuple(centre - shift)), (7, 7))
            for image, shift in ((view.left, 0), (view.right, self.offset), (self.mask, 0))
        )
        unlike = cv2.absdiff(left, right).max(axis=2)[inside > inside.max() / 2] > _OTHER_COLOUR
        return bool(unlike.mean() < _MOST_HIDDEN)


def segmented_target(view: StereoView, region: Region) -> Target | None:
    """The whole thing at a ranged region, or the nearest one within a region without range."""
    if target := _as_it_was(view, region):
        return target
    if not region.ranged:
        box = region.box(view.left_eye)
        thing = box and nearest_thing(view, near_depth(view), box)
        return _of_thing(view, thing) if thing else None
    targets = [_of_thing(view, thing) for thing in find_things(view)[0]]
    gaps = [np.linalg.norm(t.shape.position - region.position) - t.shape.radius for t in targets]
    reach = 0.06 * np.linalg.norm(region.position)  # allows for a head not yet calibrated
    return targets[int(np.argmin(gaps))] if gaps and min(gaps) < reach else None


def matched_target(view: StereoView, region: Region) -> Target | None:
    """The paper's way: block matching refined by KLT. Without a match only the bearing is known."""
    box = region.box(view.left_eye)
    if box is None:
        return None
    match = None
    if view.right is not None:
        rows = 0 if view.metric else round(_UNRECTIFIED_ROWS * len(view.left))
        span = (int(view.disparity(np.inf)) - 2 - rows, int(view.disparity(NEAREST)))
        match = match_region(view.left, view.right, box, disparities=span, rows=rows)
    return Target(box, match and (match.disparity, match.dy), _cloud(view, box, match))


def _as_it_was(view: StereoView, region: Region) -> Target | None:
    """The thing as attention cut it out, if both eyes see its colours where they should be."""
    shape, outline = region.shape, region.outline
    if shape is None or outline is None:
        return None
    silhouettes = []
    for image, eye in ((view.left, view.left_eye), (view.right, view.right_eye)):
        assert image is not None
        assert eye is not None
        pixels, silhouette = eye.project(shape.points), eye.project(outline)
        if not (eye.lens.inside(pixels).all() and eye.lens.inside(silhouette).all()):
            return None
        columns, rows = pixels.round().astype(int).T
        change = np.abs(image[rows, columns].astype(int) - shape.colours).mean(axis=1)
        if np.percentile(change, 75) > _SAME_COLOUR:
            return None
        silhouettes.append(silhouette)
    corners = silhouettes[0].round().astype(np.int32)
    mask = cv2.fillPoly(np.zeros(view.left.shape[:2], np.uint8), [corners], 255)
    disparity = float(np.median(silhouettes[0][:, 0] - silhouettes[1][:, 0]))
    return Target(cv2.boundingRect(corners), (disparity, 0.0), shape, mask)


def _of_thing(view: StereoView, thing: Thing) -> Target:
    offset = (float(np.median(thing.samples[:, 2])), 0.0)
    return Target(cv2.boundingRect(thing.mask), offset, thing.shape(view.left), thing.mask)


def _cloud(view: StereoView, box: Box, match: Match | None) -> Shape:
    """The box's matched features, or with too few of those a flat grid over it."""
    x, y, width, height = box
    grid = np.meshgrid(np.linspace(x, x + width - 1, 12), np.linspace(y, y + height - 1, 12))
    pixels = np.dstack(grid).reshape(-1, 2)
    if match is None:
        points = view.left_eye.at_range(pixels, NOMINAL_RANGE)
    else:
        corners, disparities = _tracked_corners(view, box, match)
        if len(corners) >= 8:
            pixels = corners
        else:
            disparities = np.full(len(pixels), match.disparity)
        points = view.left_eye.unproject(pixels, np.minimum(view.depth(disparities), _FARTHEST))
    columns, rows = pixels.astype(int).T
    ranged = match is not None
    return Shape.of_surface(points, view.left[rows, columns], ranged=ranged, metric=view.metric)


def _tracked_corners(view: StereoView, box: Box, match: Match) -> tuple[np.ndarray, np.ndarray]:
    left, right = (cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) for image in (view.left, view.right))
    within = cv2.rectangle(np.zeros_like(left), box, 255, cv2.FILLED)
    corners = cv2.goodFeaturesToTrack(left, 200, 0.02, 3, mask=within)
    if corners is None:
        return np.zeros((0, 2)), np.zeros(0)
    corners = corners.reshape(-1, 2)
    guess = corners - np.array([match.disparity, match.dy], np.float32)
    found, tracked, _ = cv2.calcOpticalFlowPyrLK(
        left,
        right,
        corners,
        guess.copy(),
        winSize=(11, 11),
        maxLevel=1,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    on_it = (np.abs(found - guess) < (1 + 0.1 * abs(match.disparity), 1.0)).all(axis=1)
    kept = on_it & (tracked.ravel() > 0)
    return corners[kept], (corners - found)[kept, 0]
