"""Fusion: a weight for each cue, learnt by rehearsing on the user's own examples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import scipy.optimize

from eddie_vision.arrays import Array
from eddie_vision.learning.evidence import Evidence, Index
from eddie_vision.learning.gallery import Example

Trial = tuple[Evidence, str]
"""A question's evidence, and its true label."""

_STIFFNESS = 6.0  # of the pull towards the prior weights, in units of each cue's spread
_DOUBT = 6  # trials that it takes to half trust a level
_MOST_LABELS = 100  # in a rehearsal


@dataclass(frozen=True, eq=False)
class Fusion:
    weights: Array
    levels: Array  # the usual fused score of the true label, and of the best wrong one
    trust: Array  # in each level, from 0 with no trials towards 1

    @classmethod
    def learn(cls, trials: Sequence[Trial], prior: Mapping[str, Array]) -> "Fusion":
        """With no trials, the weights are the prior's."""
        weights = fit_weights(trials, prior["weights"], prior["spread"], _STIFFNESS)
        # A rehearsal is easier than life, so it may shift weight between cues, but not add any.
        weights *= (prior["weights"] @ prior["spread"]) / max(weights @ prior["spread"], 1e-9)
        true, wrong = [], []
        for evidence, label in trials:
            fused, is_true = evidence.scores @ weights, np.array(evidence.labels) == label
            true += list(fused[is_true])
            wrong += sorted(fused[~is_true])[-1:]
        counts = np.array([len(true), len(wrong)])
        levels = np.array([np.mean(scores or [0]) for scores in (true, wrong)])
        return cls(weights, levels, counts / (counts + _DOUBT))


def fit_weights(trials: Sequence[Trial], start: Array, spread: Array, stiffness: float) -> Array:
    """The non-negative weights near `start` under which the true labels are likeliest."""
    usable = [(e, label) for e, label in trials if label in e.labels and len(e.labels) > 1]
    if not usable:
        return start.astype(float)
    gaps = np.zeros((len(usable), max(len(e.labels) for e, _ in usable), len(start)))
    present = np.zeros(gaps.shape[:2], bool)
    for row, (e, label) in enumerate(usable):
        gaps[row, : len(e.labels)] = (e.scores - e.scores[e.labels.index(label)]) / spread
        present[row, : len(e.labels)] = True

    def loss(weights: Array) -> tuple[float, Array]:
        odds = np.exp(np.minimum(gaps @ weights, 50)) * present
        total, drift = odds.sum(axis=1), weights - start * spread
        slope = np.einsum("tl,tlc->c", odds / total[:, None], gaps) + stiffness * drift
        return np.log(total).sum() + stiffness * drift @ drift / 2, slope

    bounds = [(0, None)] * len(start)
    return scipy.optimize.minimize(loss, start * spread, jac=True, bounds=bounds).x / spread


def rehearse(
    examples: Sequence[Example], index: Callable[[Sequence[Example]], Index], questions: int
) -> list[Trial]:
    """Asks about each label's earlier lessons knowing only its later ones, and the reverse.

    Halves, not single examples, are left out, because neighbours are near copies. A label with one
    lesson is absent when it is asked about, which shows how a stranger scores.
    """
    lessons: dict[str, dict[int, list[Example]]] = {}
    for example in examples:
        lessons.setdefault(example.label, {}).setdefault(example.lesson, []).append(example)
    halves: tuple[list[Example], list[Example]] = ([], [])
    groups = list(lessons.values())
    for number, group in enumerate(groups[i] for i in _spaced(len(groups), _MOST_LABELS)):
        for place, lesson in enumerate(group.values()):
            halves[(2 * place // len(group) + number) % 2].extend(lesson)
    trials = []
    for known, asked in (halves, halves[::-1]) if all(halves) else ():
        memory = index(known)
        for example in (asked[i] for i in _spaced(len(asked), questions // 2)):
            trials.append((memory.compare([example.description]), example.label))
    return trials


def _spaced(count: int, most: int) -> Array:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
