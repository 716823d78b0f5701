"""The Eddie paper's Table I: correct classification rates of both of its classifiers."""

import itertools
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.datasets.object_folder import Photo
from eddie_vision.learning.recognizer import View
from eddie_vision.markdown import shown, table
from eddie_vision.objects.bag_of_features import Prototypes
from eddie_vision.objects.evaluation import MANY, batches
from eddie_vision.objects.paper import BagIndex, PaperRecognizer

Rates = dict[str, float | None]  # by classifier; None if nothing could be asked
_SIZES = {"one view": 1, "five views": MANY}
_MOST_LEFT_OUT = 1000  # each costs a new set of prototypes; beyond this, an even sample is taken


def table_one(recognizer: PaperRecognizer, sets: Mapping[str, Iterable[Photo]]) -> dict[str, Rates]:
    """The rows of leave-one-out, then those of each set. Unknown objects are not counted."""
    index = recognizer.make_index(recognizer.examples)
    rows = {}
    for title, size in _SIZES.items():
        groups = [group for members in index.members for group in batches(members, size)]
        asked = groups[:: 1 + (len(groups) - 1) // _MOST_LEFT_OUT]
        rows[f"{title}, LOOCV"] = _rates(_left_out(index, asked))
    for name, photos in sets.items():
        bags = [
            (
                index.labels.index(p.label),
                index.vocabulary.bag(recognizer.described([View(p.image)])),
            )
            for p in photos
            if p.label in index.labels
        ]
        for title, size in _SIZES.items():
            rows[f"{title}, {name}"] = _rates(
                (index.prototypes, np.sum([bag for _, bag in batch], axis=0), truth)
                for truth, group in itertools.groupby(bags, lambda pair: pair[0])
                for batch in batches(group, size)
            )
    return rows


def in_markdown(rows: Mapping[str, Rates]) -> str:
    lines = ([title, *map(shown, rates.values())] for title, rates in rows.items())
    return table([["", "NCM", "KNN"], *lines])


def _left_out(index: BagIndex, groups: list[list[int]]) -> Iterator[tuple[Prototypes, Array, int]]:
    """Prototypes and weights are made without the group or its near copies (section IV-A)."""
    lessons = np.array([example.lesson for example in index.examples])
    for group in groups:
        kept, truth = ~np.isin(lessons, lessons[group]), index.classes[group[0]]
        if truth in index.classes[kept]:
            prototypes = Prototypes(index.histograms[kept], index.classes[kept], len(index.labels))
            yield prototypes, index.histograms[group].toarray().sum(axis=0), truth


def _rates(questions: Iterable[tuple[Prototypes, Array, int]]) -> Rates:
    right = [
        (prototypes.nearest_mean(bag) == truth, prototypes.nearest_neighbours(bag) == truth)
        for prototypes, bag, truth in questions
    ]
    rates = np.mean(right, axis=0).tolist() if right else [None, None]
    return dict(zip(("NCM", "KNN"), rates, strict=True))
