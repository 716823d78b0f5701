import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from eddie_vision.devices.webcam import Webcams
from eddie_vision.errors import EddieError


class Video4Linux:
    """Stands in for cv2.VideoCapture on a device: a queue of frames, each with its age."""

    def __init__(self, ages):
        self.ages, self.settings = ages, {}
        self.set = self.settings.__setitem__

    def isOpened(self):
        return True

    def grab(self):
        self.age = self.ages.pop(0) if self.ages else None
        self.taken = time.monotonic() - (self.age or 0)
        return self.age is not None

    def get(self, _):
        return self.taken * 1000

    def retrieve(self):
        return True, np.full((2, 2, 3), self.age, np.uint8)

    def release(self):
        pass


def test_live_cameras_are_stamped_when_taken_and_a_lagging_one_catches_up(monkeypatch):
    devices = {"/dev/null": Video4Linux([2]), "/dev/zero": Video4Linux([6, 2])}
    monkeypatch.setattr(cv2, "VideoCapture", lambda path, _: devices[path])
    with closing(Webcams(list(devices), (800, 600), 1)) as cameras:
        cameras.open()
        exposure = cameras.read(1)
        assert exposure.left[0, 0, 0] == exposure.right[0, 0, 0] == 2
        assert time.time_ns() - exposure.stamp >= 3e9
        assert devices["/dev/zero"].settings[cv2.CAP_PROP_FRAME_WIDTH] == 800
        with pytest.raises(EddieError, match="/dev/null gives no pictures; plug it in again"):
            cameras.read(1)


def test_what_is_not_a_camera_is_refused_by_name(tmp_path):
    (tmp_path / "notes.mp4").write_text("not a film")
    cases = {
        "977": "/dev/video977 does not exist",
        "/dev/null": "is not a camera",
        str(tmp_path / "notes.mp4"): "is not a video",
    }
    for device, message in cases.items():
        with pytest.raises(EddieError, match=message):
            Webcams([device], (640, 480), 15).open()
