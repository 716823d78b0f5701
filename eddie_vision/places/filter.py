"""A causal filter over a walk: the forward pass of a hidden Markov model of the rooms."""

import numpy as np

from eddie_vision.datasets.frames import SECOND
from eddie_vision.learning.decision import Belief

_GAP = 5 * SECOND  # after which earlier frames say nothing
_LEAVING = 0.15  # the chance of a new room at each frame: high, as neighbours share their errors
_FLOOR = 0.001  # no one frame rules a room out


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
            expected = (1 - _LEAVING) * _vector(last, labels) + _LEAVING / (len(labels) + 1)
            joint = expected * (_vector(seen, labels) + _FLOOR)
            *rooms, unknown = joint / joint.sum()
            seen = Belief(dict(zip(labels, rooms, strict=True)), unknown)
        self._last, self._stamp = seen, stamp
        return seen


def _vector(belief: Belief, labels: list[str]) -> np.ndarray:
    return np.array([*(belief.labels.get(label, 0) for label in labels), belief.unknown])
