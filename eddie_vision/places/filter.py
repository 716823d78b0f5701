"""A causal filter over a walk: the forward pass of a hidden Markov model of the rooms.

It also learns how well known rooms match on this walk. Where they match very well, a middling
match is a stranger; where all match poorly, as with another camera, it is not.
"""

import numpy as np
from scipy.special import expit

from eddie_vision.arrays import Array
from eddie_vision.datasets.frames import SECOND
from eddie_vision.learning.decision import Belief

_GAP = 5 * SECOND  # after which earlier frames say nothing
_LEAVING = 0.15  # the chance of a new room at each frame: high, as neighbours share their errors
_FLOOR = 0.001  # no one frame rules a room out
_USUAL_ODDS, _HIGHEST_ODDS = 3.5, 10  # log odds of a frame from a known room
_FOLLOWING = 0.5  # how far the threshold follows this walk's odds
_FADING, _DOUBT = 0.98, 5  # a frame; frames that count as much as the usual odds do


class RoomFilter:
    def __init__(self) -> None:
        self._stamp = 0
        self.reset()

    def reset(self) -> None:
        self._last: Array | None = None  # the probability of each room, then of none
        self._surplus = self._frames = 0.0

    def update(self, seen: Belief, labels: list[str], stamp: int) -> Belief:
        """Joins one frame's belief with the earlier ones. `labels` are all the known rooms."""
        if not 0 <= stamp - self._stamp <= _GAP:
            self.reset()
        known = expit(seen.odds - _FOLLOWING * self._surplus / (self._frames + _DOUBT))
        joint = np.array([*(known * seen.shares.get(label, 0) for label in labels), 1 - known])
        if self._last is None:
            joint += 1e-12
        else:
            joint = (joint + _FLOOR) * ((1 - _LEAVING) * self._last + _LEAVING / len(joint))
        self._last, self._stamp = joint / joint.sum(), stamp
        rooms, none = self._last[:-1], self._last[-1]

        # Only frames that are known by themselves count, or a stranger would grow familiar.
        weight = rooms.sum() * (seen.odds > 0)
        surplus = min(seen.odds, _HIGHEST_ODDS) - _USUAL_ODDS
        self._surplus = _FADING * self._surplus + weight * surplus
        self._frames = _FADING * self._frames + weight
        shares = dict(zip(labels, (rooms / rooms.sum()).tolist(), strict=True))
        return Belief(float(np.log(rooms.sum() / none)), shares)
