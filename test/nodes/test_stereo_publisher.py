import threading
import time

import numpy as np
import pytest
from eddie_msgs.srv import Capture
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, RegionOfInterest
from skimage import data as photos

from eddie_vision.devices.calibration import Calibration
from eddie_vision.devices.camera import Exposure
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import ASSUMED_BASELINE, ASSUMED_FIELD_OF_VIEW, Gaze, Lens
from eddie_vision.nodes import stereo_publisher
from eddie_vision.nodes.calls import Service, wait_until
from eddie_vision.nodes.image_messages import from_image_msg
from eddie_vision.nodes.stereo_messages import stereo_view
from eddie_vision.nodes.stereo_publisher import StereoPublisher

LEFT = np.tile(photos.astronaut(), (2, 2, 1))[:768]
RIGHT = np.roll(LEFT, -20, axis=1)
LENS = Lens.from_field_of_view(1024, 768, 0.9)


@pytest.fixture
def publisher(ros):
    return StereoPublisher(ros.node, Calibration.from_lens(LENS, 0.1))


@pytest.fixture
def capture(ros, publisher):
    service = Service(ros.node, Capture, "stereo/capture")

    def call(after=0, **windows):
        return stereo_view(
            service(after=Time(nanoseconds=after).to_msg(), **windows).view, Gaze(0.1, 0.2)
        )

    return call


def window(x, y, width, height):
    return RegionOfInterest(x_offset=x, y_offset=y, width=width, height=height)


def test_every_topic_carries_the_exposure_under_one_stamp(ros, publisher):
    kinds = {
        "image_raw": Image,
        "image_raw/compressed": CompressedImage,
        "camera_info": CameraInfo,
        "peripheral/image_raw": Image,
        "peripheral/camera_info": CameraInfo,
    }
    got = {name: ros.collect(kind, f"stereo/right/{name}") for name, kind in kinds.items()}
    wait_until(lambda: publisher.publish(Exposure(7, LEFT, RIGHT)) or all(got.values()), 30, "all")
    raw, compressed, info, small, small_info = (messages[0] for messages in got.values())
    assert {(m[0].header.stamp.nanosec, m[0].header.frame_id) for m in got.values()} == {
        (7, "stereo_right_optical_frame")
    }
    assert np.array_equal(from_image_msg(raw), RIGHT)
    assert np.abs(from_image_msg(compressed).astype(int) - RIGHT).mean() < 4
    assert info.p[3] == pytest.approx(-0.1 * LENS.focal)
    assert (small.width, small.height, small_info.binning_x) == (512, 384, 2)


def test_peripheral_and_foveal_views_agree_on_where_a_point_is(publisher, capture):
    publisher.publish(Exposure(5, LEFT, RIGHT))
    whole = capture()
    part = capture(left_roi=window(900, 100, 200, 50), right_roi=window(880, 100, 124, 50))
    assert np.array_equal(part.left, LEFT[100:150, 900:])
    assert np.array_equal(part.left, part.right)
    assert whole.metric and whole.left_eye.offset == pytest.approx(0.05)
    assert part.depth(0) == pytest.approx(whole.depth(10)) == pytest.approx(LENS.focal * 0.1 / 20)
    point = part.left_eye.unproject(np.array([0.5, 0.5]), 2.0)
    assert whole.left_eye.project(point) == pytest.approx([450, 50])


def test_capture_gives_the_first_exposure_at_or_after_the_time(publisher, capture):
    for stamp in (10, 20, 30):
        publisher.publish(Exposure(stamp, LEFT))
    assert [capture(after).stamp for after in (0, 11, 20)] == [30, 20, 20]
    threading.Timer(0.2, publisher.publish, [Exposure(50, LEFT)]).start()
    assert capture(40).stamp == 50
    for stamp in range(60, 90):
        publisher.publish(Exposure(stamp, LEFT))
    assert capture(40).stamp == 50  # a foveal look shares the peripheral one's exposure


def test_a_new_resolution_makes_the_views_uncalibrated_rather_than_wrong(publisher, capture):
    publisher.publish(Exposure(1, LEFT[:480, :640], RIGHT[:480, :640]))
    view = capture()
    assert not view.metric
    assert view.left_eye.lens.field[0] == pytest.approx(ASSUMED_FIELD_OF_VIEW)
    assert view.right_eye.offset == -ASSUMED_BASELINE / 2


def test_one_camera_gives_one_eye_on_the_axis(publisher, capture):
    publisher.publish(Exposure(1, LEFT))
    view = capture(left_roi=window(0, 0, 10, 10))
    assert view.right is None and view.left_eye.offset == 0


def test_a_capture_survives_time_jumping_backwards(publisher, capture):
    done = threading.Event()

    def jump_again_and_again():
        while not done.wait(0.05):
            publisher.publish(Exposure(1000, LEFT))
            publisher.publish(Exposure(5, LEFT))

    threading.Thread(target=jump_again_and_again).start()
    try:
        assert capture(2000).stamp in (5, 1000)
    finally:
        done.set()
        time.sleep(0.1)


def test_a_failed_capture_names_the_cause(publisher, capture, monkeypatch):
    monkeypatch.setattr(stereo_publisher, "CAPTURE_PATIENCE", 0.1)
    with pytest.raises(EddieError, match="none since it started"):
        capture()
    publisher.publish(Exposure(10**9, LEFT))
    with pytest.raises(EddieError, match="holds none of the 1024 x 768 image"):
        capture(left_roi=window(1024, 0, 5, 5))
    with pytest.raises(EddieError, match=r"3\.0 s behind"):
        capture(4 * 10**9)
    monkeypatch.setattr(stereo_publisher, "_FRESH", 0)
    with pytest.raises(EddieError, match="it stopped"):
        capture()
