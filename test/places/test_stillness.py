import numpy as np
from skimage import data

from eddie_vision.places.stillness import Stillness


def test_a_still_view_is_answered_seldom_and_a_changed_one_at_once():
    stillness, view = Stillness(), data.coffee()
    assert [stillness.holds(view ^ (n % 2)) for n in range(9)] == [False, *[True] * 7, False]
    assert not stillness.holds(np.roll(view, 20, axis=1))
