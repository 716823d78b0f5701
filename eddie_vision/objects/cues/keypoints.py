"""SIFT keypoints on the object: their votes, their geometry, and the overlay that they allow."""

import cv2
import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.features.foreground import bounds
from eddie_vision.features.object_colour import opponent, with_colour
from eddie_vision.features.overlay import SIDE, difference, thumbnail
from eddie_vision.features.sift import root_sift, sift
from eddie_vision.learning.gallery import Description
from eddie_vision.learning.matching import agreeing_keypoints, bar, best_matches
from eddie_vision.objects.candidates import Candidates
from eddie_vision.objects.sight import Sight

LOCAL = ("keypoints", "geometry", "overlay")
TURNS_WITH_THE_OBJECT = True
_KEPT = 128
_AREA = 180**2  # pixels that the object is scaled to
_COLOUR_SHARE, _USUAL_COLOUR = 0.08, 0.07  # of a product: at most, and for a match
_FARTHEST = 0.6  # the distance at which any stranger's keypoints match
_OVERLAID = 2  # labels
_BEST = 0.5  # a difference disproves, but even a perfect overlay may be of a look-alike
_NEUTRAL = 0.1  # the difference in an overlay that says as little as having none


def describe(sight: Sight) -> Description:
    """The largest keypoints. Rows of zeros fill up a shortfall."""
    box = bounds(sight.weights, sight.image, 0.08)
    inside, image = cv2.resize(sight.weights, sight.image.shape[1::-1])[box], sight.image[box]
    scale = min(np.sqrt(_AREA / inside.size), 1.5)
    size = tuple(max(round(side * scale), 8) for side in inside.shape[::-1])
    image = cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    found = sift(image, (cv2.resize(inside, size) > 0.2).astype(np.uint8))
    kept = np.argsort(-found.frames[:, 2], kind="stable")[:_KEPT]
    x, y = found.frames[kept, :2].astype(int).T
    colours = opponent(cv2.blur(image, (9, 9))[y, x], sight.white)
    rows = with_colour(root_sift(found.descriptors[kept]), colours, _COLOUR_SHARE)
    filling = ((0, _KEPT - len(kept)), (0, 0))
    frames = np.pad(found.frames[kept], filling, constant_values=1)
    return {
        "keypoints": np.pad(rows, filling),
        "frames": frames.astype(np.float16),
        "size": np.array(size),
        "thumbnail": thumbnail(image, inside),
    }


def score(candidates: Candidates) -> list[Array]:
    partners, products = best_matches(candidates.products("keypoints"))
    products += _USUAL_COLOUR * (not candidates.coloured)
    nearness = -np.sqrt(2 * np.maximum(1.005 + _COLOUR_SHARE - products, 0))  # minus the distance
    lead = nearness - bar(candidates.by_label(nearness), 3, -_FARTHEST)
    votes = np.maximum(lead - 0.02, 0)
    tops = candidates.best_examples(votes.sum(axis=0))
    frames = candidates.view["frames"], candidates.stored("frames")[tops]
    agreeing = agreeing_keypoints(*frames, partners[:, tops].T, lead[:, tops].T + 0.01)
    overlays = np.zeros(len(tops))
    for label in np.argsort(-agreeing, kind="stable")[: _OVERLAID * candidates.coloured]:
        top = tops[label]
        matched = np.flatnonzero(nearness[:, top] > -_FARTHEST)
        overlays[label] = _overlaid(candidates, top, matched, partners[matched, top])
    total = candidates.by_label(votes).sum(axis=0)
    return [np.log1p(total), np.log(np.maximum(agreeing, 2) / 2), overlays]


def _overlaid(candidates: Candidates, example: int, own: Array, theirs: Array) -> float:
    views = candidates.view, candidates.example(example)
    theirs, first = np.unique(theirs, return_index=True)
    points = (
        ((view["frames"][rows, :2] + np.float32(0.5)) * (SIDE / view["size"]) - 0.5)
        for view, rows in zip(views, (own[first], theirs), strict=True)
    )
    found = difference(views[0]["thumbnail"], views[1]["thumbnail"], *points)
    return 0.0 if found is None else min(np.log((_NEUTRAL + 0.01) / (found + 0.01)), _BEST)
