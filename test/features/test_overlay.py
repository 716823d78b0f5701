import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from skimage import data

from eddie_vision.features.overlay import SIDE, difference, thumbnail

PRINT = thumbnail(data.astronaut(), np.ones((14, 14), np.float32))
POINTS = np.random.default_rng(0).uniform(20, 60, (20, 2))


@given(st.floats(-40, 40), st.floats(0.85, 1.2), st.floats(0.7, 1))
def test_another_pose_and_lamp_differ_less_than_another_logo(angle, scale, blue):
    matrix = cv2.getRotationMatrix2D((40, 40), angle, scale)
    seen = cv2.warpAffine((PRINT * (blue, 0.9, 1, 1)).astype(np.uint8), matrix, (SIDE, SIDE))
    moved, twin = POINTS @ matrix[:, :2].T + matrix[:, 2], PRINT.copy()
    twin[28:52, 28:52, :3] = (200, 60, 20)
    assert 2 * difference(seen, PRINT, moved, POINTS) < difference(seen, twin, moved, POINTS)


def test_matches_that_agree_on_nothing_say_nothing():
    assert difference(PRINT, PRINT, POINTS[:3], POINTS[:3]) is None
    assert difference(PRINT, PRINT, POINTS, np.random.default_rng(1).permutation(POINTS)) is None
