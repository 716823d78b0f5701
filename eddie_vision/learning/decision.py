"""From evidence to probabilities, and from those to known, unknown or uncertain.

The fused scores share out the chance that the thing is known, and a logistic model gives that
chance. It weighs the best label's likeness against what the rehearsal found on the user's examples.
So the thresholds on scores move with the user's data, and those on probabilities need not.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from eddie_vision.arrays import Array
from eddie_vision.learning.answer import Answer
from eddie_vision.learning.evidence import Evidence
from eddie_vision.learning.fusion import Fusion, Prior, likeness

RISING = 7  # the first so many signs can only speak for "known"


@dataclass(frozen=True)
class Belief:
    odds: float  # the log odds that the thing is known at all
    shares: Mapping[str, float]  # each label's probability if it is; they sum to 1

    def answer(self, sure: float, sure_unknown: float) -> Answer:
        best, known = max(self.shares, key=self.shares.__getitem__), float(expit(self.odds))
        confidence = known * self.shares[best]
        if confidence >= sure:
            return Answer("known", best, confidence)
        return Answer("unknown" if 1 - known >= sure_unknown else "uncertain", best, confidence)


def believe(evidence: Evidence, fusion: Fusion, prior: Prior) -> Belief:
    odds = float(signs(evidence, fusion, prior) @ prior["slopes"])
    shares = softmax(evidence.scores @ fusion.weights).tolist()
    return Belief(odds, dict(zip(evidence.labels, shares, strict=True)))


def signs(evidence: Evidence, fusion: Fusion, prior: Prior) -> Array:
    """What the logistic model sees."""
    fused, alike = evidence.scores @ fusion.weights, evidence.scores @ prior["likeness"]
    best, second = np.resize(np.argsort(-fused, kind="stable"), 2)
    rivals = evidence.rivalry
    match = np.array(
        [
            likeness(evidence, fusion.weights, prior) - prior["levels"].mean(),
            rivals * (alike[best] - alike[second]),
            rivals * np.log1p(fused[best] - fused[second]),
        ]
    )
    return np.r_[
        match,
        -fusion.levels,
        -fusion.label_levels.get(evidence.labels[best], 0),
        evidence.lessons[best] ** -0.5,  # after few lessons, most sides are still unseen
        rivals,
        evidence.known == 1,
        evidence.circumstances,
        evidence.circumstances * match[0],
        match * np.clip(fusion.levels[1], -2, 3),  # among look-alikes, the lead matters more
        1,
    ]
