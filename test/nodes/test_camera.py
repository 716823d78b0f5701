"""The camera node's process, on each kind of source."""

import time

import cv2
import numpy as np
import pytest
from eddie_msgs.srv import Capture
from rclpy.qos import qos_profile_sensor_data
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from sensor_msgs.srv import SetCameraInfo
from skimage import data as photos
from std_msgs.msg import Header

from eddie_vision.devices.calibration import Calibration
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import Gaze, Lens
from eddie_vision.nodes.calls import Service, wait_until
from eddie_vision.nodes.graph import NodeSpec
from eddie_vision.nodes.image_messages import to_compressed_msg, to_image_msg
from eddie_vision.nodes.stereo_messages import stereo_view, to_camera_info
from eddie_vision.sim.flea2_emulator import GUIDS, SENSOR_SIZE, Flea2Emulator

PHOTO = cv2.resize(photos.astronaut(), (320, 240))


@pytest.fixture
def view_when(ros):
    """Captures until a view meets the condition."""
    capture = Service(ros.node, Capture, "stereo/capture")

    def wait(condition=lambda view: True):
        views = []

        def met():
            try:
                views.append(stereo_view(capture(after=Time().to_msg()).view, Gaze()))
            except EddieError:
                return False
            return condition(views[-1])

        wait_until(met, 60, "such a view")
        return views[-1]

    return wait


@pytest.fixture
def start(ros, tmp_path):
    def start_camera(environment=None, **parameters):
        variables = {"ROS_HOME": str(tmp_path), **(environment or {})}
        return ros.start(NodeSpec("camera", parameters), environment=variables)

    return start_camera


def difference(image, truth):
    return np.abs(image.astype(int) - truth).mean()


def test_the_flea2_pair_recovers_from_each_fault(tmp_path, start, view_when, reported):
    rig = Flea2Emulator(tmp_path)
    rig.left.plugged = rig.right.plugged = 0
    rig.bus.units_taken_by_others = 3000
    start(rig.environment, source="flea2")
    reported("no FireWire camera was found")
    rig.left.plugged = rig.right.plugged = 1
    reported("too little FireWire bandwidth")
    rig.bus.units_taken_by_others, rig.left.silent = 0, 1
    reported("opens but sends nothing")
    rig.left.silent = 0
    view_when(lambda view: view.right is not None)
    rig.right.unplug()
    reported(f"using one camera, so without distances; plug in the right camera {GUIDS[1]}")
    view_when(lambda view: view.right is None)
    rig.right.plugged = 1
    view_when(lambda view: view.right is not None)
    rig.left.unplug()
    reported(f"the left camera {GUIDS[0]} is missing")
    rig.left.plugged = 1
    assert reported("not calibrated").hardware_id == " ".join(GUIDS)


def test_set_camera_info_is_stored_by_guid_and_used_after_a_restart(
    ros, tmp_path, start, view_when, reported
):
    rig = Flea2Emulator(tmp_path)
    camera = start(rig.environment, source="flea2", frame_rate=10)
    assert not view_when().metric
    lens = Lens.from_field_of_view(*SENSOR_SIZE, 0.8)
    for baseline in (0.3, 0.2):
        for side, one in zip(("left", "right"), Calibration.from_lens(lens, baseline), strict=True):
            store = Service(ros.node, SetCameraInfo, f"stereo/{side}/set_camera_info")
            assert store(camera_info=to_camera_info(one, SENSOR_SIZE, Header())).success
    assert not store(camera_info=CameraInfo()).success
    assert len(list((tmp_path / "camera_info").glob(f"{GUIDS[1]}.yaml*"))) == 2  # and the old one
    camera.__exit__()

    start(
        rig.environment,
        source="flea2",
        guid_left=GUIDS[0].upper(),
        guid_right=GUIDS[1],
        frame_prefix="a/",
    )
    infos = ros.collect(CameraInfo, "stereo/right/camera_info")
    view = view_when()
    assert view.metric and view.left_eye.offset == pytest.approx(0.1)
    assert view.left_eye.lens == lens.binned(2)
    wait_until(lambda: infos, 60, "camera_info")
    assert infos[-1].header.frame_id == "a/stereo_right_optical_frame"


