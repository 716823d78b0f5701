import time
from contextlib import closing

import cv2
import numpy as np
import pytest
from skimage import data as photos

from eddie_vision.devices import flea2
from eddie_vision.devices.dc1394 import SPEEDS
from eddie_vision.devices.encodings import to_bgr
from eddie_vision.devices.flea2 import Flea2
from eddie_vision.devices.flea2_settings import DEFAULT_FEATURES, Control, Feature, Flea2Settings
from eddie_vision.errors import EddieError
from eddie_vision.sim.flea2_emulator import GUIDS, SENSOR_SIZE, Flea2Emulator

LEFT = cv2.resize(photos.astronaut(), SENSOR_SIZE)
RIGHT = cv2.resize(photos.coffee(), SENSOR_SIZE)


@pytest.fixture
def rig(tmp_path, monkeypatch):
    emulator = Flea2Emulator(tmp_path)
    for name, value in emulator.environment.items():
        monkeypatch.setenv(name, value)
    emulator.left.show(LEFT)
    emulator.right.show(RIGHT)
    return emulator


def cameras(**settings):
    return closing(Flea2(Flea2Settings(**{"num_dma_buffers": 32, **settings})))


def read_until(source, condition=lambda exposure: True):
    deadline = time.monotonic() + 30
    while not ((exposure := source.read(0.05)) and condition(exposure)):
        assert time.monotonic() < deadline
    return exposure


def first_exposure(**settings):
    with cameras(**settings) as source:
        source.open()
        return read_until(source)


def error_of(image, encoding, truth):
    return np.abs(to_bgr(image, encoding).astype(int) - truth).mean()


@pytest.mark.parametrize("order", ["RGGB", "GBRG", "GRBG", "BGGR"])
def test_by_default_both_give_full_size_colour_in_the_cameras_own_bayer_order(rig, order):
    rig.left.bayer = rig.right.bayer = int.from_bytes(order.encode(), "big")
    exposure = first_exposure()
    assert exposure.encoding == f"bayer_{order.lower()}8"
    assert error_of(exposure.left, exposure.encoding, LEFT) < 2
    assert error_of(exposure.right, exposure.encoding, RIGHT) < 2
    assert (rig.left.rate, rig.left.transmitting) == (15, 0)


def test_cameras_of_different_bayer_orders_both_come_out_right(rig):
    rig.right.bayer = int.from_bytes(b"GBRG", "big")
    exposure = first_exposure()
    assert error_of(exposure.right, exposure.encoding, RIGHT) < 2


def test_a_camera_that_names_no_order_needs_the_parameter(rig):
    rig.left.bayer = rig.right.bayer = 0
    with pytest.raises(EddieError, match="set bayer_pattern"):
        first_exposure()
    assert first_exposure(bayer_pattern="grbg").encoding == "bayer_grbg8"


def test_fixed_modes_and_format7_windows_give_the_exact_pixels(rig):
    window = LEFT[:480, :640]
    assert np.array_equal(first_exposure(video_mode="640x480_mono8").left, window[..., 1])
    assert np.array_equal(first_exposure(video_mode="640x480_rgb8").left, window[..., ::-1])
    assert np.array_equal(first_exposure(video_mode="640x480_yuv422").left[..., 1], window[..., 1])
    assert np.array_equal(first_exposure(video_mode="640x480_mono16").left >> 8, window[..., 1])
    roi = {"x_offset": 16, "y_offset": 10, "roi_width": 320, "roi_height": 200}
    exposure = first_exposure(format7_color_coding="raw16", reset_on_open=True, **roi)
    assert exposure.encoding == "bayer_rggb16"
    assert error_of(exposure.left, exposure.encoding, LEFT[10:210, 16:336]) < 3


def test_guids_choose_the_sides(rig):
    swapped = first_exposure(guid_left=GUIDS[1], guid_right=GUIDS[0])
    assert error_of(swapped.left, swapped.encoding, RIGHT) < 2
    assert first_exposure(guid_left=GUIDS[1]).right is None


