"""How the default recognizer compares a frame with the frames that it was taught."""

from collections.abc import Sequence

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.features.vectors import similarities
from eddie_vision.learning.evidence import Evidence, Index
from eddie_vision.learning.gallery import Description, Example
from eddie_vision.learning.matching import agreeing_patches, bar, best_matches
from eddie_vision.places.description import GRID

CUES = ("colours", "patches", "votes", "layout")
_LABELS, _FRAMES = 4, 5  # that the cues look at; frames a label
_NO_COLOUR = 0.85  # a cosine between that of a match and that of another room
_ANY_ROOM = 0.42  # the cosine that a patch reaches with some patch of any room


class PlaceIndex(Index):
    """Each frame's summary finds the likeliest rooms and frames, and the cues judge those."""

    def __init__(self, examples: Sequence[Example]) -> None:
        super().__init__(examples)
        self._summaries = self.stacked("summary")

    def compare(self, views: Sequence[Description], without: str | None = None) -> Evidence:
        coloured, unfamiliar = self.colour_of(views)
        rough = np.array([self._summaries @ view["summary"] for view in views])
        by_label = [rough[:, members].max(axis=1).sum() for members in self.members]
        classes = self.shortlist(np.array(by_label), _LABELS, without)
        each = [self._scores(view, row, classes) for view, row in zip(views, rough, strict=True)]
        scores = np.mean(each, axis=0)
        if not coloured:
            scores[:, 0] = _NO_COLOUR
        return self.evidence(classes, scores, [unfamiliar])

    def _scores(self, view: Description, rough: Array, classes: Array) -> Array:
        members = [self.members[number] for number in classes]
        nearest = [np.resize(rows[np.argsort(-rough[rows])[:_FRAMES]], _FRAMES) for rows in members]
        rows = np.concatenate(nearest)

        def by_label(values: Array) -> Array:
            return values.reshape(*values.shape[:-1], -1, _FRAMES).max(axis=-1)

        products = similarities(view["patches"], self.stacked("patches", rows))
        partners, best = best_matches(products)
        mutual = best >= np.take_along_axis(products.max(axis=0).T, partners, 0)
        layout = agreeing_patches(GRID, partners, best * mutual) / len(best)
        anywhere = by_label(best)  # a patch may match in any of a room's frames
        votes = np.maximum(anywhere - bar(anywhere, 2, _ANY_ROOM), 0).mean(axis=0)
        colours = by_label(self.stacked("colours", rows) @ view["colours"])
        return np.column_stack(
            [colours, anywhere.mean(axis=0), *np.sqrt([votes, by_label(layout)])]
        )
