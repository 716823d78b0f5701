import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from eddie_vision.learning.folds import balanced_sample, run_folds
from eddie_vision.learning.selection import average_precision, fusion_weights, select

POSITIVE = np.arange(120) % 4 == 0
labelings = st.lists(st.integers(0, 3), min_size=1, max_size=80).map(np.array)


def log_chances(seed, strengths):
    noise = np.random.default_rng(seed).normal(size=(len(strengths), len(POSITIVE)))
    return -np.logaddexp(0, -noise - np.outer(strengths, POSITIVE - 0.5)).astype(np.float32)


@given(labelings)
def test_folds_are_even_runs_of_each_label(labels):
    folds = run_folds(labels, 10)
    for label in set(labels):
        own = folds[labels == label]
        assert (np.diff(own) >= 0).all() and np.ptp(np.bincount(own, minlength=10)) <= 1


@given(labelings, st.integers(4, 90))
def test_only_the_commonest_labels_lose_frames(labels, most):
    chosen = balanced_sample(labels, most)
    assert len(set(chosen)) == min(most, len(labels))
    kept, had = (np.bincount(part, minlength=4) for part in (labels[chosen], labels))
    assert (kept[kept < had] >= kept.max() - 1).all()


@given(st.integers(0, 999))
def test_no_single_change_improves_the_selection(seed):
    logs = log_chances(seed, [2, 2, 1, 0, -1])
    chosen = select(logs, POSITIVE)
    subsets = [s for s in (chosen, *(chosen ^ np.eye(5, dtype=bool))) if s.any()]
    first, *others = average_precision(np.array([logs[s].mean(axis=0) for s in subsets]), POSITIVE)
    assert first == pytest.approx(average_precision_score(POSITIVE, logs[chosen].mean(axis=0)))
    assert first >= max(others) - 1e-8


def test_fusion_is_the_geometric_mean_of_the_folds_geometric_means():
    logs, folds = log_chances(1, [2, 2, 1, 0, -3]), run_folds(POSITIVE, 6)
    weights = fusion_weights(logs, POSITIVE, folds)
    subsets = [select(logs[:, folds != f], POSITIVE[folds != f]) for f in range(6)]
    means = [np.exp(logs[s], dtype=float).prod(axis=0) ** (1 / s.sum()) for s in subsets]
    np.testing.assert_allclose(np.exp(weights @ logs), np.prod(means, axis=0) ** (1 / 6))
    assert weights[:2].all() and weights[-1] == 0
