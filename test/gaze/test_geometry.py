from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eddie_vision.attention.scan import scan_path
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import D46_LIMITS, HEAD_CENTRE, Eye, Gaze, Lens, Limits, StereoView
from eddie_vision.gaze.saccade import HeadModel
from eddie_vision.gaze.self_calibration import calibrate
from eddie_vision.sim.builtin import builtin_scene
from eddie_vision.sim.direct import DirectRig
from eddie_vision.sim.scene import Scene
from eddie_vision.sim.world import World

LENS = Lens.from_field_of_view(640, 480, 1.0)
gazes = st.builds(Gaze, st.floats(-2.7, 2.7), st.floats(-0.8, 0.54))
skews = st.tuples(*[st.floats(-0.06, 0.06)] * 3)
pixels = st.tuples(st.floats(0, 639), st.floats(0, 479)).map(np.array)
depths = st.floats(0.4, 5)


@given(gazes, skews, pixels, depths)
def test_projection_undoes_unprojection(gaze, skew, pixel, depth):
    eye = Eye(LENS, gaze, 0.06, skew)
    assert np.allclose(eye.project(eye.unproject(pixel, depth)), pixel, atol=1e-6)


@given(gazes, skews, pixels, depths)
def test_disparity_gives_depth_whatever_the_foveal_windows(gaze, skew, pixel, depth):
    left = Eye(LENS.window(100, 50, 64, 64), gaze, 0.06, skew)
    right = Eye(LENS.window(30, 50, 64, 64), gaze, -0.06, skew)
    there = right.project(left.unproject(pixel, depth))
    view = StereoView(None, left, None, right)
    assert view.depth(pixel[0] - there[0]) == pytest.approx(depth)
    assert there[1] == pytest.approx(pixel[1], abs=1e-6)


@given(gazes, skews, depths)
def test_a_saccade_centres_its_target_between_the_eyes(bearing, skew, distance):
    target = HEAD_CENTRE + distance * bearing.base_from_head()[:, 0]
    eye = Eye(LENS, HeadModel(skew).aim(target), skew=skew)
    assert np.allclose(eye.project(target), (LENS.cx, LENS.cy), atol=0.05)


def test_positive_pan_looks_left_and_positive_tilt_up():
    _, left, up = Gaze(0.3, 0.2).base_from_head()[:, 0]
    assert left > 0
    assert up > 0


@given(gazes, gazes, st.floats(0.6, 1.5))
def test_the_scan_shows_every_bearing_in_range(start, bearing, across):
    lens = Lens.from_field_of_view(640, 480, across)
    point = HEAD_CENTRE + 1.5 * bearing.base_from_head()[:, 0]
    path = scan_path(D46_LIMITS, lens.field, start)
    assert all(D46_LIMITS.clip(gaze) == gaze for gaze in path)
    assert any(lens.inside(Eye(lens, gaze).project(point)) for gaze in path)


def test_a_fixed_camera_scans_one_view():
    assert scan_path(Limits(), LENS.field, Gaze()) == [Gaze()]


def test_the_head_finds_its_skew_and_an_unknown_focal_length():
    skew = tuple(np.radians([2.0, -3.0, 1.5]))
    with closing(World(builtin_scene(), skew)) as world:
        rig = DirectRig(world, metric=False)
        true_view = rig.peripheral

        def misjudged():
            return HeadModel(zoom=1 / 1.2).correct(true_view())

        rig.peripheral = misjudged
        model, _ = calibrate(rig, rig)
    assert np.allclose(model.skew, skew, atol=np.radians(0.5))
    assert model.zoom == pytest.approx(1.2, abs=0.01)


def test_a_blank_room_cannot_calibrate_the_head():
    blank = Scene("cell", {"cell": np.full((64, 128, 3), 128, np.uint8)}, [])
    with closing(World(blank)) as world, pytest.raises(EddieError, match="too little detail"):
        calibrate(DirectRig(world), DirectRig(world))
