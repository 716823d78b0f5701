"""The `paper` preset: the Eddie paper's bag of features, answering by the nearest class mean."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse

from eddie_vision.arrays import Array
from eddie_vision.features.byte_words import ByteWords
from eddie_vision.features.sift import sift
from eddie_vision.features.vocabulary import learn_vocabulary
from eddie_vision.learning.evidence import Evidence, Index
from eddie_vision.learning.fused import FusedRecognizer
from eddie_vision.learning.gallery import Description, Example
from eddie_vision.learning.recognizer import View
from eddie_vision.objects.bag_of_features import Prototypes

WORDS, SAMPLE = 8000, 100_000  # section III-A
_LABELS = 7


class Vocabulary:
    """Visual words, which remember what they made of each example."""

    def __init__(self, words: Array) -> None:
        self.words = words
        self._halved = ByteWords(words // 2)
        self.of_example: dict[Example, Array] = {}

    @classmethod
    def learn(cls, examples: Sequence[Example]) -> "Vocabulary":
        """With little data there are fewer words: one for every four descriptors."""
        found = np.vstack([example.description["sift"] for example in examples])
        sample = found[np.random.default_rng(0).permutation(len(found))[:SAMPLE]]
        words = learn_vocabulary(sample, min(max(len(sample) // 4, 1), WORDS))
        return cls(np.rint(words).astype(np.uint8) if len(words) else np.zeros((1, 128), np.uint8))

    def quantise(self, description: Description) -> Array:
        return self._halved.nearest(description["sift"] // 2, 1)[0][:, 0]

    def bag(self, views: Sequence[Description]) -> Array:
        """One histogram for all the views' features (section II-E)."""
        words = np.concatenate([self.quantise(view) for view in views])
        return np.bincount(words, minlength=len(self.words))

    def histograms(self, examples: Sequence[Example]) -> scipy.sparse.csr_matrix:
        for example in examples:
            if example not in self.of_example:
                self.of_example[example] = self.quantise(example.description)
        words = [self.of_example[example] for example in examples]
        rows = np.repeat(np.arange(len(words)), [len(w) for w in words])
        counts = (np.ones(len(rows)), (rows, np.concatenate(words)))
        return scipy.sparse.csr_matrix(counts, (len(words), len(self.words)))


class BagIndex(Index):
    def __init__(self, examples: Sequence[Example], vocabulary: Vocabulary) -> None:
        super().__init__(examples)
        self.vocabulary = vocabulary
        self.histograms = vocabulary.histograms(examples)
        self.prototypes = Prototypes(self.histograms, self.classes, len(self.labels))

    def compare(self, views: Sequence[Description], without: str | None = None) -> Evidence:
        bag = self.vocabulary.bag(views)
        similarities = self.prototypes.mean_similarities(bag)
        classes = self.shortlist(similarities, _LABELS, without)
        sizes = np.log1p([bag.sum(), len(self.vocabulary.words)]).tolist()
        return self.evidence(classes, np.log(similarities[classes, None] + 0.02), sizes)


class PaperRecognizer(FusedRecognizer):
    """The vocabulary is learnt again whenever the examples have doubled in number."""

    kind, preset = "objects", "paper"
    longest = 256  # finer keypoints are mostly clutter, and cost accuracy as well as time
    cues, version = ("class mean",), 2
    sure, sure_unknown = 0.6, 0.6

    def __init__(self) -> None:
        super().__init__()
        self._vocabulary: Vocabulary | None = None
        self._learnt_from = 0

    @staticmethod
    def describe(view: View) -> Description:
        return {"sift": sift(view.image, view.mask).descriptors}

    def vocabulary(self) -> Vocabulary:
        if self._vocabulary is None:
            self._vocabulary = Vocabulary.learn(self.examples)
            self._learnt_from = len(self.examples)
        return self._vocabulary

    def make_index(self, examples: Sequence[Example]) -> BagIndex:
        return BagIndex(examples, self.vocabulary())

    def _changed(self) -> None:
        super()._changed()
        if not 0 < len(self.examples) < 2 * self._learnt_from:
            self._vocabulary = self._fusion = None
        elif self._vocabulary:
            known = self._vocabulary.of_example
            self._vocabulary.of_example = {e: known[e] for e in self.examples if e in known}

    def _learnt(self) -> Description:
        if not self.examples:
            return {}
        vocabulary = self.vocabulary()
        vocabulary.histograms(self.examples)
        found = np.concatenate([vocabulary.of_example[example] for example in self.examples])
        return {**super()._learnt(), "vocabulary": vocabulary.words, "words": found}

    def _restore(self, learnt: Description) -> None:
        super()._restore(learnt)
        if self.examples:
            ends = np.cumsum([len(example.description["sift"]) for example in self.examples])
            words = np.split(learnt["words"], ends[:-1])
            self._vocabulary = Vocabulary(learnt["vocabulary"])
            self._vocabulary.of_example = dict(zip(self.examples, words, strict=True))
            self._learnt_from = len(self.examples)
