"""From evidence to probabilities, and from those to known, unknown or uncertain.

A logistic model gives the odds of three outcomes: the best label is right, another known label is,
or the thing is unknown. It sees the best label's scores, its lead, and how both compare with what
the rehearsal found on the user's examples. So the thresholds on scores move with the user's data,
and those on probabilities can be the same for everyone.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from eddie_vision.arrays import Array
from eddie_vision.learning.answer import Answer
from eddie_vision.learning.evidence import Evidence
from eddie_vision.learning.fusion import Fusion


@dataclass(frozen=True)
class Belief:
    """Probabilities, which sum to 1. A label that is not listed has none to speak of."""

    labels: Mapping[str, float]
    unknown: float

    def answer(self, sure: float, sure_unknown: float) -> Answer:
        best = max(self.labels, key=self.labels.__getitem__)
        confidence = float(self.labels[best])
        if confidence >= sure:
            return Answer("known", best, confidence)
        return Answer("unknown" if self.unknown >= sure_unknown else "uncertain", best, confidence)


def believe(evidence: Evidence, fusion: Fusion, prior: Mapping[str, Array]) -> Belief:
    fused = evidence.scores @ fusion.weights
    order = np.argsort(-fused, kind="stable")
    logits = prior["outcomes"] @ signs(evidence, fusion) + prior["offsets"]
    right, other, unknown = softmax(logits if len(order) > 1 else logits - (0, np.inf, 0))
    shares = np.r_[right, other * softmax(fused[order[1:]] / 2) if len(order) > 1 else []]
    # No rival can be likelier than the label that leads it: they share what they have.
    if len(order) > 1 and shares[1] > shares[0]:
        shares[:2] = shares[:2].mean()
        shares[1:] = np.minimum(shares[1:], shares[0])
    return Belief({evidence.labels[i]: p for i, p in zip(order, shares, strict=True)}, unknown)


def signs(evidence: Evidence, fusion: Fusion) -> Array:
    """What the logistic model sees."""
    fused = evidence.scores @ fusion.weights
    best, ranked = fused.argmax(), np.sort(fused)[::-1]
    rivals = 1 - evidence.known**-0.5  # a lead over few labels says little about strangers
    lead = np.log1p(ranked[0] - ranked[1]) if len(ranked) > 1 else 0
    return np.r_[
        evidence.scores[best],
        lead,
        lead * rivals,
        rivals,
        rivals * ranked[0],
        evidence.lessons[best] ** -0.5,
        fusion.trust,
        fusion.trust * (ranked[0] - fusion.levels),
        evidence.circumstances,
    ]
