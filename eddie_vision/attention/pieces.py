"""Groups near stereo samples into parts, free of what they stand on.

A sample is a pixel's column, row and disparity.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from eddie_vision.arrays import Array
from eddie_vision.attention.depth import NearDepth
from eddie_vision.attention.supports import LARGEST_THING, extent, large_plane, slab_top
from eddie_vision.attention.voting import vote
from eddie_vision.gaze.rig import StereoView

_DULL, _LIVELY = 0.15, 0.33  # the least saliency of a thing's pixel, and of a thing
_FEWEST_PIXELS = 60
_CELL = (4, 4, 2)  # columns, rows and disparity: points in touching cells are of one piece
_THICKEST_SLAB = 0.035  # metres
_CLEARANCE = 0.004  # metres above a slab
THINNEST_THING = 0.022  # metres across
_VIVID = 0.5


def solids_of(view: StereoView, depth: NearDepth) -> list[Array]:
    """What is near, less legs, walls and table tops."""
    stout = [piece[_is_stout(view, depth, piece)] for piece in pieces_of(depth.samples())]
    return [piece for part in stout for piece in _without_planes(view, part, planes=4)]


def cut(view: StereoView, solids: list[Array], salience: Array) -> list[Array]:
    """`salience` is the learned saliency map, on which supports and stereo's errors are dull."""
    lively = [p for solid in solids for p in pieces_of(solid[_at(salience, solid) > _DULL])]
    parts = [part for piece in lively for part in _off_its_slab(view, salience, piece)]
    cores = [core for part in parts for core in _cores(view, salience, part)]
    rated = [(core, _at(salience, core).mean()) for core in cores]
    vivid = [core for core, rating in rated if rating > _VIVID]
    return _joined(view, vivid) + [core for core, rating in rated if _LIVELY < rating <= _VIVID]


def _at(image: Array, samples: Array) -> Array:
    return image[samples[:, 1].astype(int), samples[:, 0].astype(int)]


def points_of(view: StereoView, samples: Array) -> Array:
    return view.left_eye.unproject(samples[:, :2], view.depth(samples[:, 2]))


def pieces_of(samples: Array) -> list[Array]:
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
    width = THINNEST_THING * view.left_eye.lens.focal / view.depth(disparity) + 3
    return (
        _at(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, int(width) | 1), np.uint8)), samples)
        > 0
    )


def _without_planes(view: StereoView, samples: Array, planes: int) -> Iterator[Array]:
    for piece in pieces_of(samples):
        on_plane = large_plane(piece, points_of(view, piece)) if planes else None
        if on_plane is None:
            yield piece
        else:
            yield from _without_planes(view, piece[_agreed(view, piece, ~on_plane)], planes - 1)


def _off_its_slab(
    view: StereoView, salience: Array, piece: Array, slabs: int = 2
) -> Iterator[Array]:
    points = points_of(view, piece)
    top = slab_top(points, _at(salience, piece), view.left_eye.centre) if slabs else None
    if top is None:
        yield piece
        return
    upon = pieces_of(piece[_agreed(view, piece, points[:, 2] > top + _CLEARANCE)])
    if sum(map(len, upon)) < 0.04 * len(piece) and extent(points[:, 2]) > _THICKEST_SLAB:
        yield piece  # a bowl, say, is widest at the top
        return
    yield from upon
    for lower in pieces_of(piece[points[:, 2] < top - 0.04]):  # legs, and things beside them
        yield from _off_its_slab(view, salience, lower, slabs - 1)


def _agreed(view: StereoView, samples: Array, kept: Array) -> Array:
    """`kept`, after each sample has heard its like-coloured neighbours."""
    pixels = samples[:, :2].astype(np.int32)
    x, y, width, height = cv2.boundingRect(pixels)
    columns, rows = (pixels - (x, y)).T
    opinion = np.zeros((height, width), np.float32)
    opinion[rows, columns] = np.where(kept, 1, -1)
    return vote(view.left[y : y + height, x : x + width], opinion, 15)[rows, columns] > 0


def _cores(view: StereoView, salience: Array, part: Array) -> list[Array]:
    """A part that is too large to be a thing may still hold one, as an arm does."""
    if extent(points_of(view, part)).max() < 0.8 * LARGEST_THING:
        return [part]
    liveliness = _at(salience, part)
    return pieces_of(part[liveliness > max(0.7 * liveliness.max(), _VIVID)])


def _joined(view: StereoView, parts: list[Array]) -> list[Array]:
    """Parts right above one another are one thing, cut by something in front or a plain band."""
    clouds = [points_of(view, part) for part in parts]
    centres = np.reshape([np.median(cloud, axis=0) for cloud in clouds], (-1, 3))
    low, high = np.reshape([np.percentile(c[:, 2], [2, 98]) for c in clouds], (-1, 2)).T
    gaps = np.maximum(low[:, None] - high, low - high[:, None])
    stacked = (cdist(centres[:, :2], centres[:, :2]) < 0.05) & (gaps < 0.07)
    count, groups = connected_components(stacked)
    return [np.vstack([parts[n] for n in np.flatnonzero(groups == g)]) for g in range(count)]
