"""Fusion: a weight for each cue, and the scores to expect, learnt from the user's own examples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.learning.evidence import Evidence, Index
from eddie_vision.learning.gallery import Example
from eddie_vision.threads import in_halves

Prior = Mapping[str, Array]
Trial = tuple[Evidence, str]
"""A question's evidence, and its true label."""

STIFFNESS = 12.0  # of the pull towards the prior weights, in units of each cue's spread
_DOUBT, _LABEL_DOUBT = 4, 2  # trials that count as much as the prior level does
_HIGHEST = 1.0  # a familiar level beyond this means lessons that repeat one pose, not an easy world
_MOST_LABELS = 100  # in a rehearsal


@dataclass
class Rehearsal:
    familiar: list[Trial] = field(default_factory=list)
    strange: list[Evidence] = field(default_factory=list)  # with the true label withheld


def rehearse(
    examples: Sequence[Example], index: Callable[[Sequence[Example]], Index], questions: int
) -> Rehearsal:
    """Asks about each label's earlier lessons knowing only its later ones, and the reverse.

    Halves, not single examples, are left out, because neighbours are near copies. Each question is
    also asked as if its label had never been taught, which shows how a stranger scores.
    """
    lessons: dict[str, dict[int, list[Example]]] = {}
    for example in examples:
        lessons.setdefault(example.label, {}).setdefault(example.lesson, []).append(example)
    halves: tuple[list[Example], list[Example]] = ([], [])
    groups = list(lessons.values())
    for number, group in enumerate(groups[i] for i in _spaced(len(groups), _MOST_LABELS)):
        for place, lesson in enumerate(group.values()):
            halves[(2 * place // len(group) + number) % 2].extend(lesson)
    found = Rehearsal()
    for known, asked in (halves, halves[::-1]) if all(halves) else ():
        chosen = [asked[i] for i in _spaced(len(asked), questions // 2)]
        for each in in_halves(partial(_ask, index(known)), chosen):
            found.familiar += each.familiar
            found.strange += each.strange
    return found


def _ask(memory: Index, example: Example) -> Rehearsal:
    found, views, label = Rehearsal(), [example.description], example.label
    if label in memory.labels:
        found.familiar.append((memory.compare(views), label))
    if memory.labels != [label]:
        found.strange.append(memory.compare(views, without=label))
    return found


@dataclass(eq=False)
class Fusion:
    """The weights say which label fits best; `likeness` says how well that one fits."""

    weights: Array
    levels: Array  # how far above the prior's lies the likeness of familiar things, of strangers
    label_levels: dict[str, float]  # how far a label's own lies above that of all familiar things

    @classmethod
    def learn(cls, rehearsal: Rehearsal, prior: Prior) -> "Fusion":
        """With nothing rehearsed, this is the prior."""
        fitted = prior["spread"] > 0
        spread = np.where(fitted, prior["spread"], cue_spread(rehearsal.familiar))
        stiffness = np.where(fitted, STIFFNESS, STIFFNESS / 10)
        weights = fit_weights(rehearsal.familiar, prior["weights"], spread, stiffness)
        # A rehearsal is easier than life, so it may shift weight between cues, but not add any.
        weights *= (prior["weights"] @ spread) / max(weights @ spread, 1e-9)
        familiar, strange = (
            np.array([likeness(e, weights, prior) for e in group])
            for group in ([evidence for evidence, _ in rehearsal.familiar], rehearsal.strange)
        )
        levels = [
            (found - usual).sum() / (len(found) + _DOUBT)
            for found, usual in zip((familiar, strange), prior["levels"], strict=True)
        ]
        above: dict[str, list[float]] = {}
        for (_, label), level in zip(rehearsal.familiar, familiar, strict=True):
            above.setdefault(label, []).append(level - familiar.mean())
        own = {n: min(sum(x) / (len(x) + _LABEL_DOUBT), _HIGHEST) for n, x in above.items()}
        return cls(weights, np.minimum(levels, (_HIGHEST, np.inf)), own)


def likeness(evidence: Evidence, weights: Array, prior: Prior) -> float:
    """How well the best label fits. A stranger's cues seldom agree on one of its look-alikes."""
    return float(evidence.standing(weights) @ np.r_[prior["likeness"], prior["lead"]])


def cue_spread(trials: Sequence[Trial]) -> Array:
    """How much each cue's scores differ between the labels of one question."""
    gaps = [e.scores - e.scores.mean(axis=0) for e, _ in trials if len(e.labels) > 1]
    return np.vstack(gaps).std(axis=0) + 1e-6 if gaps else np.ones(1)


def fit_weights(
    trials: Sequence[Trial], start: Array, spread: Array, stiffness: Array | float
) -> Array:
    """The non-negative weights near `start` under which the true labels are likeliest."""
    usable = [(e, label) for e, label in trials if label in e.labels and len(e.labels) > 1]
    if not usable:
        return start.astype(float)
    from scipy.optimize import minimize  # slow to import, and a loaded model does without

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

    return minimize(loss, start * spread, jac=True, bounds=[(0, None)] * len(start)).x / spread


def _spaced(count: int, most: int) -> Array:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
