"""How the default recognizer compares a frame with the frames that it was taught."""

from collections.abc import Sequence

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.features.vectors import similarities
from eddie_vision.learning.evidence import Evidence, Index
from eddie_vision.learning.gallery import Description, Example
from eddie_vision.places.description import GRID

POOLED = ("token", "gist", "content", "colours")
CUES = (*POOLED, "d.mean", "d.geo", "d.union", "d.votes", "t.mean", "t.geo", "t.union", "t.votes")
_LABELS, _FRAMES = 4, 3  # that the patch cues look at; frames a label
_CELLS = np.indices(GRID).reshape(2, -1).T.astype(np.int8)


class PlaceIndex(Index):
    def __init__(self, examples: Sequence[Example]) -> None:
        super().__init__(examples)
        self._vectors = {name: self.stacked(name) for name in POOLED}
        self._coloured = bool(self.stacked("coloured").mean() > 0.5)

    def compare(self, views: Sequence[Description]) -> Evidence:
        coloured = self._coloured and all(view["coloured"] for view in views)
        pooled = np.array([[self._vectors[n] @ view[n] for n in POOLED] for view in views])
        pooled[:, -1] *= coloured
        rough = pooled[:, :3].mean(axis=1)  # views x examples
        by_label = [rough[:, members].max(axis=1).sum() for members in self.members]
        classes = np.argsort(by_label, kind="stable")[::-1][:_LABELS]
        scores = [self._scores(*row, classes) for row in zip(views, pooled, rough, strict=True)]
        return self.evidence(classes, np.mean(scores, axis=0), [not coloured])

    def _scores(self, view: Description, pooled: Array, rough: Array, classes: Array) -> Array:
        members = [self.members[number] for number in classes]
        rows = np.concatenate(
            [np.resize(m[np.argsort(-rough[m])[:_FRAMES]], _FRAMES) for m in members]
        )
        columns = list(pooled[:, rows].reshape(len(POOLED), -1, _FRAMES).max(axis=2))
        for field, floor in (("details", 0.4), ("things", 0.45)):
            products = similarities(view[field], self.stacked(field, rows))
            partners = products.argmax(axis=2)
            best = np.take_along_axis(products, partners[..., None], 2)[..., 0]
            mutual = best >= np.take_along_axis(products.max(axis=0).T, partners, 0)
            geo = np.array([_layout(p, b, m) for p, b, m in zip(partners.T, best.T, mutual.T)])
            union = best.reshape(len(best), -1, _FRAMES).max(axis=2)
            rival = np.maximum(np.sort(np.pad(union, ((0, 0), (0, 1))), axis=1)[:, -2:-1], floor)
            columns += [x.reshape(-1, _FRAMES).max(axis=1) for x in (best.mean(axis=0), geo)]
            columns += [union.mean(axis=0), np.sqrt(np.maximum(union - rival, 0).mean(axis=0))]
        return np.column_stack(columns)


def _layout(partners: Array, best: Array, mutual: Array) -> float:
    """How much of the frame matches at about one shift."""
    shifts = (_CELLS - _CELLS[partners])[mutual]
    near = (abs(shifts[:, None, 0] - shifts[:, 0]) <= 2) & (
        abs(shifts[:, None, 1] - shifts[:, 1]) <= 2
    )
    return float(np.sqrt(max((near @ best[mutual]).max(), 0) / len(best)))
