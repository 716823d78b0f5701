"""Cuts a calibrated stereo view into whole things: near, of a thing's size, off their supports."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from eddie_vision.arrays import Array, Image
from eddie_vision.attention.depth import NearDepth, near_depth
from eddie_vision.attention.saliency import saliency
from eddie_vision.attention.supports import LARGEST_THING, extent, large_plane, slab_top
from eddie_vision.attention.voting import vote
from eddie_vision.gaze.rig import Box, StereoView
from eddie_vision.memory.shape import Shape

_SMALLEST_THING = 0.022  # metres across
_SMALLEST_AREA, _SCRAP_AREA = 0.0009, 0.002  # square metres
_DULL, _LIVELY = 0.15, 0.33  # the least saliency of a thing's pixel, and of a thing
_FEWEST_PIXELS = 60
_CELL = (4, 4, 2)  # columns, rows and disparity: points in touching cells are of one piece
_BORDER = 12  # pixels
_MATCHER = ThreadPoolExecutor(1)
_HAND_SPAN = 0.15  # metres
_THICKEST_SLAB = 0.035  # metres
_CLEARANCE = 0.004  # metres above a slab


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
        corners = max(contours, key=cv2.contourArea)[:, 0]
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


def depth_and_saliency(view: StereoView) -> tuple[NearDepth, Array]:
    """What `find_things` needs, each worked out on a core of its own."""
    depth = _MATCHER.submit(near_depth, view)
    salience = saliency(view.left)
    return depth.result(), salience


def find_things(view: StereoView, depth: NearDepth, salience: Array) -> list[Thing]:
    """`salience` is the learned saliency map, on which supports and stereo's errors are dull."""
    stout = [piece[_is_stout(view, depth, piece)] for piece in _pieces(depth.samples())]
    solids = [piece for part in stout for piece in _without_planes(view, part, planes=4)]
    lively = [p for solid in solids for p in _pieces(solid[_at(salience, solid) > _DULL])]
    things = []
    for part in (part for piece in lively for part in _off_its_slab(view, salience, piece)):
        points = _points(view, part)
        if _at(salience, part).mean() > _LIVELY and _is_thing_sized(points, view):
            things.append(Thing(_filled(part, depth), part, points))
    return [thing for thing in things if not _is_scrap(view, thing, things)]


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


def _at(image: Array, samples: Array) -> Array:
    return image[samples[:, 1].astype(int), samples[:, 0].astype(int)]


def nearest_thing(view: StereoView, depth: NearDepth, box: Box) -> Thing | None:
    """The front of whatever is nearest within a box, such as a mug at the end of an arm."""
    samples = depth.samples()
    offsets = samples[:, :2] - box[:2]
    samples = samples[((offsets >= 0) & (offsets < box[2:])).all(axis=1)]
    pieces = [piece for piece in _pieces(samples) if len(piece) > 10 * _FEWEST_PIXELS]
    if not pieces:
        return None
    piece = max(pieces, key=lambda piece: np.median(piece[:, 2]))
    depths = view.depth(piece[:, 2])
    front = piece[depths < np.percentile(depths, 5) + _HAND_SPAN]
    return Thing(_filled(front, depth), front, _points(view, front))


def _points(view: StereoView, samples: Array) -> Array:
    return view.left_eye.unproject(samples[:, :2], view.depth(samples[:, 2]))


def _pieces(samples: Array) -> list[Array]:
    """The groups of samples that hang together in space."""
    if len(samples) < _FEWEST_PIXELS:
        return []
    cells = ((samples - samples.min(axis=0)) / _CELL).astype(int)
    shape = cells.max(axis=0) + 1
    flat = np.ravel_multi_index(cells.T, shape)
    solid = np.bincount(flat, minlength=shape.prod()).reshape(shape) >= 4
    labels = ndimage.label(solid, np.ones((3, 3, 3)))[0].ravel()[flat]
    large = np.flatnonzero(np.bincount(labels) >= _FEWEST_PIXELS)
    return [samples[labels == label] for label in large if label]


def _is_stout(view: StereoView, depth: NearDepth, samples: Array) -> Array:
    """Which samples are of something wider than a leg, or that may be so behind a nearer thing."""
    disparity = np.median(samples[:, 2])
    mask = (depth.near & (depth.disparity > 1.15 * disparity)).astype(np.uint8)
    mask[samples[:, 1].astype(int), samples[:, 0].astype(int)] = 1
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    width = _SMALLEST_THING * view.left_eye.lens.focal / view.depth(disparity) + 3
    return (
        _at(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, int(width) | 1), np.uint8)), samples)
        > 0
    )


def _without_planes(view: StereoView, samples: Array, planes: int) -> Iterator[Array]:
    for piece in _pieces(samples):
        on_plane = large_plane(piece, _points(view, piece)) if planes else None
        if on_plane is None:
            yield piece
        else:
            yield from _without_planes(view, piece[_agreed(view, piece, ~on_plane)], planes - 1)


def _off_its_slab(
    view: StereoView, salience: Array, piece: Array, slabs: int = 2
) -> Iterator[Array]:
    points = _points(view, piece)
    top = slab_top(points, _at(salience, piece), view.left_eye.centre) if slabs else None
    if top is None:
        yield piece
        return
    upon = _pieces(piece[_agreed(view, piece, points[:, 2] > top + _CLEARANCE)])
    if sum(map(len, upon)) < 0.04 * len(piece) and extent(points[:, 2]) > _THICKEST_SLAB:
        yield piece  # a bowl, say, is widest at the top
        return
    yield from upon
    for lower in _pieces(piece[points[:, 2] < top - 0.04]):  # legs, and things beside them
        yield from _off_its_slab(view, salience, lower, slabs - 1)


def _agreed(view: StereoView, samples: Array, kept: Array) -> Array:
    """`kept`, after each sample has heard its like-coloured neighbours."""
    pixels = samples[:, :2].astype(np.int32)
    x, y, width, height = cv2.boundingRect(pixels)
    columns, rows = (pixels - (x, y)).T
    opinion = np.zeros((height, width), np.float32)
    opinion[rows, columns] = np.where(kept, 1, -1)
    return vote(view.left[y : y + height, x : x + width], opinion, 15)[rows, columns] > 0


def _is_thing_sized(points: Array, view: StereoView) -> bool:
    """Neither furniture, nor as thin as a leg or a cable."""
    area = _area(view, points)
    length = np.linalg.norm(extent(view.left_eye.to_optical(points)[:, :2]))
    size = extent(points)
    post = area / length < _SMALLEST_THING and size[2] > 4 * area / length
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
