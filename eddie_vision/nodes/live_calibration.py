"""The running camera node, as `eddie calibrate` sees it."""

import time
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

from eddie_msgs.srv import Capture
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.time import Time
from sensor_msgs.msg import Image as ImageMsg
from sensor_msgs.srv import SetCameraInfo
from std_msgs.msg import Header

from eddie_vision.arrays import Image
from eddie_vision.devices.calibration import Calibration
from eddie_vision.devices.camera import SIDES
from eddie_vision.devices.pairing import Pairing
from eddie_vision.errors import EddieError
from eddie_vision.nodes.calls import Service, wait_until
from eddie_vision.nodes.image_messages import from_image_msg
from eddie_vision.nodes.stereo_messages import to_camera_info


class LiveCameras:
    def __init__(self, node: Node) -> None:
        self._node = node
        capture = Service(node, Capture, "stereo/capture")
        wait_until(capture.ready, 15, "the camera node; start `eddie run` first")
        view = capture().view
        self.sides = SIDES if view.right.width else SIDES[:1]
        self.calibrated = bool(view.left_info.k[0])
        self._pairing: Pairing[ImageMsg] = Pairing()
        self._newest: deque[Any] = deque(maxlen=1)
        for index, side in enumerate(self.sides):
            receive = partial(self._receive, index)
            topic = f"stereo/{side}/image_raw"
            node.create_subscription(ImageMsg, topic, receive, qos_profile_sensor_data)

    def __iter__(self) -> Iterator[list[Image]]:
        """The newest unrectified images, a few times a second."""
        while True:
            wait_until(lambda: self._newest, 15, "images from the camera; see `eddie doctor`")
            yield [from_image_msg(message) for message in self._newest.pop()]
            time.sleep(0.1)

    def store(self, calibration: Calibration) -> Iterator[str]:
        """Gives each camera's report of where it is stored."""
        for side, camera in zip(self.sides, filter(None, calibration), strict=True):
            info = to_camera_info(camera, (camera.width, camera.height), Header())
            service = Service(self._node, SetCameraInfo, f"stereo/{side}/set_camera_info")
            reply = service(camera_info=info)
            if not reply.success:
                raise EddieError(f"the {side} calibration was not stored: {reply.status_message}")
            yield f"{side}: {reply.status_message}"

    def _receive(self, side: int, image: ImageMsg) -> None:
        if len(self.sides) == 1:
            self._newest.append([image])
        elif pair := self._pairing.add(side, Time.from_msg(image.header.stamp).nanoseconds, image):
            self._newest.append(pair[1:])
