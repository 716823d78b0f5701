"""Votes of local features, and checks that their matches agree on one geometry."""

import numpy as np

from eddie_vision.arrays import Array

_CHECKED = 32  # matches a view


def best_matches(products: Array) -> tuple[Array, Array]:
    """Along the last axis: where the largest is, and its value."""
    partners = products.argmax(axis=-1)
    return partners, np.take_along_axis(products, partners[..., None], -1)[..., 0]


def bar(by_label: Array, rank: int, floor: float) -> Array:
    """What each feature's match must beat to count as a vote; `by_label` is features x labels.

    That is its match in the label of that rank, so features that many labels share have no say.
    The floor, which any stranger reaches, stands in for the rivals that a small memory lacks.
    """
    padded = np.pad(by_label, ((0, 0), (0, rank)), constant_values=floor)
    return np.maximum(np.sort(padded, axis=1)[:, -rank, None], floor)


def agreeing_keypoints(query: Array, stored: Array, partners: Array, quality: Array) -> Array:
    """For each stored view, the most matches that one of them predicts by its turn and scale.

    `query` holds SIFT frames, and `stored` those of each view. The others are views x keypoints;
    a match counts if its quality is positive.
    """
    order = np.argsort(-quality, axis=1)[:, :_CHECKED]
    partners = np.take_along_axis(partners, order, 1)
    repeated = np.tril(partners[:, :, None] == partners[:, None, :], -1).any(axis=2)
    good = (np.take_along_axis(quality, order, 1) > 0) & ~repeated
    here = query[order].astype(np.float32)
    there = np.take_along_axis(stored, partners[..., None], 1).astype(np.float32)
    turn = there[..., 2] / here[..., 2] * np.exp(1j * (there[..., 3] - here[..., 3]))
    source, target = (frames[..., 0] + 1j * frames[..., 1] for frames in (here, there))
    predicted = turn[..., None] * (source[:, None] - source[..., None])
    error = abs(target[:, None] - target[..., None] - predicted)
    same_turn = abs(turn[:, None] / turn[..., None] - 1) < 0.5
    agree = (error < 0.35 * abs(predicted) + 2) & same_turn & good[:, None] & good[..., None]
    return agree.sum(axis=2).max(axis=1)


def agreeing_patches(grid: tuple[int, int], partners: Array, weights: Array) -> Array:
    """For each stored view, the most weight whose matches lie within two patches of one shift.

    Both arrays are the query's patches x views.
    """
    cells = np.indices(grid).reshape(2, -1).T
    rows, columns = np.moveaxis(cells[:, None] - cells[partners] + np.array(grid) + 2, -1, 0)
    shifts = np.zeros((partners.shape[1], 2 * grid[0] + 4, 2 * grid[1] + 4))
    np.add.at(shifts, (np.arange(partners.shape[1]), rows, columns), weights)
    sums = shifts.cumsum(axis=1).cumsum(axis=2)
    windows = sums[:, 5:, 5:] - sums[:, :-5, 5:] - sums[:, 5:, :-5] + sums[:, :-5, :-5]
    return np.maximum(windows.max(axis=(1, 2)), 0)
