"""What the cues say about a question, and what gives that evidence."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.learning.gallery import Description, Example


@dataclass(frozen=True, eq=False)
class Evidence:
    labels: list[str]  # the likeliest few
    scores: Array  # labels x cues: larger means more alike
    lessons: Array  # how many lessons each of these labels has
    known: int  # how many labels there are in all
    circumstances: Array  # facts about the question itself, such as that it is grey

    @property
    def rivalry(self) -> float:
        """From 0 to 1: a lead over few labels says little about strangers."""
        return 1 - self.known**-0.5

    def standing(self, weights: Array) -> Array:
        """Each cue's score of the label that fits best, and its lead over the other labels."""
        best = (self.scores @ weights).argmax()
        others = np.delete(self.scores, best, axis=0) if len(self.labels) > 1 else self.scores
        return np.r_[self.scores[best], self.rivalry * (self.scores[best] - others.max(axis=0))]


class Index(ABC):
    """Examples arranged for comparison. It is made anew after a change, so it must be cheap."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.labels = sorted({example.label for example in examples})
        numbers = {label: number for number, label in enumerate(self.labels)}
        self.classes = np.array([numbers[example.label] for example in examples])
        order = np.argsort(self.classes, kind="stable")
        self.members = np.split(order, np.cumsum(np.bincount(self.classes))[:-1])
        self._lessons = np.array([len({examples[i].lesson for i in m}) for m in self.members])
        self._colouring = {bool(example.description.get("coloured")) for example in examples}

    @abstractmethod
    def compare(self, views: Sequence[Description], without: str | None = None) -> Evidence:
        """The evidence for the likeliest labels, as if the label `without` were not known."""

    def shortlist(self, scores: Array, most: int, without: str | None) -> Array:
        """The numbers of the labels with the highest scores, best first."""
        ranked = np.argsort(-scores, kind="stable")[: most + 1]
        return np.array([number for number in ranked if self.labels[number] != without][:most])

    def colour_of(self, views: Sequence[Description]) -> tuple[bool, bool]:
        """Whether both sides have colour, and whether just one has, as by day and by night."""
        coloured = all(view["coloured"] for view in views)
        return coloured and True in self._colouring, coloured not in self._colouring

    def stacked(self, field: str, rows: Array | None = None) -> Array:
        chosen = self.examples if rows is None else [self.examples[row] for row in rows]
        return np.array([example.description[field] for example in chosen])

    def evidence(self, classes: Array, scores: Array, circumstances: Sequence[float]) -> Evidence:
        labels = [self.labels[number] for number in classes]
        facts = np.array(circumstances, float)
        return Evidence(labels, scores, self._lessons[classes], len(self.labels), facts)
