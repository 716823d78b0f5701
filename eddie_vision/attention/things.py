"""Cuts a calibrated stereo view into whole things: near, of a thing's size, off their supports."""

from dataclasses import dataclass

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.attention.depth import NearDepth, near_depth
from eddie_vision.attention.pieces import THINNEST_THING, cut, pieces_of, points_of, solids_of
from eddie_vision.attention.saliency import saliency
from eddie_vision.attention.supports import LARGEST_THING, extent
from eddie_vision.gaze.rig import Box, StereoView
from eddie_vision.memory.shape import Shape
from eddie_vision.threads import side_by_side

_SMALLEST_AREA, _SCRAP_AREA = 0.0009, 0.002  # square metres
_BORDER = 12  # pixels
_FEWEST_HELD = 600  # pixels
_HAND_SPAN = 0.15  # metres


@dataclass(frozen=True, eq=False)
class Thing:
    mask: Image  # over the whole left image
    samples: Array  # the column, row and disparity of each matched pixel
    points: Array  # the same in the head's base frame

    def shape(self, image: Image) -> Shape:
        columns, rows = self.samples[:, :2].astype(int).T
        return Shape.of_surface(self.points, image[rows, columns], ranged=True, metric=True)

    def outline(self, view: StereoView) -> Array:
        """The corners of its silhouette, in the head's base frame."""
        contours = cv2.findContours(self.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        corners = (contours[0] if len(contours) == 1 else cv2.convexHull(np.vstack(contours)))[:, 0]
        return view.left_eye.unproject(corners, view.depth(np.median(self.samples[:, 2])))

    def is_whole(self, view: StereoView, depth: NearDepth) -> bool:
        """Large enough to trust, well inside both images, and with nothing before it."""
        x, y, width, height = cv2.boundingRect(self.mask)
        disparity = self.samples[:, 2].max()
        corners = np.array([(x - disparity, y), (x + width, y + height)])
        if not view.left_eye.lens.inside(corners, _BORDER).all():
            return False
        beside = np.s_[y : y + height, x - _BORDER : x + width + _BORDER]
        hidden = (depth.near[beside] & (depth.disparity[beside] > 1.15 * disparity)).mean() > 0.02
        return not hidden and _area(view, self.points) > _SCRAP_AREA


def find_things(view: StereoView) -> tuple[list[Thing], NearDepth, Array]:
    """The things; and the depth and saliency behind them, each worked out on a core of its own."""

    def by_stereo() -> tuple[NearDepth, list[Array]]:
        depth = near_depth(view)
        return depth, solids_of(view, depth)

    near, salience = side_by_side(by_stereo, lambda: saliency(view.left))
    depth, solids = near
    parts = [(part, points_of(view, part)) for part in cut(view, solids, salience)]
    things = [
        Thing(_filled(part, depth), part, points)
        for part, points in parts
        if _is_thing_sized(points, view)
    ]
    return [thing for thing in things if not _is_scrap(view, thing, things)], depth, salience


def _is_scrap(view: StereoView, thing: Thing, things: list[Thing]) -> bool:
    """A small piece at the edge of a much larger thing is a part of that, or of its support."""
    if _area(view, thing.points) > _SCRAP_AREA:
        return False
    around = cv2.dilate(thing.mask, np.ones((15, 15), np.uint8))
    larger = (other for other in things if len(other.points) > 3 * len(thing.points))
    return any((around & other.mask).any() for other in larger)


def _area(view: StereoView, points: Array) -> float:
    """In square metres, as the camera faces it."""
    return float(np.sum((view.left_eye.to_optical(points)[:, 2] / view.left_eye.lens.focal) ** 2))


def nearest_thing(view: StereoView, depth: NearDepth, box: Box) -> Thing | None:
    """The front of whatever is nearest within a box, such as a mug at the end of an arm."""
    samples = depth.samples()
    offsets = samples[:, :2] - box[:2]
    samples = samples[((offsets >= 0) & (offsets < box[2:])).all(axis=1)]
    pieces = [piece for piece in pieces_of(samples) if len(piece) > _FEWEST_HELD]
    if not pieces:
        return None
    piece = max(pieces, key=lambda piece: np.median(piece[:, 2]))
    depths = view.depth(piece[:, 2])
    front = piece[depths < np.percentile(depths, 5) + _HAND_SPAN]
    return Thing(_filled(front, depth), front, points_of(view, front))


def _is_thing_sized(points: Array, view: StereoView) -> bool:
    """Neither furniture, nor as thin as a leg or a cable."""
    area = _area(view, points)
    length = np.linalg.norm(extent(view.left_eye.to_optical(points)[:, :2]))
    size = extent(points)
    post = area / length < THINNEST_THING and size[2] > 4 * area / length
    return bool(
        size.max() < LARGEST_THING and size[2] > 0.012 and area > _SMALLEST_AREA and not post
    )


def _filled(samples: Array, depth: NearDepth) -> Image:
    """The samples' outline, with the near but unmatched pixels that adjoin it."""
    unmatched = depth.near & np.isnan(depth.disparity)
    mask = np.zeros(unmatched.shape, np.uint8)
    mask[samples[:, 1].astype(int), samples[:, 0].astype(int)] = 255
    mask[(cv2.dilate(mask, np.ones((7, 7), np.uint8)) > 0) & unmatched] = 255
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.drawContours(mask, outlines, -1, 255, cv2.FILLED)
