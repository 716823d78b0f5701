import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage import data

from benchmarks.attention.matching import regions
from eddie_vision.errors import EddieError
from eddie_vision.gaze.matching import match_region

PHOTO = data.astronaut()[:300, :400].copy()
ROI = (180, 90, 48, 48)


def seen_from_the_right(image, disparity, dy=0.0, shear=0.0):
    """`disparity` holds at the middle row of ROI."""
    back = np.array([[1, shear, disparity - shear * 113.5], [0, 1, dy]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, back, image.shape[1::-1], None, flags, cv2.BORDER_REFLECT)


def noisy(image, deviation, seed):
    noise = np.random.default_rng(seed).normal(0, deviation, image.shape)
    return np.clip(image + noise, 0, 255).round().astype(np.uint8)


@given(st.floats(-60, 120), st.floats(-4, 4), st.floats(0.5, 1.0))
def test_an_offset_is_found_to_a_fraction_of_a_pixel_whatever_the_gain(disparity, dy, gain):
    right = noisy(seen_from_the_right(PHOTO, disparity, dy) * gain, 2, 0)
    assert match_region(PHOTO, right, ROI, rows=5) == pytest.approx((disparity, dy), abs=0.15)


@given(st.floats(-0.25, 0.5))
def test_a_slanted_surface_gives_the_disparity_at_the_centre(shear):
    match = match_region(PHOTO, seen_from_the_right(PHOTO, 30, shear=shear), ROI)
    assert match.disparity == pytest.approx(30, abs=0.5)


@given(st.data())
def test_any_region_gives_a_right_answer_or_none(draw):
    left, right = PHOTO[60:140, 150:270], PHOTO[60:130, 160:250]
    x, y = draw.draw(st.integers(0, 119)), draw.draw(st.integers(0, 79))
    roi = (x, y, draw.draw(st.integers(1, 120 - x)), draw.draw(st.integers(1, 80 - y)))
    limits = draw.draw(st.none() | st.tuples(st.floats(-500, 10), st.floats(10, 500)))
    match = match_region(left, right, roi, disparities=limits, rows=draw.draw(st.integers(0, 3)))
    assert match is None or match == pytest.approx((10, 0), abs=1)


def test_a_real_pair_is_matched_within_a_pixel():
    left, right, truth = data.stereo_motorcycle()
    wanted = list(regions(np.nan_to_num(truth, posinf=0)))
    found = [(match_region(left, right, roi), true) for roi, true in wanted]
    errors = np.array([abs(match.disparity - true) for match, true in found if match])
    assert np.sum(errors <= 1) >= 0.95 * len(wanted) > 100
    assert errors.max() <= 3


@pytest.mark.parametrize("shear", [0, 0.04])
def test_a_plain_region_borrows_the_faint_texture_of_its_surface(shear):
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 0.9, (300, 400)), (0, 0), 1.2)
    left, right = (
        noisy(150 + grain, 1, 1),
        noisy(150 + seen_from_the_right(grain, 21, shear=shear), 1, 2),
    )
    assert match_region(left, right, ROI).disparity == pytest.approx(21, abs=0.5)


def test_a_mask_picks_the_object_out_of_a_busy_background():
    left = data.gravel()[:300, :400].copy()
    right, mask = seen_from_the_right(left, 5), np.zeros((48, 48), bool)
    left[104:124, 194:214] = right[104:124, 154:174] = data.grass()[:20, :20]
    mask[14:34, 14:34] = True
    assert match_region(left, right, ROI).disparity == pytest.approx(5, abs=0.3)
    assert match_region(left, right, ROI, mask=mask).disparity == pytest.approx(40, abs=0.3)


STRIPES = np.tile(PHOTO[:, 200:216], (1, 25, 1))
BANDS = np.repeat(PHOTO[:, 200:201], 400, axis=1)
BLANK = np.full_like(PHOTO, 128)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        pytest.param(BLANK, BLANK, id="blank"),
        pytest.param(noisy(BLANK, 3, 1), noisy(BLANK, 3, 2), id="noise"),
        pytest.param(STRIPES, np.roll(STRIPES, -5, axis=1), id="repeating"),
        pytest.param(noisy(BANDS, 1, 1), noisy(BANDS, 1, 2), id="only level edges"),
        pytest.param(PHOTO, data.coffee()[:300, :400], id="another scene"),
    ],
)
def test_there_is_no_match_where_none_can_be_sure(left, right):
    assert match_region(left, right, ROI) is None


def test_a_match_outside_the_range_is_not_given():
    right = seen_from_the_right(PHOTO, 30)
    assert match_region(PHOTO, right, ROI, disparities=(0, 27)) is None
    assert match_region(PHOTO, right, ROI, disparities=(29, 31)) is not None


@pytest.mark.parametrize("roi", [(-1, 0, 9, 9), (395, 0, 9, 9), (0, 295, 9, 9), (5, 5, 0, 9)])
def test_a_region_outside_the_image_is_refused(roi):
    with pytest.raises(EddieError, match="the region"):
        match_region(PHOTO, PHOTO, roi)
