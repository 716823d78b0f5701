"""The camera node's calibration files, and the services that replace them."""

import shutil
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from rclpy.node import Node
from sensor_msgs.srv import SetCameraInfo

from eddie_vision.devices.calibration import Calibration, CameraCalibration
from eddie_vision.devices.calibration_files import (
    DEFAULT_URL,
    calibration_path,
    read_calibration,
    write_calibration,
)
from eddie_vision.devices.camera import SIDES
from eddie_vision.devices.camera_info import from_camera_info
from eddie_vision.errors import EddieError
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.parameters import declare


class StoredCalibrations:
    def __init__(self, node: Node, health: Health) -> None:
        self.calibration = Calibration()
        self._health = health
        self._names: Sequence[str] = ()
        self._urls = [
            declare(node, f"camera_info_url_{side}", "", f"The calibration; empty is {DEFAULT_URL}")
            for side in SIDES
        ]
        for index, side in enumerate(SIDES):
            store = partial(self._store, index)
            node.create_service(SetCameraInfo, f"stereo/{side}/set_camera_info", store)

    def load(self, names: Sequence[str]) -> None:
        self._names = names
        self.calibration = Calibration(*map(self._read, range(len(names))))

    def _read(self, index: int) -> CameraCalibration | None:
        url, key = self._urls[index], f"{SIDES[index]} calibration"
        try:
            path = calibration_path(url, self._names[index])
            calibration = read_calibration(path) if url or path.exists() else None
        except EddieError as error:
            self._health.warn(key, f"{error}; the camera runs uncalibrated")
            return None
        self._health.clear(key)
        self._health.values[key] = path if calibration else "none"
        return calibration

    def _store(self, index: int, request: Any, response: Any) -> Any:
        try:
            if index >= len(self._names):
                raise EddieError(f"no {SIDES[index]} camera is open")
            calibration = from_camera_info(request.camera_info)
            if calibration is None:
                raise EddieError("the calibration is empty")
            path = calibration_path(self._urls[index], self._names[index])
            response.status_message = f"stored in {path}"
            if path.exists():
                kept = shutil.copy(path, f"{path}.{time.strftime('%Y%m%d-%H%M%S')}")
                response.status_message += f"; the one before is {kept}"
            write_calibration(path, calibration, self._names[index])
            self.load(self._names)
            response.success = True
        except (EddieError, OSError) as error:
            response.status_message = str(error)
        return response
