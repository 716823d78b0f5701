import cv2
import numpy as np
import pytest
from skimage import data

from eddie_vision.attention.novelty import Novelty


def sitter(shift):
    photo = cv2.resize(data.astronaut()[:384, :, ::-1], (640, 480))
    move = np.float32([[1, 0, shift], [0, 1, shift / 2]])
    return cv2.warpAffine(photo, move, (640, 480), borderMode=cv2.BORDER_REPLICATE)


@pytest.fixture
def novelty():
    novelty = Novelty()
    for shift in (0, 8, -12, 5):
        novelty.remember(sitter(shift))
    return novelty


def test_a_held_thing_is_found_beside_a_face_and_stays_new_while_it_is_held(novelty):
    view = sitter(15)
    view[270:430, 400:580] = cv2.resize(data.coffee()[10:330, 130:460, ::-1], (180, 160))
    for _ in range(2):
        x, y, width, height = novelty.find(view)
        assert np.allclose([x, y, x + width, y + height], [400, 270, 580, 430], atol=50)
        for _ in range(10):
            novelty.remember(view)


def test_shifting_dimming_or_a_whole_new_view_is_no_thing(novelty):
    assert novelty.find(sitter(-20)) is None
    assert novelty.find(cv2.convertScaleAbs(sitter(0), alpha=0.6)) is None
    assert novelty.find(cv2.resize(data.rocket()[..., ::-1], (640, 480))) is None
    assert Novelty().find(sitter(0)) is None
