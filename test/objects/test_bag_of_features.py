import numpy as np
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from eddie_vision.objects.bag_of_features import Prototypes
from eddie_vision.objects.evaluation import batches


@given(st.integers(0, 999))
def test_similarities_follow_the_papers_equations(seed):
    random = np.random.default_rng(seed)
    samples, query = random.poisson(0.5, (12, 40)), random.poisson(1, 40)
    classes = np.arange(12) % 3
    holders = (samples > 0).sum(axis=0)
    w = np.diag([np.log(12 / n) if n else 0 for n in holders])
    expected = [
        query @ w @ w @ p / np.linalg.norm(w @ query) / np.linalg.norm(w @ p)
        for p in (samples[classes == c].sum(axis=0) for c in range(3))
    ]
    prototypes = Prototypes(scipy.sparse.csr_matrix(samples), classes, 3)
    np.testing.assert_allclose(prototypes.mean_similarities(query), expected)


def test_a_large_class_does_not_outvote_a_small_one():
    classes = np.array([0] * 60 + [1] * 4 + [2] * 4)
    prototypes = Prototypes(scipy.sparse.csr_matrix(np.eye(3)[classes]), classes, 3)
    assert prototypes.nearest_neighbours(np.array([1, 3, 0])) == 1


@given(st.integers(1, 30), st.integers(1, 6))
def test_batches_are_full_runs_that_cover_everything(count, size):
    runs = list(batches(range(count), size))
    assert {item for run in runs for item in run} == set(range(count))
    assert all(run == list(range(run[0], run[0] + min(size, count))) for run in runs)
