import numpy as np
import skimage.data
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import MiniBatchKMeans

from eddie_vision.features.sift import sift
from eddie_vision.features.vocabulary import learn_vocabulary, nearest_words


@given(st.integers(0, 40), st.integers(1, 200), st.integers(1, 6), st.integers(0, 99))
def test_nearest_words_agree_with_all_pairs(points, words, k, seed):
    random = np.random.default_rng(seed)
    descriptors, vocabulary = random.random((points, 16)), random.random((words, 16))
    indices, distances = nearest_words(descriptors, vocabulary, k)
    exact = cdist(descriptors, vocabulary, "sqeuclidean")
    np.testing.assert_allclose(distances, np.sort(exact)[:, :k], atol=1e-4)
    np.testing.assert_allclose(np.take_along_axis(exact, indices, 1), distances, atol=1e-4)


def test_the_vocabulary_is_repeatable_and_fits_about_as_well_as_mini_batch_k_means():
    descriptors = sift(skimage.data.camera()).descriptors.astype(np.float32)
    ours = learn_vocabulary(descriptors, 60, 1)
    peer = MiniBatchKMeans(60, n_init=1, random_state=0).fit(descriptors)
    assert np.array_equal(ours, learn_vocabulary(descriptors, 60, 1))
    assert nearest_words(descriptors, ours)[1].sum() < 1.05 * peer.inertia_


def test_few_or_equal_descriptors_give_a_usable_vocabulary():
    assert learn_vocabulary(np.empty((0, 128)), 10).shape == (0, 128)
    assert learn_vocabulary(np.eye(3), 10).shape == (3, 3)
    assert np.array_equal(learn_vocabulary(np.ones((50, 4)), 10), np.ones((10, 4)))
