"""One or two webcams, or video files, through OpenCV."""

import os
import re
import time
from collections.abc import Sequence
from pathlib import Path

import cv2

from eddie_vision.arrays import Image
from eddie_vision.devices.camera import SIDES, CameraSource, Exposure
from eddie_vision.errors import EddieError

_FALLBACK_RATE = 30.0  # for a video that states none


def device_path(device: str) -> Path:
    """`0` is short for `/dev/video0`."""
    return Path(f"/dev/video{device}" if device.isdecimal() else device).expanduser()


def check_device(path: Path) -> None:
    if not path.exists():
        found = ", ".join(sorted(map(str, Path("/dev").glob("video*")))) or "none"
        raise EddieError(
            f"{path} does not exist; plug in the camera, or name another or a video file "
            f"(cameras here: {found})"
        )
    if path.is_char_device() and not os.access(path, os.R_OK | os.W_OK):
        raise EddieError(
            f"no permission for {path}; run `sudo adduser $USER video` and log in again"
        )


class Webcams(CameraSource):
    """A video file plays at its own rate, over and over."""

    def __init__(self, devices: Sequence[str], size: tuple[int, int], rate: float) -> None:
        """`size` and `rate` are requests, which a camera meets as nearly as it can."""
        self._paths = [device_path(device) for device in devices]
        self._size, self._rate = size, rate
        self._captures: list[cv2.VideoCapture] = []
        self._period = self._due = 0.0  # of the next frame of a file

    def open(self) -> None:
        for path in self._paths:
            self._captures.append(self._open(path))
        self.names = [f"{_model(p)}_{side}" for p, side in zip(self._paths, SIDES, strict=False)]
        if all(path.is_file() for path in self._paths):
            rate = self._captures[0].get(cv2.CAP_PROP_FPS)
            self._period = 1 / (rate if 0 < rate <= 240 else _FALLBACK_RATE)

    def read(self, timeout: float) -> Exposure | None:
        wait = self._due - time.monotonic()
        time.sleep(min(max(wait, 0), timeout))
        if wait > timeout:
            return None
        self._due = max(self._due + self._period, time.monotonic())
        if not self._period:
            return self._live()
        if not all(capture.grab() for capture in self._captures):  # the end of a file
            self.close()
            self.open()
            self._grab(*range(len(self._captures)))
        return self._exposure(time.time_ns())

    def close(self) -> None:
        while self._captures:
            self._captures.pop().release()

    def _open(self, path: Path) -> cv2.VideoCapture:
        check_device(path)
        live = path.is_char_device()
        capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_V4L2 if live else cv2.CAP_FFMPEG)
        if not capture.isOpened():
            cause = "is in use by another program, or is not a camera" if live else "is not a video"
            raise EddieError(f"{path} {cause}")
        if live:  # uncompressed, two cameras do not fit on one USB bus
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter_fourcc(*"MJPG"))
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
            capture.set(cv2.CAP_PROP_FPS, self._rate)
        return capture

    def _live(self) -> Exposure:
        self._grab(*range(len(self._captures)))
        ages = [_age(capture) for capture in self._captures]
        if max(ages) - min(ages) > 0.6 / self._rate:  # one camera has a nearer frame waiting
            self._grab(ages.index(max(ages)))
        age = max(map(_age, self._captures)) + 1 / self._rate  # an exposure lasts a frame at most
        return self._exposure(time.time_ns() - round(age * 1e9))

    def _grab(self, *indices: int) -> None:
        for index in indices:
            if not self._captures[index].grab():
                raise self._no_picture(index)

    def _exposure(self, stamp: int) -> Exposure:
        images: list[Image] = []
        for index, capture in enumerate(self._captures):
            images.append(capture.retrieve()[1])
            if images[-1] is None:
                raise self._no_picture(index)
        return Exposure.of(stamp, [(image, "bgr8") for image in images])

    def _no_picture(self, index: int) -> EddieError:
        path = self._paths[index]
        if path.is_file():
            return EddieError(f"{path} is damaged, or holds no pictures")
        return EddieError(
            f"{path} gives no pictures; plug it in again, close any program that uses it, "
            "and give each of two cameras a USB bus of its own"
        )


def _model(path: Path) -> str:
    """So that one kind of camera is never given the calibration of another."""
    described = Path("/sys/class/video4linux", path.resolve().name, "name")
    name = described.read_text(errors="replace") if described.exists() else path.stem
    return "_".join(re.findall(r"\w+", name.lower()))


def _age(capture: cv2.VideoCapture) -> float:
    """Seconds since the frame just grabbed was taken. Video4Linux uses the monotonic clock."""
    age = time.monotonic() - capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
    return age if 0 <= age < 10 else 0.0
