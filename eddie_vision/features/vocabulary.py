"""Visual words: k-means on local descriptors, and the search for the nearest words."""

import numba
import numpy as np
import scipy.sparse

from eddie_vision.arrays import Array

_BLOCK = 2**21  # products computed at a time, so that memory stays small
_SHORTLIST = 8
_SEARCHES = 2
_STEPS = 5


def learn_vocabulary(descriptors: Array, words: int, seed: int = 0) -> Array:
    """`words` k-means centres as float32 rows, or one per descriptor if there are fewer.

    Lloyd's algorithm, where most steps compare a descriptor only with the few words that were
    nearest at the last full search: centres move little, so the nearest is seldom another.
    """
    points = np.ascontiguousarray(descriptors, np.float32)
    if len(points) <= words:
        return points.copy()
    centres = points[np.random.default_rng(seed).choice(len(points), words, replace=False)]
    for _ in range(_SEARCHES):
        shortlists, _ = nearest_words(points, centres, _SHORTLIST)
        for _ in range(_STEPS):
            centres = _means(points, *_nearest_listed(points, centres, shortlists), words)
    return centres


def nearest_words(descriptors: Array, vocabulary: Array, k: int = 1) -> tuple[Array, Array]:
    """Each descriptor's `k` nearest words, nearest first: n x k indices and squared distances.

    A vocabulary of fewer than `k` words gives that many columns.
    """
    points = np.ascontiguousarray(descriptors, np.float32)
    words = np.ascontiguousarray(vocabulary, np.float32)
    indices = np.zeros((len(points), min(k, len(words))), np.int32)
    gains = np.full(indices.shape, -np.inf, np.float32)
    if indices.size:
        halves = np.einsum("ij,ij->i", words, words) / 2
        step = max(64, _BLOCK // len(words))
        products = np.empty((min(step, len(points)), len(words)), np.float32)
        for start in range(0, len(points), step):
            rows = slice(start, start + step)
            block = np.matmul(points[rows], words.T, out=products[: len(points[rows])])
            _keep_largest(block, halves, indices[rows], gains[rows])
    return indices, np.maximum(np.einsum("ij,ij->i", points, points)[:, None] - 2 * gains, 0)


def _means(points: Array, owners: Array, distances: Array, words: int) -> Array:
    """The mean of each word's points. A word with none moves to a point that is served badly."""
    ones = np.ones(len(points), np.float32)
    members = scipy.sparse.csr_matrix((ones, (owners, np.arange(len(points)))), (words, len(ones)))
    counts = np.bincount(owners, minlength=words).astype(np.float32)
    centres = (members @ points) / np.maximum(counts, 1)[:, None]
    if (empty := np.flatnonzero(counts == 0)).size:
        centres[empty] = points[np.argsort(-distances, kind="stable")[: empty.size]]
    return centres


@numba.njit(cache=True, nogil=True)
def _keep_largest(products: Array, halves: Array, indices: Array, gains: Array) -> None:
    """Sorts each row's largest `products - halves` into `gains`, which starts at -inf."""
    last = gains.shape[1] - 1
    for row in range(len(products)):
        for start in range(0, len(halves), 64):
            run, offsets = products[row, start : start + 64], halves[start : start + 64]
            floor, above = gains[row, last], np.int32(0)
            for i in range(len(run)):  # has no branch, so it is vectorised; most runs end here
                above |= np.int32(run[i] - offsets[i] > floor)
            for i in range(len(run) if above else 0):
                gain, place = run[i] - offsets[i], last
                if gain > gains[row, last]:
                    while place and gain > gains[row, place - 1]:
                        gains[row, place] = gains[row, place - 1]
                        indices[row, place] = indices[row, place - 1]
                        place -= 1
                    gains[row, place], indices[row, place] = gain, start + i


@numba.njit(cache=True, nogil=True, fastmath=True)
def _nearest_listed(points: Array, centres: Array, shortlists: Array) -> tuple[Array, Array]:
    owners = shortlists[:, 0].copy()
    distances = np.full(len(points), 3e38, np.float32)
    for row in range(len(points)):
        for word in shortlists[row]:
            distance = np.float32(0)
            for i in range(points.shape[1]):
                difference = points[row, i] - centres[word, i]
                distance += difference * difference
            if distance < distances[row]:
                owners[row], distances[row] = word, distance
    return owners, distances
