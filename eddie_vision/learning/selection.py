"""Fusion by geometric means of the features that sequential forward-backward search selects."""

import numpy as np

from eddie_vision.arrays import Array

SELECTION_FOLDS = 6


def fusion_weights(log_chances: Array, positive: Array, folds: Array) -> Array:
    """A weight for each feature (a row), such that `weights @ log_chances` is the fused one.

    The search runs once without each fold. The geometric mean of the folds' geometric means is
    one weighted geometric mean, and these are its weights.
    """
    subsets = [select(log_chances[:, folds != f], positive[folds != f]) for f in np.unique(folds)]
    return np.mean([subset / subset.sum() for subset in subsets], axis=0)


def select(log_chances: Array, positive: Array) -> Array:
    """Marks a subset that no one addition or removal improves, from the best single feature.

    Subsets are ranked by average precision. Training frames are often told apart perfectly by
    many; of those, the larger subset is the safer on a new walk, and then the one with less loss.
    """
    chosen, best = np.zeros(len(log_chances), bool), (-np.inf, 0, 0.0)
    while True:
        changed = chosen ^ np.eye(len(chosen), dtype=bool)
        changed = changed[changed.any(axis=1)]
        sizes = changed.sum(axis=1)
        means = (changed / sizes[:, None]).astype(np.float32) @ log_chances
        precisions = average_precision(means, positive).round(9)
        merits = list(zip(precisions, sizes, -log_loss(means, positive), strict=True))
        if not merits or max(merits) <= best:
            return chosen
        best = max(merits)
        chosen = changed[merits.index(best)]


def average_precision(scores: Array, positive: Array) -> Array:
    """Of each row. A negative that ties with a positive counts as ahead of it."""
    hits, misses = np.sort(-scores[:, positive]), np.sort(-scores[:, ~positive])
    ahead = [np.searchsorted(m, h, side="right") for m, h in zip(misses, hits, strict=True)]
    found = np.arange(1, hits.shape[1] + 1)
    return (found / (found + np.reshape(ahead, hits.shape))).sum(axis=1) / max(hits.shape[1], 1)


def log_loss(log_chances: Array, positive: Array) -> Array:
    """Of each row."""
    against = np.log(1e-9 - np.expm1(log_chances[..., ~positive]))
    return -(log_chances[..., positive].sum(axis=-1) + against.sum(axis=-1)) / len(positive)
