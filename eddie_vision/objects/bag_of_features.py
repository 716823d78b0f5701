"""The Eddie paper's classifiers (sections III-B and III-C), on histograms of visual words."""

import numpy as np
import scipy.sparse

from eddie_vision.arrays import Array

NEIGHBOURS = 50


class Prototypes:
    """`histograms` is a sparse samples x words matrix, and `classes` numbers each row's class."""

    def __init__(self, histograms: scipy.sparse.csr_matrix, classes: Array, count: int) -> None:
        samples = len(classes)
        holders = histograms.getnnz(axis=0)
        self._weights = np.log(max(samples, 1) / np.maximum(holders, 1)) * (holders > 0)  # (2)
        members = (np.ones(samples), (classes, np.arange(samples)))
        sums = scipy.sparse.csr_matrix(members, (count, samples)) @ histograms  # (1)
        self._means, self._samples = self._stacked(sums), self._stacked(histograms)
        self._classes, self._sizes = classes, np.bincount(classes, minlength=count)

    def mean_similarities(self, query: Array) -> Array:
        """Equation 5, for each class's summed histogram."""
        return self._means @ self._unit(query)

    def nearest_mean(self, query: Array) -> int:
        return int(self.mean_similarities(query).argmax())

    def nearest_neighbours(self, query: Array) -> int:
        """The class that most of the k nearest samples have; their similarity settles a tie.

        With few samples k shrinks to half of the median class, or large classes would always win.
        """
        k = int(np.clip(np.median(self._sizes) // 2, 1, NEIGHBOURS))
        similarities = self._samples @ self._unit(query)
        nearest = np.argsort(-similarities, kind="stable")[:k]
        votes = 1 + similarities[nearest] / (k + 1)
        return int(np.bincount(self._classes[nearest], votes).argmax())

    def _unit(self, query: Array) -> Array:
        weighted = query * self._weights
        return weighted / max(float(np.linalg.norm(weighted)), 1e-12)

    def _stacked(self, histograms: scipy.sparse.csr_matrix) -> scipy.sparse.csr_matrix:
        """Equation 3: weighted rows of unit length."""
        weighted = histograms @ scipy.sparse.diags(self._weights)
        lengths = np.sqrt(np.asarray(weighted.power(2).sum(axis=1)).ravel())
        return scipy.sparse.diags(1 / np.maximum(lengths, 1e-12)) @ weighted
