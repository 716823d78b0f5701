"""LIBSVM's C-SVC and Platt's probabilities, for many fits on parts of one kernel matrix.

Training makes some 25,000 small fits. A call of scikit-learn's SVC spends longer on checking
and copying than on solving one, so the solver is here; the tests hold it to SVC's results.
"""

import numba
import numpy as np

from eddie_vision.arrays import Array

_MOST_STEPS = 200  # for each example
_FAR = np.float32(1e30)


@numba.njit(cache=True, nogil=True)
def fit_svms(
    kernel: Array, positive: Array, parts: Array, cost: float, tolerance: float
) -> tuple[Array, Array]:
    """One machine for each row of `parts`, which marks the examples that it learns from.

    Gives weights and biases: a machine's output is `weights @ kernel values + bias`.
    The float32 kernel has ones on its diagonal.
    """
    weights, biases = np.zeros(parts.shape, np.float32), np.zeros(len(parts), np.float32)
    for part in range(len(parts)):
        upper = np.where(parts[part] & positive, cost, 0).astype(np.float32)
        lower = np.where(parts[part] & ~positive, -cost, 0).astype(np.float32)
        if upper.any() and lower.any():
            targets = np.where(positive, 1, -1).astype(np.float32)
            biases[part] = _solve(kernel, targets, lower, upper, tolerance, weights[part])
        else:
            biases[part] = 1 if upper.any() else -1
    return weights, biases


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _solve(
    kernel: Array, errors: Array, lower: Array, upper: Array, tolerance: float, weights: Array
) -> float:
    """Sequential minimal optimisation with second-order choice of pairs (Fan, Chen and Lin, 2005).

    `errors` holds each target less the output without bias. A step moves weight from an example
    with a low error to one with a high error, within the bounds.
    """
    count, merits = len(errors), np.empty(len(errors), np.float32)
    highest = np.float32(0)
    for _ in range(_MOST_STEPS * count):
        for k in range(count):
            merits[k] = errors[k] if weights[k] < upper[k] else -_FAR
        i = _largest(merits)
        highest, first, violated = errors[i], kernel[i], np.int32(0)
        for k in range(count):
            gap = highest - errors[k] if weights[k] > lower[k] else np.float32(0)
            violated |= np.int32(gap > np.float32(tolerance))
            merits[k] = gap * abs(gap) / max(np.float32(1) - first[k], np.float32(1e-7))
        if not violated:
            break
        j = _largest(merits)
        room_i, room_j, second = upper[i] - weights[i], weights[j] - lower[j], kernel[j]
        curvature = np.float32(2) * max(np.float32(1) - first[j], np.float32(1e-7))
        step = min((highest - errors[j]) / curvature, room_i, room_j)
        weights[i] = upper[i] if step == room_i else weights[i] + step
        weights[j] = lower[j] if step == room_j else weights[j] - step
        for k in range(count):
            errors[k] -= step * (first[k] - second[k])
    free = (weights > lower) & (weights < upper)
    lowest = errors[weights > lower].min()
    return errors[free].mean() if free.any() else (highest + lowest) / 2


@numba.njit(cache=True, nogil=True, inline="always")
def _largest(values: Array) -> np.int32:
    """argmax, by comparing the floats' bits as integers: unlike floats, those vectorise."""
    bits, best, place = values.view(np.int32), np.int32(-(2**31)), np.int32(len(values))
    for k in range(len(bits)):
        best = max(best, np.int32(bits[k] ^ ((bits[k] >> 31) & 0x7FFFFFFF)))
    best = np.int32(best ^ ((best >> 31) & 0x7FFFFFFF))
    for k in range(len(bits)):
        place = min(place, np.int32(k) if bits[k] == best else np.int32(len(bits)))
    return place


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def fit_sigmoid(outputs: Array, positive: Array) -> tuple[float, float, float]:
    """Platt's slope and offset, and their mean log loss, by Newton's method.

    The slope is never negative: a higher output is no reason for a lower probability.
    """
    positives, negatives = positive.sum(), len(positive) - positive.sum()
    targets = np.where(positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    prior = np.log(targets.sum() / (len(targets) - targets.sum()))
    line = np.array([0.0, prior])
    sums = _sigmoid_sums(outputs, targets, line)
    flat = sums[0]
    for _ in range(50):
        loss, by_slope, by_offset, xx, x, one = sums
        step = np.array([one * by_slope - x * by_offset, xx * by_offset - x * by_slope])
        step /= xx * one - x * x + 1e-9
        if step[0] * by_slope + step[1] * by_offset < 1e-6:
            break
        for _ in range(20):
            sums = _sigmoid_sums(outputs, targets, line - step)
            if sums[0] < loss:
                break
            step /= 2
        line -= step
    if line[0] <= 0:
        return 0.0, prior, flat / len(targets)
    return line[0], line[1], sums[0] / len(targets)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _sigmoid_sums(outputs: Array, targets: Array, line: Array) -> tuple[float, ...]:
    """The log loss, its gradient and its Hessian."""
    loss = by_slope = by_offset = xx = x = one = 0.0
    for k in range(len(outputs)):
        logit = line[0] * outputs[k] + line[1]
        small = np.exp(-abs(logit))
        chance = (1.0 if logit > 0 else small) / (1 + small)
        loss += np.log(1 + small) + max(logit, 0.0) - targets[k] * logit
        error, spread = chance - targets[k], chance * (1 - chance)
        by_slope, by_offset = by_slope + error * outputs[k], by_offset + error
        xx, x, one = xx + spread * outputs[k] ** 2, x + spread * outputs[k], one + spread
    return loss, by_slope, by_offset, xx, x, one
