"""Fits a recognizer's prior to development episodes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.recognition.episodes import Episode
from eddie_vision.arrays import Array
from eddie_vision.learning.decision import RISING, signs
from eddie_vision.learning.evidence import Evidence, Index
from eddie_vision.learning.fused import QUESTIONS, STUDY_QUESTIONS
from eddie_vision.learning.fusion import (
    STIFFNESS,
    Fusion,
    Rehearsal,
    Trial,
    cue_spread,
    fit_weights,
    rehearse,
)
from eddie_vision.learning.gallery import Example

_CROWDING = slice(-4, -1)  # the signs that depend on how alike the user's labels are


@dataclass(frozen=True)
class Played:
    source: str
    kind: str
    labels: list[str]
    rehearsal: Rehearsal
    trials: list[Trial]

    def with_cues(self, columns: Sequence[int]) -> "Played":
        def cut(evidence: Evidence) -> Evidence:
            return replace(evidence, scores=evidence.scores[:, columns])

        familiar = [(cut(evidence), label) for evidence, label in self.rehearsal.familiar]
        rehearsal = Rehearsal(familiar, [*map(cut, self.rehearsal.strange)])
        return replace(self, rehearsal=rehearsal, trials=[(cut(e), n) for e, n in self.trials])


def play(episode: Episode, make_index: Callable[[Sequence[Example]], Index]) -> Played:
    index = make_index(episode.examples)
    questions = STUDY_QUESTIONS if len(index.labels) > 8 else QUESTIONS
    rehearsal = rehearse(episode.examples, make_index, questions)
    trials = [(index.compare(views), label) for label, views in episode.questions]
    return Played(episode.source, episode.kind, index.labels, rehearsal, trials)


def fit_prior(played: Sequence[Played], kind: str) -> dict[str, Array]:
    trials = [trial for each in played for trial in each.trials]
    known = np.array([label in each.labels for each in played for _, label in each.trials])
    spread = cue_spread(trials)
    weights = fit_weights(trials, 0 * spread, spread, STIFFNESS)
    # Places have three sources only, and these richer terms do harm on one that is left out.
    rich = kind == "objects"
    scale = np.r_[1 / spread, rich / spread]

    # Each kind of episode has its own offset here, so that likeness learns only what tells known
    # from unknown within one memory.
    kinds = [f"{each.source} {each.kind}" for each in played for _ in each.trials]
    offsets = np.equal.outer(kinds, np.unique(kinds))
    scores = np.array([np.r_[e.standing(weights) * scale, e.circumstances] for e, _ in trials])
    fitted = _logistic(np.hstack([scores - scores.mean(axis=0), offsets]), known, len(scale), 100)
    slopes = fitted[: len(scale)] * scale

    familiar = [[e for e, _ in each.rehearsal.familiar] for each in played]
    levels = [
        np.mean(
            [np.mean([e.standing(weights) @ slopes for e in group]) for group in groups if group]
        )
        for groups in (familiar, [each.rehearsal.strange for each in played])
    ]
    prior = {"spread": spread, "weights": weights, "levels": np.array(levels)}
    prior["likeness"], prior["lead"] = np.split(slopes, 2)
    fusions = [Fusion.learn(each.rehearsal, prior) for each in played]
    seen = [signs(e, f, prior) for p, f in zip(played, fusions, strict=True) for e, _ in p.trials]
    inputs = np.array(seen)
    inputs[:, _CROWDING] *= rich
    return prior | {"slopes": _logistic(inputs, known, RISING, 10)}


def _logistic(inputs: Array, truth: Array, rising: int, penalty: float) -> Array:
    """Logistic regression whose first `rising` slopes are penalised and cannot be negative."""
    held = np.arange(inputs.shape[1]) < rising
    penalties = np.where(held, penalty, 0.01)

    def loss(slopes: Array) -> tuple[float, Array]:
        logits = inputs @ slopes
        misfit = (np.logaddexp(0, logits) - truth * logits).sum() + penalties @ slopes**2 / 2
        return misfit, inputs.T @ (expit(logits) - truth) + penalties * slopes

    bounds = [(0 if bounded else None, None) for bounded in held]
    options = {"ftol": 1e-13}
    return minimize(loss, np.zeros(len(held)), jac=True, bounds=bounds, options=options).x
