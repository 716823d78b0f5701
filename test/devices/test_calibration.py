from dataclasses import replace

import cv2
import numpy as np
import pytest

from eddie_vision.devices.calibration import CameraCalibration
from eddie_vision.devices.calibration_files import (
    calibration_path,
    read_calibration,
    write_calibration,
)
from eddie_vision.devices.views import Frame
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import Lens

ROS_FILE = """\
image_width: 1032
image_height: 776
camera_name: narrow_stereo/right
camera_matrix:
  rows: 3
  cols: 3
  data: [ 900.5,    0.     ,  520.,
            0.     ,  905.,  380.25,
            0.     ,    0.     ,    1.     ]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.25, 0.08, 1e-04, -2.5e-04, 0.000000]
rectification_matrix:
  rows: 3
  cols: 3
  data: [0.9998, 0, 0.0200, 0, 1, 0, -0.0200, 0, 0.9998]
projection_matrix:
  rows: 3
  cols: 4
  data: [880, 0, 510, -105.6, 0, 880, 385, 0, 0, 0, 1, 0]
"""


@pytest.fixture
def camera(tmp_path):
    (tmp_path / "right.yaml").write_text(ROS_FILE)
    return read_calibration(tmp_path / "right.yaml")


def centroid(image):
    moments = cv2.moments(image[..., 0])
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]


@pytest.mark.parametrize("model", ["plumb_bob", "equidistant"])
def test_a_point_appears_where_the_rectified_lens_says_in_both_views(camera, model):
    fisheye = model == "equidistant"
    camera = replace(camera, model=model, d=camera.d[:4] if fisheye else camera.d)
    point = np.array([0.4, -0.3, 1.0])
    project = (cv2.fisheye if fisheye else cv2).projectPoints
    raw = project((point @ camera.r)[None, None], np.zeros(3), np.zeros(3), camera.k, camera.d)[0]
    y, x = np.mgrid[:776, :1032]
    spot = np.uint8(255 * np.exp(-((x - raw.flat[0]) ** 2 + (y - raw.flat[1]) ** 2) / 50))
    frame = Frame(spot, "mono8", camera)
    assert centroid(frame.peripheral) == pytest.approx(camera.lens.binned(2).pixels(point), abs=0.2)
    image, window = frame.foveal((800, 60, 500, 120))
    assert centroid(image) == pytest.approx(camera.lens.window(*window).pixels(point), abs=0.2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ros_files_read_however_saved_and_survive_writing(tmp_path, encoding):
    (tmp_path / "a.yaml").write_text(ROS_FILE, encoding, newline="\r\n")
    write_calibration(tmp_path / "b.yaml", read_calibration(tmp_path / "a.yaml"), "00b09d01")
    camera = read_calibration(tmp_path / "b.yaml")
    assert camera.baseline == pytest.approx(0.12)
    assert camera.lens == Lens(880, 510, 385, 1032, 776)
    assert camera.d.tolist() == [-0.25, 0.08, 1e-4, -2.5e-4, 0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("projection_matrix", "projection", "it has no 'projection_matrix'"),
        ("900.5", ".nan", "finite numbers"),
        ("plumb_bob", "wide", "'wide' is not one of"),
        ("rows: 1", "rows: [1", "line 13"),
        (ROS_FILE, "", "not a camera calibration"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, old, new, message):
    (tmp_path / "bad.yaml").write_text(ROS_FILE.replace(old, new))
    with pytest.raises(EddieError, match=r"bad\.yaml") as raised:
        read_calibration(tmp_path / "bad.yaml")
    assert message in str(raised.value) and "\n" not in str(raised.value)


def test_addresses_are_camera_info_managers(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_HOME", str(tmp_path))
    monkeypatch.setenv("AMENT_PREFIX_PATH", f"/nowhere:{tmp_path}")
    (tmp_path / "share/robot").mkdir(parents=True)
    assert calibration_path("", "abc") == tmp_path / "camera_info/abc.yaml"
    assert calibration_path("package://robot/${NAME}.yaml", "a") == tmp_path / "share/robot/a.yaml"
    assert str(calibration_path("file:///my%20files/a.yaml", "")) == "/my files/a.yaml"
    with pytest.raises(EddieError, match="no package other"):
        calibration_path("package://other/a.yaml", "")


def test_a_perfect_camera_is_not_resampled():
    image = np.zeros((48, 64, 3), np.uint8)
    camera = CameraCalibration.from_lens(Lens.from_field_of_view(64, 48, 1.0), 0.1)
    assert np.shares_memory(camera.rectify(image), image)
