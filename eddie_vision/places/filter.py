"""A causal filter over a walk: the forward pass of a hidden Markov model of the rooms."""

import numpy as np

from eddie_vision.datasets.frames import SECOND
from eddie_vision.learning.decision import Belief

_GAP = 5 * SECOND  # after which earlier frames say nothing
_LEAVING = 0.04  # the chance, at each frame, of being in a new room
_NEWS = 0.8  # frames resemble their neighbours, so each counts as less than a whole observation
_FLOOR = 0.002  # no one frame rules a room out


class RoomFilter:
    def __init__(self) -> None:
        self._last: Belief | None = None
        self._stamp = 0

    def reset(self) -> None:
        self._last = None

    def update(self, seen: Belief, labels: list[str], stamp: int) -> Belief:
        """Joins one frame's belief with the earlier ones. `labels` are all the known rooms."""
        last = self._last if 0 <= stamp - self._stamp <= _GAP else None
        if last is not None:
            # The frame's belief already holds the base rates, which must count only once.
            usual = np.r_[np.full(len(labels), 0.75 / len(labels)), 0.25]
            expected = (1 - _LEAVING) * _vector(last, labels) + _LEAVING * usual
            joint = expected * (_vector(seen, labels) / usual + _FLOOR) ** _NEWS
            *rooms, unknown = joint / joint.sum()
            seen = Belief(dict(zip(labels, rooms, strict=True)), unknown)
        self._last, self._stamp = seen, stamp
        return seen


def _vector(belief: Belief, labels: list[str]) -> np.ndarray:
    return np.array([*(belief.labels.get(label, 0) for label in labels), belief.unknown])