def test_a_video_file_that_appears_late_plays_over_and_over(tmp_path, start, view_when, reported):
    film = tmp_path / "my film é.avi"
    start(source="webcam", device_left=str(film))
    reported("does not exist")
    writer = cv2.VideoWriter(
        str(tmp_path / "draft.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 20, (320, 240)
    )
    for image in [PHOTO] * 3 + [255 - PHOTO] * 3:
        writer.write(image)
    writer.release()
    (tmp_path / "draft.avi").rename(film)
    for truth in (PHOTO, 255 - PHOTO, PHOTO):
        view = view_when(lambda view, truth=truth: difference(view.left, truth) < 8)
    assert view.right is None
    reported("OK")


class OtherDriver:
    """Publishes a raw, best-effort left image, and a compressed, reliable right one."""

    def __init__(self, node, prefix):
        self.image, self.sides, self.clock_error = PHOTO, 2, 0
        self._left = node.create_publisher(
            Image, f"{prefix}/left/image_raw", qos_profile_sensor_data
        )
        self._right = node.create_publisher(
            CompressedImage, f"{prefix}/right/image_raw/compressed", 5
        )
        self._infos = [
            node.create_publisher(CameraInfo, f"{prefix}/{side}/camera_info", 5)
            for side in ("left", "right")
        ]
        self._calibration = Calibration.from_lens(Lens.from_field_of_view(320, 240, 1.0), 0.08)
        self.sent = 0
        node.create_timer(0.1, self._publish)

    def _publish(self):
        header = Header(stamp=Time(nanoseconds=time.time_ns() + self.clock_error).to_msg())
        for publisher, calibration in zip(self._infos, self._calibration, strict=True):
            publisher.publish(to_camera_info(calibration, (320, 240), header))
        if self.sides > 0:
            self._left.publish(to_image_msg(self.image[..., ::-1], header, "rgb8"))
            self.sent += 1
        if self.sides > 1:
            self._right.publish(to_compressed_msg(self.image, header, "png"))


def test_any_topics_through_every_change(ros, start, view_when, reported):
    start(source="topics", topic_left="other/left/image_raw", topic_right="other/right/image_raw")
    reported(f"waiting for /{ros.namespace}/other/left/image_raw: nothing publishes it")
    driver = OtherDriver(ros.node, "other")
    view = view_when(lambda view: view.metric and view.right is not None)
    assert np.array_equal(view.left, PHOTO) and np.array_equal(view.right, PHOTO)
    assert view.left_eye.offset == pytest.approx(0.04)

    driver.image = PHOTO[:120, :160]
    assert not view_when(lambda view: view.left.shape == (120, 160, 3)).metric
    reported("the calibration is for 320 x 240, not 160 x 120")
    driver.image, driver.clock_error = PHOTO, -3600 * 10**9
    reported("stamped by another clock")
    view = view_when(lambda view: view.metric)
    assert view.right is not None and view.stamp > time.time_ns() - 600 * 10**9

    driver.sides = 1
    reported("using the left camera alone")
    view_when(lambda view: view.right is None)
    driver.sides = 0
    reported("offers it but sends nothing")
    driver.sides, driver.clock_error = 2, 0
    reported("OK")


def test_topics_under_eddies_own_names_are_not_fed_back(ros, start, view_when):
    driver = OtherDriver(ros.node, "stereo")
    images = ros.collect(Image, "stereo/left/image_raw", qos_profile_sensor_data)
    small = ros.collect(Image, "stereo/left/peripheral/image_raw")
    start(source="topics", topic_left="stereo/left/image_raw")
    view_when()
    wait_until(lambda: len(small) >= 3, 60, "peripheral images")
    assert len(images) <= driver.sent + 1
    assert ros.node.count_publishers(f"/{ros.namespace}/stereo/left/image_raw") == 1


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"source": "kinect"}, "source must be one of 'flea2', 'topics', 'webcam'"),
        ({"guid_left": "left"}, "guid_left is 16 hex digits"),
    ],
)
def test_a_wrong_parameter_ends_the_node_with_one_line(start, capfd, parameters, message):
    assert start(**parameters).running["camera"].wait(60) != 0
    error = capfd.readouterr().err
    assert message in error and "Traceback" not in error
