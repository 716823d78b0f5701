import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eddie_vision.display.lettering import tag
from eddie_vision.display.pictures import draw_objects, draw_saliency, figure
from eddie_vision.display.shown import SearchPath, Shown
from eddie_vision.gaze.rig import Eye, Gaze, Lens

EYE = Eye(Lens.from_field_of_view(320, 240, 1.0), Gaze())
BLACK = np.zeros((240, 320, 3), np.uint8)
CUBE = np.array(list(np.ndindex(2, 2, 2))) * 0.1 - 0.05
names = st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=200)


def thing(position=(1, 0, 0.15), label="mug", points=CUBE, number=1):
    return Shown(number, label, np.array(position, float), points + position, np.zeros_like(points))


def test_a_hull_surrounds_its_object_in_the_objects_colour():
    mug = thing()
    picture = draw_objects(BLACK, EYE, [mug])
    drawn = np.flatnonzero(picture[120].any(axis=1))
    across = EYE.project(mug.points)[:, 0]
    assert (drawn[0], drawn[-1]) == pytest.approx((across.min(), across.max()), abs=2)
    assert (picture[:100] == mug.colour).all(axis=2).any()  # its name, above it
    assert not BLACK.any()


@given(st.tuples(*[st.floats(-1, 1)] * 3), st.integers(1, 8))
def test_an_object_is_drawn_only_if_some_of_it_is_in_view(position, count):
    shown = thing(position, points=CUBE[:count])
    pixels = EYE.project(shown.points)
    in_view = ((pixels >= 0) & (pixels < (320, 240))).all(axis=1) & (shown.points[:, 0] > 0.05)
    assert draw_objects(BLACK, EYE, [shown]).any() == in_view.any()


@given(names)
def test_any_name_can_be_drawn_and_gives_a_safe_frame(label):
    shown = thing(label=label, number=12)
    assert re.fullmatch("[a-z][a-z0-9_]*_12", shown.frame)
    assert draw_objects(BLACK, EYE, [shown]).any()


@pytest.mark.parametrize("words", [("杯子", "猫咪"), ("кот", "ток"), ("कप", "घर"), ("باب", "كوب")])
def test_names_in_other_scripts_are_not_drawn_as_empty_boxes(words):
    assert not np.array_equal(*(tag(word, 16, (255, 255, 255)) for word in words))


def test_a_hull_encloses_its_volume_with_outward_faces_and_may_be_flat():
    assert np.linalg.det(thing().hull).sum() / 6 == pytest.approx(0.1**3)
    assert len(thing(points=CUBE[:4]).hull) > 0
    assert len(thing(points=CUBE[:3]).hull) == 0


def test_a_stray_point_does_not_stretch_a_hull():
    cloud = np.random.default_rng(0).uniform(-0.05, 0.05, (400, 3))
    assert thing(points=np.vstack([cloud, [(0, 0.3, 0)]])).hull[..., 1].max() <= 0.05


def test_saliency_is_brighter_where_it_is_high_and_skips_looks_outside_the_view():
    levels = np.zeros((24, 32), np.float32)
    levels[:12] = 1
    plain = draw_saliency(BLACK, levels)
    assert plain[20].mean() > plain[220].mean() + 50
    assert np.array_equal(draw_saliency(BLACK, levels, np.array([[np.nan, 1], [-5, 9]])), plain)
    assert draw_saliency(BLACK, levels, np.array([[50, 200], [250, 200]]))[200, 150].min() > 150


def test_a_figure_holds_its_panels_in_reading_order():
    sheet = figure({"a": BLACK + 10, "b": BLACK[:50] + 20, "c": BLACK + 40})
    assert [sheet[y, x, 0] for y, x in ((200, 100), (200, 500), (400, 100))] == [10, 20, 40]


def test_the_search_path_holds_each_rest_once_and_nothing_of_the_travel():
    path = SearchPath()
    for pan in (0, 0, 0, 0.2, 0.4, 0.6, 0.6, 0.61, 0.61):
        path.follow(Gaze(pan, 0))
    assert [Gaze.along(point).pan for point in path.points] == pytest.approx([0, 0.6])
