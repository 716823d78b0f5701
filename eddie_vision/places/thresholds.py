"""PicSOM's decision from the rooms' fused scores, and the search for its two thresholds."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from eddie_vision.arrays import Array
from eddie_vision.learning.answer import Answer
from eddie_vision.learning.svm import fit_sigmoid
from eddie_vision.places.score import RIGHT, WRONG

GRID = np.linspace(0.01, 0.99, 99)


class Rule(NamedTuple):
    high: float  # T1
    low: float  # T2
    slope: float  # with the offset, turns the best score's logit into that of its being right
    offset: float

    def decide(self, scores: Array, rooms: list[str]) -> Answer:
        best = int(scores.argmax())
        confidence = float(expit(self.slope * _logit(scores[best]) + self.offset))
        candidates = np.count_nonzero(scores > self.low)
        if scores[best] > self.high or candidates in (1, 2):
            return Answer("known", rooms[best], confidence)
        return Answer("uncertain" if candidates else "unknown", rooms[best], confidence)


def grid_points(scores: Array, truth: Array, weights: Array) -> Array:
    """The RobotVision points, for each T1 (a row) and T2 of GRID; -inf where T1 is the lower.

    `scores` is frames x rooms, and `truth` holds a room's column, or -1 for an unknown room.
    """
    ranked = np.sort(np.pad(scores, ((0, 0), (2, 0))), axis=1)
    best, third = ranked[:, -1:], ranked[:, -3:-2]
    if_named = weights * np.where(scores.argmax(axis=1) == truth, RIGHT, WRONG)
    if_unknown = weights * np.where(truth < 0, RIGHT, WRONG)
    without_rejects = if_named @ (best > GRID) + if_unknown @ (best <= GRID)
    rejected = ((best <= GRID) * if_named[:, None]).T @ (third > GRID)
    return np.where(GRID[:, None] >= GRID, without_rejects - rejected, -np.inf)


def fit_rule(scores: Array, truth: Array, weights: Array) -> Rule:
    """The thresholds that give the most points; of equals, the middle T2, then the lowest T1."""
    points = grid_points(scores, truth, weights)
    best = np.flatnonzero(points.max(axis=0) >= points.max() - 1e-9)
    low = best[len(best) // 2]
    high = np.argmax(points[:, low] >= points.max() - 1e-9)
    counted = np.diff(np.floor(np.cumsum(weights / weights.max()) + 0.5), prepend=0) > 0
    right = scores.argmax(axis=1) == truth
    slope, offset, _ = fit_sigmoid(_logit(scores.max(axis=1))[counted], right[counted])
    return Rule(float(GRID[high]), float(GRID[low]), slope, offset)


def _logit(scores: Array) -> Array:
    return logit(np.clip(scores, 1e-6, 1 - 1e-6)).astype(np.float32)