def test_the_right_camera_follows_the_lefts_shutter_gain_and_white_balance(rig):
    rig.right.feature("shutter").absolute = 1  # as another program may have left it
    rig.right.automatic_value = 900
    with cameras(features=DEFAULT_FEATURES | {"gain": Feature(Control.MANUAL, (77,))}) as source:
        source.open()
        rig.left.automatic_value = 500
        exposure = read_until(source, lambda _: rig.right.feature("shutter").value == 500)
    shutter, gain, balance = map(rig.right.feature, ("shutter", "gain", "white_balance"))
    assert not (shutter.automatic or gain.automatic or balance.automatic)
    assert gain.value == rig.left.feature("gain").value == 77
    assert (balance.value, balance.second_value) == (500, 501)
    assert exposure.stamp < time.time_ns()


def test_a_pair_is_stamped_at_the_start_of_its_exposure(rig):
    rig.left.shown_at = rig.right.shown_at = 10**15
    assert first_exposure().stamp == pytest.approx(10**18, abs=2000)


def test_lost_frames_are_counted_and_shift_no_pair(rig):
    rig.right.lag = 100
    with cameras(video_mode="640x480_mono8", frame_rate=30.0) as source:
        source.open()
        for _ in range(4):
            read_until(source)
        rig.right.frames_to_lose = 3
        read_until(source, lambda _: source.counts()["dropped"])
        assert source.counts()["dropped"] == 3
        assert source.counts()["skew (us)"] == 100
        assert source.counts()["frame rate"] == "30.0"


def test_cameras_on_separate_buses_are_paired_with_a_warning(rig):
    rig.right.lag = 20_000
    with cameras() as source:
        source.open()
        read_until(source, lambda _: "do not expose together" in source.warning)
        assert source.counts()["skew (us)"] == 20_000


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"frame_rate": 30.0}, "bandwidth: the camera .* needs 64% .* set iso_speed to 800"),
        ({"video_mode": "1024x768_yuv422", "frame_rate": 30.0, "iso_speed": 800}, "bus; lower"),
        ({"video_mode": "1600x1200_mono8"}, "Flea2 FL2-08S2C has no video_mode .* 640x480_mono8"),
        ({"video_mode": "640x480_mono8", "frame_rate": 20.0}, "choose from 1.875, .* 30.0$"),
        ({"format7_color_coding": "rgb8"}, "choose from mono8, yuv422, raw8, raw16"),
        ({"roi_width": 2000}, "must fit the sensor"),
        ({"guid_left": "00b09d0100000bad"}, f"is missing; .* {GUIDS[0]}, {GUIDS[1]}"),
        ({"features": {"gain": Feature(Control.MANUAL, (4000,))}}, "gain goes from 0 to 1023"),
    ],
)
def test_a_setting_that_cannot_work_names_the_cure_and_frees_the_bus(rig, settings, message):
    with pytest.raises(EddieError, match=message):
        first_exposure(**settings)
    assert first_exposure(frame_rate=30.0, iso_speed=800).right is not None


def test_a_camera_that_opens_but_never_delivers_names_the_likely_cause(rig, monkeypatch):
    monkeypatch.setattr(flea2, "PATIENCE", 0.1)
    with pytest.raises(EddieError, match="sends nothing; check its trigger"):
        first_exposure(external_trigger=True)
    rig.bus.card_speed = SPEEDS[400]
    with pytest.raises(EddieError, match=r"sends nothing; .* set iso_speed to 400"):
        first_exposure(iso_speed=800)
    rig.left.silent = 1
    with pytest.raises(EddieError, match=f"{GUIDS[0]} opens but sends nothing; try another cable"):
        first_exposure()


def test_a_lone_right_camera_never_passes_for_the_left(rig):
    with cameras() as source:
        source.open()
        rig.left.unplug()
        with pytest.raises(EddieError, match=f"{GUIDS[0]} was unplugged"):
            read_until(source, lambda _: False)
        source.close()
        with pytest.raises(EddieError, match=f"the left camera {GUIDS[0]} is missing"):
            source.open()
