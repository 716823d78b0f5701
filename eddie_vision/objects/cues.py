"""How the default recognizer compares views of an object with what it was taught.

Whole-object cues score every label. Local cues, which cost more, score only the likeliest few, so
the time hardly grows with the number of objects.
"""

from collections.abc import Sequence

import numpy as np
import scipy.linalg

from eddie_vision.arrays import Array
from eddie_vision.features.vectors import similarities, unit
from eddie_vision.learning.evidence import Evidence, Index
from eddie_vision.learning.gallery import Description, Example
from eddie_vision.learning.matching import agreeing_keypoints, bar, best_matches
from eddie_vision.learning.priors import prior
from eddie_vision.objects.description import COLOUR_PARTS, TURNED

POOLED = {"token": 1.2, "pattern": 1.2, "colours": 1.0}  # weights in the shortlist
CUES = (*POOLED, "shades", "parts", "shapes", "keypoints", "geometry")
_LABELS, _EXAMPLES = 7, 10  # that the local cues look at; examples a label
_NO_COLOUR = 0.6  # a cosine between that of a match and that of a stranger


class Prototypes:
    """Each label's mean, in a space that discounts what varies within a label."""

    def __init__(self, vectors: Array, index: Index, usual: Array) -> None:
        means = np.array([vectors[members].mean(axis=0) for members in index.members])
        self._centre = (means.sum(axis=0) + 3 * usual) / (len(means) + 3)
        residuals = vectors - means[index.classes]
        scatter = residuals.T @ residuals
        scatter = scatter / (scatter.diagonal().mean() + 1e-6) + np.eye(len(usual), dtype="f")
        self._whitening = scipy.linalg.lapack.strtri(np.linalg.cholesky(scatter), lower=True)[0].T
        self._means = self._whitened(means)

    def score(self, vectors: Array) -> Array:
        return self._means @ self._whitened(vectors).mean(axis=0)

    def _whitened(self, vectors: Array) -> Array:
        return unit((vectors - self._centre) @ self._whitening)


class ObjectIndex(Index):
    def __init__(self, examples: Sequence[Example]) -> None:
        super().__init__([*examples, *map(_turned, examples)])
        self._prototypes = {
            name: Prototypes(self.stacked(name), self, prior("usual")[name]) for name in POOLED
        }

    def compare(self, views: Sequence[Description], without: str | None = None) -> Evidence:
        """If either side is grey, colour has no say: its cues are the same for every label."""
        coloured, unfamiliar = self.colour_of(views)
        fields = {name: np.array([view[name] for view in views]) for name in POOLED}
        pooled = np.column_stack([p.score(fields[name]) for name, p in self._prototypes.items()])
        if not coloured:
            pooled[:, -1] = _NO_COLOUR
        classes = self.shortlist(pooled @ list(POOLED.values()), _LABELS, without)
        local = [_Candidates(self, classes, view, coloured).scores() for view in views]
        scores = np.hstack([_closeness(pooled[classes]), np.mean(local, axis=0)])
        variety = np.sqrt(fields["token"].var(axis=0).sum())  # 0 for one view, or copies of it
        return self.evidence(classes, scores, [unfamiliar, variety])


class _Candidates:
    """One view beside the examples of the shortlisted labels that resemble it most."""

    def __init__(self, index: Index, classes: Array, view: Description, coloured: bool) -> None:
        self._index, self._view, self._coloured = index, view, coloured
        chosen = [self._nearest(index.members[number]) for number in classes]
        self._rows = np.concatenate(chosen)
        self._starts = np.cumsum([0, *map(len, chosen[:-1])])

    def scores(self) -> Array:
        """Labels x local cues."""
        shades = self._index.stacked("shades", self._rows) @ self._view["shades"]
        columns = [_closeness(np.where(self._coloured, self._by_label(shades), _NO_COLOUR))]
        columns += [self._patch_votes("parts", 0.5), self._patch_votes("shapes", 0.55)]
        return np.column_stack([*columns, *self._keypoint_scores()])

    def _patch_votes(self, field: str, floor: float) -> Array:
        best = self._by_label(self._products(field).max(axis=2)) + 0.2 * (not self._coloured)
        return np.sqrt(self._view["weights"] @ np.maximum(best - bar(best, 3, floor), 0))

    def _keypoint_scores(self) -> tuple[Array, Array]:
        partners, products = best_matches(self._products("keypoints"))
        products += 0.07 * (not self._coloured)
        nearness = -np.sqrt(np.maximum(2.17 - 2 * products, 0))  # minus the distance
        lead = nearness - bar(self._by_label(nearness), 3, -0.6)
        votes = np.maximum(lead - 0.02, 0)
        totals = np.split(votes.sum(axis=0), self._starts[1:])
        tops = self._starts + [total.argmax() for total in totals]  # each label's best example
        frames = self._index.stacked("frames", self._rows[tops])
        agreeing = agreeing_keypoints(
            self._view["frames"], frames, partners[:, tops].T, lead[:, tops].T + 0.01
        )
        return np.log1p(self._by_label(votes).sum(axis=0)), np.log(np.maximum(agreeing, 2) / 2)

    def _products(self, field: str) -> Array:
        """Without colour, the callers add back what matching colours would have given."""
        query = self._view[field].copy()
        query[:, -COLOUR_PARTS:] *= self._coloured
        return similarities(query, self._index.stacked(field, self._rows))

    def _by_label(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self._starts, axis=-1)

    def _nearest(self, members: Array) -> Array:
        if len(members) <= _EXAMPLES:
            return members
        alike = self._index.stacked("pattern", members) @ self._view["pattern"]
        return members[np.argsort(-alike, kind="stable")[:_EXAMPLES]]


def _turned(example: Example) -> Example:
    """The network copes with small turns only, so each example has a turned copy beside it."""
    fields = example.description.items()
    turned = {name.removeprefix(TURNED): x for name, x in fields if name.startswith(TURNED)}
    return Example(example.label, example.lesson, {}, turned)


def _closeness(cosines: Array) -> Array:
    """Minus the log of the distance, so that small differences count among look-alikes."""
    return -np.log(1.05 - cosines)
