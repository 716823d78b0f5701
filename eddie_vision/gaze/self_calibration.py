"""Fits the head model by looking around: whatever is in view must stay put as the head turns."""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np
from scipy.optimize import least_squares

from eddie_vision.arrays import Array
from eddie_vision.attention.depth import near_depth
from eddie_vision.errors import EddieError
from eddie_vision.features.sift import Keypoints, sift
from eddie_vision.gaze.ports import Cameras, Head
from eddie_vision.gaze.rig import Gaze, StereoView
from eddie_vision.gaze.saccade import HeadModel

_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1), (0, 0))
_SWING = 0.24  # of the field of view, each way
_FEWEST_MATCHES = 60
_ASSUMED_DEPTH, _FARTHEST = 3.0, 50.0  # metres. The lenses are off the axes, so depth matters
_WORST_RESIDUAL = np.radians(0.4)


class _Matches(NamedTuple):
    first: StereoView
    second: StereoView
    here: Array  # pixels in the first view
    there: Array  # and in the second
    depths: Array  # in the first


def calibrate(head: Head, cameras: Cameras) -> tuple[HeadModel, float]:
    """The model, and its median error in radians. The cameras must give uncorrected views."""
    limits = head.limits()
    if limits.fixed:
        raise EddieError("there is no pan-tilt unit to calibrate")
    swing = _SWING * np.array(cameras.peripheral().left_eye.lens.field)
    centre = np.clip((head.gaze().pan, 0.0), limits.low + swing, limits.high - swing)
    looks = []
    for corner in _CORNERS:
        head.turn(limits.clip(Gaze(*(centre + swing * corner))))
        view = cameras.peripheral()
        looks.append((view, _features(view), _depths(view)))
    matches = []
    for (first, one, depths), (second, other, _) in combinations(looks, 2):
        here, there = _matched(one, other)
        if len(here):
            matches.append(
                _Matches(first, second, here, there, depths[tuple(here.astype(int).T[::-1])])
            )
    if len(matches) < 4 or sum(len(match.here) for match in matches) < _FEWEST_MATCHES:
        raise EddieError("there is too little detail in view to calibrate by; face something else")

    fit = least_squares(_errors, np.zeros(4), args=(matches,), loss="soft_l1", f_scale=0.001)
    residual = float(np.median(np.abs(fit.fun)))
    if residual > _WORST_RESIDUAL:
        raise EddieError("the view did not move as the head did; keep the scene still, and retry")
    model = _model(fit.x, metric=looks[0][0].metric)
    return replace(model, linear=_linear(model, matches)), residual


def _features(view: StereoView) -> Keypoints:
    """Of the view with its contrast evened out, so that a dim or plain room has some too."""
    grey = cv2.createCLAHE(3.0).apply(cv2.cvtColor(view.left, cv2.COLOR_BGR2GRAY))
    return sift(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR), most=800)


def _depths(view: StereoView) -> Array:
    """Of each left pixel; a typical depth where it is not measured."""
    if not view.measures_depth:
        return np.full(view.left.shape[:2], _ASSUMED_DEPTH)
    depths = np.minimum(view.depth(near_depth(view).disparity), _FARTHEST)
    known = depths[np.isfinite(depths)]
    return np.nan_to_num(depths, nan=np.median(known) if len(known) else _ASSUMED_DEPTH)


def _matched(one: Keypoints, other: Keypoints) -> tuple[Array, Array]:
    """The pixels in both views of the features that agree on one rotation."""
    nothing = np.zeros((0, 2)), np.zeros((0, 2))
    if min(len(one.frames), len(other.frames)) < 8:
        return nothing
    nearest = cv2.BFMatcher().knnMatch(*(k.descriptors.astype(np.float32) for k in (one, other)), 2)
    pairs = np.array(
        [(a.queryIdx, a.trainIdx) for a, b in nearest if a.distance < 0.75 * b.distance]
    )
    if len(pairs) < 8:
        return nothing
    here, there = one.frames[pairs[:, 0], :2], other.frames[pairs[:, 1], :2]
    agree = cv2.findHomography(here, there, cv2.RANSAC, 3.0)[1]
    if agree is None or agree.sum() < 8:
        return nothing
    return here[agree.ravel() > 0], there[agree.ravel() > 0]


def _model(unknowns: Array, metric: bool) -> HeadModel:
    x, y, z, log_zoom = map(float, unknowns)
    return HeadModel((x, y, z), 1.0 if metric else float(np.exp(log_zoom)))


def _errors(unknowns: Array, matches: list[_Matches]) -> Array:
    """How far apart, in radians, the two sightings of each feature point."""
    model = _model(unknowns, matches[0][0].metric)
    errors = []
    for first, second, here, there, depths in matches:
        one, other = model.correct(first).left_eye, model.correct(second).left_eye
        gaps = other.project(one.unproject(here, depths)) - there
        errors.append(np.nan_to_num(gaps.ravel() / second.left_eye.lens.focal, nan=1.0))
    return np.concatenate(errors)


def _linear(model: HeadModel, matches: list[_Matches]) -> tuple[tuple[float, ...], ...]:
    shifts, turns = [], []
    for first, second, here, there, _ in matches:
        lens = model.correct(first).left_eye.lens
        shifts.append(lens.rays(here)[:, :2] - lens.rays(there)[:, :2])
        turn = np.subtract(second.left_eye.gaze, first.left_eye.gaze)
        turns.append(np.tile(turn, (len(here), 1)))
    matrix = np.linalg.lstsq(np.concatenate(shifts), np.concatenate(turns), rcond=None)[0].T
    return tuple(map(tuple, matrix.tolist()))
