"""Fits a recognizer's prior, its cue weights and its outcome model, to development episodes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from benchmarks.recognition.episodes import Episode
from eddie_vision.arrays import Array
from eddie_vision.learning.decision import signs
from eddie_vision.learning.evidence import Index
from eddie_vision.learning.fused import QUESTIONS, STUDY_QUESTIONS
from eddie_vision.learning.fusion import Fusion, Trial, fit_weights, rehearse
from eddie_vision.learning.gallery import Example

RIGHT, OTHER, UNKNOWN = range(3)


@dataclass(frozen=True)
class Played:
    source: str
    kind: str
    labels: list[str]
    rehearsal: list[Trial]
    trials: list[Trial]

    def with_cues(self, columns: Sequence[int]) -> "Played":
        def cut(trials: list[Trial]) -> list[Trial]:
            return [(replace(e, scores=e.scores[:, columns]), label) for e, label in trials]

        return replace(self, rehearsal=cut(self.rehearsal), trials=cut(self.trials))


def play(episode: Episode, make_index: Callable[[Sequence[Example]], Index]) -> Played:
    index = make_index(episode.examples)
    questions = STUDY_QUESTIONS if len(index.labels) > 8 else QUESTIONS
    rehearsal = rehearse(episode.examples, make_index, questions)
    trials = [(index.compare(views), label) for label, views in episode.questions]
    return Played(episode.source, episode.kind, index.labels, rehearsal, trials)


def fit_prior(played: Iterable[Played]) -> dict[str, Array]:
    played = list(played)
    trials = [trial for each in played for trial in each.trials]
    gaps = [e.scores - e.scores.mean(axis=0) for e, _ in trials if len(e.labels) > 1]
    spread = np.vstack(gaps).std(axis=0)
    prior = {"spread": spread, "weights": fit_weights(trials, 0 * spread, spread, STIFF)}
    seen, outcomes = [], []
    for each in played:
        fusion = Fusion.learn(each.rehearsal, prior)
        for evidence, label in each.trials:
            best = evidence.labels[(evidence.scores @ fusion.weights).argmax()]
            seen.append(signs(evidence, fusion))
            outcomes.append(RIGHT if best == label else OTHER if label in each.labels else UNKNOWN)
    scaler = StandardScaler().fit(seen)
    model = LogisticRegression(C=C, max_iter=2000).fit(scaler.transform(seen), outcomes)
    slopes = model.coef_ / scaler.scale_
    return prior | {"outcomes": slopes, "offsets": model.intercept_ - slopes @ scaler.mean_}


STIFF = 30
C = 0.1
