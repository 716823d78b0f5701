"""The recognizer that objects and places share: cues, fusion, and a calibrated decision."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import ClassVar

import numpy as np

from eddie_vision.errors import EddieError
from eddie_vision.learning.answer import NOTHING_KNOWN, Answer
from eddie_vision.learning.decision import Belief, believe
from eddie_vision.learning.evidence import Index
from eddie_vision.learning.fusion import Fusion, Prior, rehearse
from eddie_vision.learning.gallery import Description, Example, Gallery, fingerprint, reduced
from eddie_vision.learning.priors import prior
from eddie_vision.learning.recognizer import View
from eddie_vision.threads import in_halves, one_blas_thread

QUESTIONS = 32  # in a rehearsal on the running robot, where it must take well under a second
STUDY_QUESTIONS = 320
_RECENT = 64  # views whose descriptions are kept, for a question that is asked again with more


class FusedRecognizer(Gallery):
    """A change only notes what is out of date; the next question brings that up to date."""

    sure: ClassVar[float]  # the confidence from which a label is given
    sure_unknown: ClassVar[float]

    def __init__(self) -> None:
        super().__init__()
        self._index: Index | None = None
        self._fusion: Fusion | None = None
        self._rehearsed = 0  # how many examples there were then
        self._recent: dict[bytes, Description] = {}

    @abstractmethod
    def make_index(self, examples: Sequence[Example]) -> Index: ...

    def recognize(self, views: Sequence[View]) -> Answer:
        if not self.examples:
            return NOTHING_KNOWN
        return self.belief(views).answer(self.sure, self.sure_unknown)

    def belief(self, views: Sequence[View]) -> Belief:
        if not views:
            raise EddieError("there is no view to recognize")
        with one_blas_thread():
            evidence = self.index().compare(self.described(views))
            return believe(evidence, self.fusion(), self._prior())

    def study(self, shown: Iterable[tuple[str, Hashable, View]]) -> None:
        super().study(shown)
        self._rehearse(STUDY_QUESTIONS)

    def index(self) -> Index:
        self._index = self._index or self.make_index(self.examples)
        return self._index

    def fusion(self) -> Fusion:
        return self._fusion or self._rehearse(QUESTIONS)

    def described(self, views: Sequence[View]) -> list[Description]:
        """Views that were not seen lately are described two at a time, as a stereo pair comes."""
        small = [reduced(view, self.longest) for view in views]
        keys = [fingerprint(view) for view in small]
        new = {key: view for key, view in zip(keys, small, strict=True) if key not in self._recent}
        self._recent |= dict(zip(new, in_halves(self.describe, [*new.values()]), strict=True))
        descriptions = [self._recent[key] for key in keys]
        while len(self._recent) > _RECENT:
            del self._recent[next(iter(self._recent))]
        return descriptions

    def _prior(self) -> Prior:
        return prior(f"{self.kind}_{self.preset}", self.cues)

    def _rehearse(self, questions: int) -> Fusion:
        with one_blas_thread():
            rehearsal = rehearse(self.examples, self.make_index, questions)
        self._fusion = Fusion.learn(rehearsal, self._prior())
        self._rehearsed = len(self.examples)
        return self._fusion

    def _changed(self) -> None:
        """A large memory keeps its fusion until it has grown or shrunk by a quarter."""
        self._index = None
        count = len(self.examples)
        if count <= 3 * QUESTIONS or abs(count - self._rehearsed) > self._rehearsed / 4:
            self._fusion = None
        elif self._fusion:
            for gone in self._fusion.label_levels.keys() - set(self.labels):
                del self._fusion.label_levels[gone]

    def _learnt(self) -> Description:
        if not self.examples:
            return {}
        fusion = self.fusion()
        own = np.array([fusion.label_levels.get(label, 0.0) for label in self.labels])
        return {"weights": fusion.weights, "levels": fusion.levels, "label_levels": own}

    def _restore(self, learnt: Description) -> None:
        if self.examples:
            own = dict(zip(self.labels, learnt["label_levels"].tolist(), strict=True))
            self._fusion = Fusion(learnt["weights"], learnt["levels"], own)
            self._rehearsed = len(self.examples)
