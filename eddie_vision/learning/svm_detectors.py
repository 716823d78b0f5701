"""One feature's detectors: a probabilistic C-SVC for each label against the rest."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.learning.folds import balanced_sample, spread
from eddie_vision.learning.svm import fit_sigmoid, fit_svms
from eddie_vision.learning.svm_kernels import distances

FOLDS = 10
# Gamma is 2 to a power, over the mean distance. The grid lies around the line's best.
LINE_POWERS, LINE_COST = (-3, -1, 1, 3), 10.0
GRID_STEPS, GRID_COSTS = (-1, 0, 1), (1.0, 10.0, 100.0)


class Effort(NamedTuple):
    positives: int
    negatives: int
    tolerance: float


SEARCH = Effort(positives=60, negatives=140, tolerance=0.1)
FINAL = Effort(positives=10**9, negatives=1500, tolerance=1e-3)


@dataclass(frozen=True)
class Examples:
    """What is known of each image. Those that are not `taught` only get outputs."""

    labels: Array  # from 0; -1 for a label that is not learnt
    folds: Array  # FOLDS for an image outside the cross-validation
    taught: Array


@dataclass(frozen=True, eq=False)
class Detectors:
    support: Array  # vectors x dimensions
    scale: Array  # multiplies each dimension; empty under the chi-square kernel
    gammas: Array  # for each label
    weights: Array  # labels x vectors, giving Platt's logit
    biases: Array

    @cached_property
    def _scaled_support(self) -> Array:
        return _scaled(self.support, self.scale)

    def log_chances(self, vectors: Array) -> Array:
        """Labels x vectors."""
        scaled, chi_square = _scaled(vectors, self.scale), not self.scale.size
        apart = distances(scaled, self._scaled_support, chi_square=chi_square)
        logits = [
            (np.exp(-gamma * apart) * weights).sum(axis=1, dtype=float) + bias
            for gamma, weights, bias in zip(self.gammas, self.weights, self.biases, strict=True)
        ]
        return _log_sigmoid(np.array(logits))


class Trained(NamedTuple):
    detectors: Detectors
    held_out: Array  # log chances, labels x images, from machines that never saw the image's fold


def train_detectors(vectors: Array, examples: Examples, *, chi_square: bool) -> Trained:
    """One distance matrix serves every label, fold and parameter."""
    taught = np.flatnonzero(examples.taught)
    scale = np.empty(0, np.float32) if chi_square else _standardising(vectors[taught])
    apart = _to_taught(_scaled(vectors, scale), examples.taught, chi_square)
    count = examples.labels.max() + 1
    weights = np.zeros((count, len(taught)), np.float32)
    gammas, biases = np.empty((2, count), np.float32)
    held_out = np.empty((count, len(vectors)), np.float32)
    for label in range(count):
        gammas[label], cost = _search(apart, examples, label)
        chosen = _sample(examples.labels[taught], label, FINAL)
        kernel = np.exp(-gammas[label] * apart.take(chosen, axis=1))
        weights[label, chosen], biases[label], held_out[label] = _fit(
            kernel, taught[chosen], examples, label, cost
        )
    used = weights.any(axis=0)
    detectors = Detectors(vectors[taught[used]], scale, gammas, weights[:, used], biases)
    return Trained(detectors, held_out)


def _search(apart: Array, examples: Examples, label: int) -> tuple[float, float]:
    """Gamma and the cost with the least cross-validated log loss, on few examples and roughly."""
    taught = np.flatnonzero(examples.taught)
    chosen = _sample(examples.labels[taught], label, SEARCH)
    rows = taught[chosen]
    apart, folds, positive = (
        apart[np.ix_(rows, chosen)],
        examples.folds[rows],
        examples.labels[rows] == label,
    )
    unit, parts = 1 / max(float(apart.mean()), 1e-9), folds != np.arange(FOLDS)[:, None]

    @cache
    def kernel(power: int) -> Array:
        return np.exp(np.float32(-unit * 2.0**power) * apart)

    @cache
    def loss(power: int, cost: float) -> float:
        weights, biases = fit_svms(kernel(power), positive, parts, cost, SEARCH.tolerance)
        outputs = np.einsum("ij,ij->i", kernel(power), weights[folds]) + biases[folds]
        return fit_sigmoid(outputs, positive)[2]

    promising = min(LINE_POWERS, key=lambda power: loss(power, LINE_COST))
    grid = [(promising + step, cost) for step in GRID_STEPS for cost in GRID_COSTS]
    power, cost = min(grid, key=lambda point: loss(*point))
    return unit * 2.0**power, cost


def _fit(
    kernel: Array, rows: Array, examples: Examples, label: int, cost: float
) -> tuple[Array, float, Array]:
    """`kernel` is between all images and those in `rows`, from which the machines learn."""
    positive = examples.labels == label
    parts = examples.folds[rows] != np.arange(FOLDS + 1)[:, None]  # the last has them all
    weights, biases = fit_svms(kernel[rows], positive[rows], parts, cost, FINAL.tolerance)
    outputs = (kernel @ weights.T + biases)[np.arange(len(kernel)), examples.folds]
    slope, offset, _ = fit_sigmoid(outputs[examples.taught], positive[examples.taught])
    bias = slope * biases[FOLDS] + offset
    return slope * weights[FOLDS], bias, _log_sigmoid(slope * outputs + offset)


def _sample(labels: Array, label: int, effort: Effort) -> Array:
    negatives = np.flatnonzero(labels != label)
    positives = spread(np.flatnonzero(labels == label), effort.positives)
    return np.concatenate(
        [positives, negatives[balanced_sample(labels[negatives], effort.negatives)]]
    )


def _to_taught(vectors: Array, taught: Array, chi_square: bool) -> Array:
    if taught.all():
        return distances(vectors, vectors, chi_square=chi_square)
    columns = vectors[taught]
    apart = np.empty((len(vectors), len(columns)), np.float32)
    apart[taught] = distances(columns, columns, chi_square=chi_square)
    apart[~taught] = distances(vectors[~taught], columns, chi_square=chi_square)
    return apart


def _standardising(vectors: Array) -> Array:
    """One over each dimension's deviation. One that hardly varies is not magnified into noise."""
    deviations = vectors.astype(np.float32).std(axis=0)
    return 1 / np.maximum(deviations, 0.1 * deviations.mean() + 1e-6)


def _scaled(vectors: Array, scale: Array) -> Array:
    return vectors * scale if scale.size else vectors.astype(np.float32)


def _log_sigmoid(logits: Array) -> Array:
    return -np.logaddexp(0, -logits)
