import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.metrics.pairwise import additive_chi2_kernel, euclidean_distances, rbf_kernel
from sklearn.svm import SVC

from eddie_vision.learning import svm_detectors
from eddie_vision.learning.folds import run_folds
from eddie_vision.learning.svm import fit_sigmoid, fit_svms
from eddie_vision.learning.svm_detectors import FOLDS, Examples, train_detectors
from eddie_vision.learning.svm_kernels import distances

seeds = st.integers(0, 999)


@given(seeds, st.integers(1, 70))
@settings(max_examples=10)
def test_distances_are_scikit_learns(seed, count):
    x, y = np.maximum(np.random.default_rng(seed).normal(size=(2, count, 37)), 0)
    for other in (x, y):
        expected = {
            True: -additive_chi2_kernel(x, other),
            False: euclidean_distances(x, other) ** 2,
        }
        for chi_square, apart in expected.items():
            np.testing.assert_allclose(distances(x, other, chi_square=chi_square), apart, atol=1e-3)


@given(seeds, st.sampled_from([0.01, 1.0, 100.0]))
@settings(max_examples=20)
def test_each_machine_is_libsvms_on_its_part(seed, cost):
    random = np.random.default_rng(seed)
    positive = np.arange(90) % 3 == 0
    kernel = rbf_kernel(random.normal(size=(90, 5)) + positive[:, None], gamma=0.2)
    parts = random.random((2, 90)) < 0.8
    weights, biases = fit_svms(kernel.astype(np.float32), positive, parts, cost, 1e-4)
    for part, weight, bias in zip(parts, weights, biases, strict=True):
        libsvm = SVC(C=cost, kernel="precomputed", tol=1e-5).fit(
            kernel[part][:, part], positive[part]
        )
        expected = libsvm.decision_function(kernel[:, part])
        np.testing.assert_allclose(kernel @ weight + bias, expected, atol=5e-3)
        assert not weight[~part].any()


@given(seeds, st.floats(1, 10))
@settings(max_examples=15)
def test_the_sigmoid_has_the_least_loss(seed, gap):
    positive = np.arange(100) < 30
    outputs = (np.random.default_rng(seed).normal(size=100) + gap * positive).astype(np.float32)
    targets = np.where(positive, 31 / 32, 1 / 72)

    def loss(line):
        logits = line[0] * outputs.astype(float) + line[1]
        return np.mean(np.logaddexp(0, logits) - targets * logits)

    *line, least = fit_sigmoid(outputs, positive)
    assert least == pytest.approx(loss(line)) == pytest.approx(minimize(loss, [0, 0]).fun, abs=1e-6)


@pytest.mark.parametrize("chi_square", [True, False])
def test_detectors_learn_only_from_taught_images_and_few_negatives(monkeypatch, chi_square):
    monkeypatch.setattr(svm_detectors, "FINAL", svm_detectors.FINAL._replace(negatives=12))
    labels = np.tile(np.arange(3).repeat(20), 2)
    vectors = np.random.default_rng(0).random((120, 3)) + 2 * np.eye(3)[labels]
    taught = np.arange(120) < 60
    examples = Examples(
        labels, np.where(taught, np.tile(run_folds(labels[:60], FOLDS), 2), FOLDS), taught
    )
    detectors, held_out = train_detectors(vectors, examples, chi_square=chi_square)
    np.testing.assert_array_equal(held_out.argmax(axis=0), labels)
    np.testing.assert_allclose(detectors.log_chances(vectors[60:]), held_out[:, 60:], atol=1e-2)
    assert ((detectors.weights < 0).sum(axis=1) <= 12).all()
    assert {tuple(v) for v in detectors.support} <= {tuple(v) for v in vectors[:60]}


def test_near_copies_do_not_make_a_useless_feature_look_good():
    random, labels = np.random.default_rng(0), np.arange(2).repeat(100)
    vectors = random.random((40, 30)).repeat(5, axis=0) + random.random((200, 30)) / 100
    examples = Examples(labels, run_folds(labels, FOLDS), np.ones(200, bool))
    held_out = train_detectors(vectors, examples, chi_square=True).held_out
    assert np.mean(held_out.argmax(axis=0) == labels) < 0.75
