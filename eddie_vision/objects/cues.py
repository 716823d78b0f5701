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
from eddie_vision.learning.priors import prior
from eddie_vision.objects.description import COLOUR_PARTS

POOLED = {"token": 1.0, "texture": 0.7, "pattern": 0.7, "form": 0.5, "colours": 1.0}
CUES = (
    *POOLED,
    "token.nn",
    "pattern.nn",
    "colours.nn",
    "shades.nn",
    "shades.mean",
    "parts.mean",
    "parts.low",
    "parts.votes",
    "shapes.mean",
    "shapes.low",
    "shapes.votes",
    "sift.votes",
    "sift.geo",
)
_LABELS, _EXAMPLES = 7, 10  # that the local cues look at; examples a label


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
        super().__init__(examples)
        self._prototypes = {
            name: Prototypes(self.stacked(name), self, prior("usual")[name]) for name in POOLED
        }
        self._coloured = bool(self.stacked("coloured").mean() > 0.5)

    def compare(self, views: Sequence[Description]) -> Evidence:
        coloured = self._coloured and all(view["coloured"] for view in views)
        pooled = np.column_stack(
            [p.score(np.array([v[name] for v in views])) for name, p in self._prototypes.items()]
        )
        pooled[:, -1] *= coloured
        classes = np.argsort(-pooled @ list(POOLED.values()), kind="stable")[:_LABELS]
        local = np.mean([self._local(view, classes, coloured) for view in views], axis=0)
        patterns = np.array([view["form"] for view in views])
        variety = np.sqrt(patterns.var(axis=0).sum())
        return self.evidence(classes, np.hstack([pooled[classes], local]), [not coloured, variety])

    def _local(self, view: Description, classes: Array, coloured: bool) -> Array:
        chosen = [self._nearest(view, self.members[number]) for number in classes]
        rows, starts = np.concatenate(chosen), np.cumsum([0, *map(len, chosen[:-1])])

        def by_label(values: Array) -> Array:
            return np.maximum.reduceat(values, starts, axis=-1)

        def alike(field: str) -> Array:
            query = view[field].copy()
            query[:, -COLOUR_PARTS:] *= coloured
            return similarities(query, self.stacked(field, rows))

        columns = [by_label(self.stacked(f, rows) @ view[f]) for f in ("token", "pattern")]
        columns += [
            by_label(self.stacked(f, rows) @ view[f]) * coloured for f in ("colours", "shades")
        ]
        columns += [
            unit(np.sqrt(np.add.reduceat(self.stacked("shades", rows) ** 2, starts)))
            @ view["shades"]
            * coloured
        ]
        for field, floor in (("parts", 0.5), ("shapes", 0.55)):
            best = by_label(alike(field).max(axis=2)) + 0.2 * (not coloured)
            w = view["weights"]
            mean = w @ best
            columns += [
                mean,
                mean - np.sqrt(w @ np.minimum(best - mean, 0) ** 2),
                np.sqrt(w @ _lead(best, floor)),
            ]
        products = alike("keypoints")
        partners = products.argmax(axis=2)
        best = np.take_along_axis(products, partners[..., None], 2)[..., 0] + 0.07 * (not coloured)
        best = -np.sqrt(np.maximum(2.17 - 2 * best, 0))
        rival = _rival(by_label(best), -0.6) + 0.02
        votes = np.maximum(best - rival, 0)
        columns.append(np.log1p(by_label(votes).sum(axis=0)))
        totals = votes.sum(axis=0)
        tops = [s + totals[s : s + len(c)].argmax() for s, c in zip(starts, chosen, strict=True)]
        frames = self.stacked("frames", rows[tops])
        columns.append(
            _agreeing(view["frames"], frames, partners[:, tops].T, (best - rival)[:, tops].T)
        )
        return np.column_stack(columns)

    def _nearest(self, view: Description, members: Array) -> Array:
        if len(members) <= _EXAMPLES:
            return members
        return members[np.argsort(-self.stacked("pattern", members) @ view["pattern"])[:_EXAMPLES]]


def _rival(best: Array, floor: float) -> Array:
    """What a feature's match must beat: the third label's, or what any stranger would reach."""
    padded = np.pad(best, ((0, 0), (0, 2)), constant_values=floor)
    return np.maximum(np.sort(padded, axis=1)[:, -3:-2], floor)


def _lead(best: Array, floor: float) -> Array:
    return np.maximum(best - _rival(best, floor), 0)


def _agreeing(query: Array, stored: Array, partners: Array, quality: Array) -> Array:
    """For each stored view, the log of the most matches that one turn, scale and shift explains."""
    order = np.argsort(-quality, axis=1)[:, :32]
    partners = np.take_along_axis(partners, order, 1)
    repeated = np.tril(partners[:, :, None] == partners[:, None, :], -1).any(axis=2)
    good = (np.take_along_axis(quality, order, 1) > -0.03) & ~repeated
    here = query[order].astype(np.float32)
    there = np.take_along_axis(stored, partners[..., None], 1).astype(np.float32)
    turn = there[..., 2] / here[..., 2] * np.exp(1j * (there[..., 3] - here[..., 3]))
    source, target = (f[..., 0] + 1j * f[..., 1] for f in (here, there))
    predicted = turn[..., None] * (source[:, None] - source[..., None])
    error = abs(target[:, None] - target[..., None] - predicted)
    same_turn = abs(turn[:, None] / turn[..., None] - 1) < 0.5
    agree = (error < 0.35 * abs(predicted) + 2) & same_turn & good[:, None] & good[..., None]
    return np.log(np.maximum(agree.sum(axis=2).max(axis=1), 2) / 2)
