import cv2
import numpy as np
import pytest
from skimage import data as photos

from benchmarks.attention.data import fixations
from benchmarks.attention.saliency import shuffled_aucs
from benchmarks.speed.attention import direct_icl
from eddie_vision.attention.saliency import METHODS, saliency
from eddie_vision.errors import EddieError


def cat_on_gravel(x, y):
    view = cv2.cvtColor(cv2.resize(photos.gravel() // 3 + 90, (480, 360)), cv2.COLOR_GRAY2BGR)
    view[y : y + 80, x : x + 80] = cv2.resize(photos.chelsea()[:, 80:380, ::-1], (80, 80))
    return view


def test_coding_length_equals_its_formulas():
    np.testing.assert_allclose(
        saliency(photos.coffee(), "icl"), direct_icl(photos.coffee()), atol=1e-3
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("x", "y"), [(30, 40), (350, 230)])
def test_the_peak_is_on_the_object_wherever_it_is(method, x, y):
    levels = saliency(cat_on_gravel(x, y), method)
    assert levels[y : y + 80, x : x + 80].max() == 1


def test_the_default_marks_the_whole_object_and_little_else():
    marked = saliency(cat_on_gravel(300, 60)) > 0.3
    assert marked[60:140, 300:380].mean() > 0.9
    assert marked.sum() < 2 * 80 * 80


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(1, 2), (2, 900), (700, 1), (97, 131)])
def test_any_shape_gives_a_map_of_that_shape_from_0_to_1(method, shape):
    levels = saliency(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8), method)
    assert (levels.shape, levels.dtype, levels.max()) == (shape, np.float32, 1)
    assert levels.min() >= 0


@pytest.mark.parametrize("method", METHODS)
def test_nothing_is_salient_in_one_colour(method):
    assert not saliency(np.full((40, 50, 3), (9, 80, 200), np.uint8), method).any()


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(EddieError, match="default, icl"):
        saliency(cat_on_gravel(0, 0), "itti")


def test_the_default_predicts_fixations_on_photos_that_it_was_not_fitted_to(data):
    last = dict(list(fixations(data / "saliency/osie").items())[-20:])
    assert shuffled_aucs(saliency, last).mean() >= 0.80
