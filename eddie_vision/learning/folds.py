"""Folds and samples of labelled frames. Neighbouring frames are near copies, so folds are runs."""

import numpy as np

from eddie_vision.arrays import Array


def positions(labels: Array) -> Array:
    """How far each frame is through the frames of its label, between 0 and 1."""
    through = np.empty(len(labels))
    for label in np.unique(labels):
        members = labels == label
        through[members] = (np.arange(members.sum()) + 0.5) / members.sum()
    return through


def run_folds(labels: Array, folds: int) -> Array:
    """Each frame's fold: every label's frames are cut, in their order, into that many runs."""
    return (positions(labels) * folds).astype(np.int64)


def spread(indices: Array, most: int) -> Array:
    """At most `most` of the indices, evenly spaced."""
    count = min(most, len(indices))
    return indices[((np.arange(count) + 0.5) * len(indices) / max(count, 1)).astype(np.int64)]


def balanced_sample(labels: Array, most: int) -> Array:
    """The sorted indices of at most `most` frames. Only the commonest labels lose any."""
    values, counts = np.unique(labels, return_counts=True)
    chosen = []
    for rank, label in enumerate(values[np.argsort(counts, kind="stable")]):
        chosen.append(spread(np.flatnonzero(labels == label), most // (len(values) - rank)))
        most -= len(chosen[-1])
    return np.sort(np.concatenate([np.empty(0, np.int64), *chosen]))
