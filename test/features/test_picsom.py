import cv2
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from benchmarks import plain_picsom as plain
from benchmarks.walks import photos
from eddie_vision.features import picsom
from eddie_vision.features.byte_words import ByteWords
from eddie_vision.features.harris_laplace import STEP, harris_laplace, pyramid
from eddie_vision.features.upright_sift import dense_centres, dense_sift, opponent_channels, sift_at
from eddie_vision.features.word_bags import BAGS, local_descriptors
from eddie_vision.features.zones import zone_map


@pytest.fixture(scope="module")
def image():
    return picsom.working_size(photos(3)["coffee"])


@pytest.fixture(scope="module")
def words(image):
    samples = picsom.sample_descriptors(np.fliplr(image), 60)
    return {source: picsom.learn_words([sample]) for source, sample in samples.items()}


@pytest.fixture(scope="module")
def both_ways(image, words):
    bags = plain.plain_bags(local_descriptors(image), words)
    expected = plain.plain_mpeg7(image) | plain.plain_zones(image) | bags
    return picsom.extract(image, picsom.prepared(words)), expected


def cosines(a, b):
    a, b = a.astype(float), b.astype(float)
    return (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)


@pytest.mark.parametrize("name", picsom.FEATURES)
def test_each_feature_equals_its_plain_computation(both_ways, name):
    ours, expected = (features[name] for features in both_ways)
    slack = {"dominant_color": 0.03, "color_layout": 2e-3}.get(name, 3e-4)
    np.testing.assert_allclose(ours, expected, rtol=2e-3, atol=3e-3 if name in BAGS else slack)
    if name in BAGS:
        assert np.abs(ours - expected).sum() < 0.01


def test_there_are_18_features_and_the_bags_cover_every_pair_of_choices():
    assert len(set(picsom.FEATURES)) == 18
    choices = np.array([name.split("_") for name in BAGS])
    assert "colorsift_dense_soft_pyramid" in BAGS
    for first in range(4):
        for second in range(first):
            assert len({tuple(pair) for pair in choices[:, [first, second]]}) == 4


def test_the_zones_have_equal_areas_and_their_places():
    zones = zone_map(240, 320)
    np.testing.assert_allclose(np.bincount(zones.ravel()) / zones.size, 0.2, atol=0.002)
    assert list(zones[[120, 0, -1, 120, 120], [160, 160, 160, 0, -1]]) == [0, 1, 2, 3, 4]


def test_vertical_stripes_are_vertical_edges(words):
    stripes = np.broadcast_to((np.arange(320) // 7 % 2 * 200)[:, None], (320, 320, 3))
    features = picsom.extract(stripes.astype(np.uint8), picsom.prepared(words))
    for name, kinds in [("mpeg7_edge_histogram", 5), ("edge_histogram", 4)]:
        shares = features[name].reshape(-1, kinds)
        assert shares[:, 0].all() and not shares[:, 1:].any()


def test_dense_descriptors_resemble_opencvs(image):
    grey = pyramid(opponent_channels(image)[2])[0]
    theirs = plain.plain_sift(grey, dense_centres(grey.shape, 8), 8)
    ours = dense_sift([grey], 8)[:, 0].reshape(-1, 16, 8)
    anticlockwise = ours[:, :, -np.arange(8)].reshape(-1, 128)
    assert np.median(cosines(anticlockwise, theirs)) > 0.98


def test_a_descriptor_at_a_grid_point_is_the_dense_one(image):
    channels, centres = opponent_channels(image), dense_centres(image.shape, 4).astype(np.int64)
    inner = np.flatnonzero(((centres > 12) & (centres < 190)).all(axis=1))[::37]
    apart = sift_at(channels, centres[inner], 4).astype(int) - dense_sift(channels, 4)[inner]
    assert np.abs(apart).max() <= 1


def test_colorsift_ignores_added_white_and_sees_colours_of_one_intensity():
    image = np.random.default_rng(0).integers(50, 150, (64, 64, 3), np.uint8)
    image[..., 2] = 330 - image[..., 0].astype(int) - image[..., 1]
    before, after = (dense_sift(opponent_channels(i), 8).astype(int) for i in (image, image + 20))
    assert np.abs(before - after).max() <= 1
    assert before[:, :2].any(axis=2).all() and not before[:, 2].any()


def test_corners_equal_the_plain_ones(image):
    levels = pyramid(opponent_channels(image)[2])
    ours, theirs = (
        {(level, *map(int, point)) for level, points in enumerate(found) for point in points}
        for found in (harris_laplace(levels), plain.plain_corners(levels))
    )
    assert len(ours) > 100 and len(ours & theirs) > 0.95 * len(theirs)


@pytest.mark.parametrize("sigma", [3.4, 6.8])
def test_a_spots_scale_follows_its_size(sigma):
    y, x = np.mgrid[:200, :200]
    spot = 250 * np.exp(-((x - 99.5) ** 2 + (y - 99.5) ** 2) / (2 * sigma**2))
    found = harris_laplace(pyramid(spot.astype(np.float32)))
    levels = [level for level, points in enumerate(found) if len(points)]
    own = round(np.log(sigma / 1.2) / np.log(STEP))
    assert own in levels and all(abs(level - own) <= 1 for level in levels)
    assert np.abs((found[own] + 0.5) * STEP**own - 100).max() < sigma / 2


@given(st.integers(1, 600), st.sampled_from([128, 384]), st.integers(0, 99))
@example(8000, 128, 0)
@settings(max_examples=10)
def test_byte_words_are_the_nearest(count, length, seed):
    rows = np.random.default_rng(seed).integers(0, 128, (count + 90, length), np.uint8) // 3
    rows[:, :2] = 127
    indices, excess = ByteWords(rows[90:]).nearest(rows[:90], 5)
    apart = cdist(rows[:90], rows[90:], "sqeuclidean")
    np.testing.assert_array_equal(indices, apart.argsort(axis=1, kind="stable")[:, :5])
    np.testing.assert_array_equal(excess + apart.min(axis=1)[:, None], np.sort(apart)[:, :5])


@given(st.integers(1, 900), st.integers(1, 900), st.sampled_from([1, 256]))
@settings(max_examples=12)
def test_any_image_gives_finite_features_of_one_length(words, both_ways, height, width, levels):
    image = np.random.default_rng(0).integers(0, levels, (8, 8, 3), np.uint8)
    features = picsom.extract(cv2.resize(image, (width, height)), picsom.prepared(words))
    for name, values in features.items():
        assert values.shape == both_ways[0][name].shape and np.isfinite(values).all()
        assert name not in picsom.HISTOGRAMS or values.min() >= 0
