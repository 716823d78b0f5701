"""What a local cue compares: one view, and the nearest examples of the likeliest labels."""

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.features.object_colour import COLOUR_PARTS
from eddie_vision.features.vectors import similarities
from eddie_vision.learning.evidence import Index
from eddie_vision.learning.gallery import Description

NO_COLOUR = 0.6  # stands in for a cosine of colours: between a match's and a stranger's
_EXAMPLES = 10  # a label


class Candidates:
    """`members` are each label's examples. `coloured` is false if either side is grey."""

    def __init__(
        self, index: Index, members: list[Array], view: Description, coloured: bool
    ) -> None:
        self._index, self.view, self.coloured = index, view, coloured
        chosen = [self._nearest(rows) for rows in members]
        self._rows = np.concatenate(chosen)
        self._starts = np.cumsum([0, *map(len, chosen[:-1])])

    def stored(self, field: str) -> Array:
        """The field of each example, along the first axis."""
        return self._index.stacked(field, self._rows)

    def example(self, number: int) -> Description:
        return self._index.examples[self._rows[number]].description

    def by_label(self, values: Array) -> Array:
        """The largest of each label's values, where the last axis runs over the examples."""
        return np.maximum.reduceat(values, self._starts, axis=-1)

    def best_examples(self, values: Array) -> Array:
        """Which example has each label's largest value."""
        return self._starts + [part.argmax() for part in np.split(values, self._starts[1:])]

    def products(self, field: str) -> Array:
        """The view's features x examples x their features, for a field made by `with_colour`."""
        query = self.view[field].copy()
        query[:, -COLOUR_PARTS:] *= self.coloured
        return similarities(query, self.stored(field))

    def _nearest(self, members: Array) -> Array:
        if len(members) <= _EXAMPLES:
            return members
        alike = self._index.stacked("pattern", members) @ self.view["pattern"]
        return members[np.argsort(-alike, kind="stable")[:_EXAMPLES]]


def closeness(cosines: Array) -> Array:
    """Minus the log of the distance, so that small differences count among look-alikes."""
    return -np.log(1.05 - cosines)
