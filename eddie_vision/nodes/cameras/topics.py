"""The image topics of any other driver: raw or compressed, reliable or best-effort."""

import threading
from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from rclpy.exceptions import InvalidTopicNameException
from rclpy.time import Time
from rclpy.validate_topic_name import validate_topic_name
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from eddie_vision.devices.calibration import Calibration, CameraCalibration
from eddie_vision.devices.camera import SIDES, CameraSource, Exposure
from eddie_vision.devices.camera_info import from_camera_info
from eddie_vision.devices.encodings import any_pixels
from eddie_vision.devices.pairing import Pairing
from eddie_vision.errors import EddieError
from eddie_vision.nodes.camera import Camera
from eddie_vision.nodes.camera_follower import Follower
from eddie_vision.nodes.health import SILENCE
from eddie_vision.nodes.parameters import declare

_FOREIGN_CLOCK = 2 * 10**9  # ns; stamps further than this from ours come from another clock
_UNPAIRED = 60  # left images without a right one, after which they are used alone


def create(node: Camera) -> "Topics":
    left = declare(node, "topic_left", "image_raw", "An image topic, raw or compressed")
    right = declare(node, "topic_right", "", "The same; empty with one camera")
    topics = [left, right] if right else [left]
    for topic in topics:
        try:
            validate_topic_name(topic)
        except InvalidTopicNameException:
            raise EddieError(f"{topic!r} is not a valid name for a topic") from None
    return Topics(node, [node.resolve_topic_name(topic) for topic in topics])


class Topics(CameraSource):
    def __init__(self, node: Camera, topics: Sequence[str]) -> None:
        self.names = [t.removesuffix("/compressed").strip("/").replace("/", "_") for t in topics]
        self._clock = node.get_clock()
        self._pairing: Pairing[Any] = Pairing()
        self._ready: deque[tuple[int, int, list[Any]]] = deque(maxlen=2)  # stamp, arrival, images
        self._arrived = threading.Condition()
        self._unpaired = self._dropped = 0
        self._calibrations: list[CameraCalibration | None] = [None, None]
        self._infos: list[object] = [None, None]
        self._bad_info = ""
        self._images: list[Follower] = []
        own = [node.resolve_topic_name(f"stereo/{side}/image_raw") for side in SIDES]
        if any(topic.removesuffix("/compressed") in own for topic in topics):
            node.publisher.leave_originals_to_others()
        for side, topic in enumerate(topics):
            base = topic.removesuffix("/compressed")
            kinds = {topic: [Image, CompressedImage], f"{base}/compressed": [CompressedImage]}
            self._images.append(Follower(node, kinds, partial(self._on_image, side)))
            info = f"{base.rpartition('/')[0]}/camera_info"
            Follower(node, {info: [CameraInfo]}, partial(self._on_info, side))

    def read(self, timeout: float) -> Exposure | None:
        with self._arrived:
            ready = self._arrived.wait_for(lambda: self._ready, timeout) and self._ready.popleft()
        if not ready:
            if self._images[0].silence > SILENCE:
                raise EddieError(self._images[0].why_silent())
            return None
        stamp, arrival, images = ready
        warnings = [self._bad_info]
        if abs(arrival - stamp) > _FOREIGN_CLOCK:
            stamp = arrival
            warnings.append(
                "the images are stamped by another clock, so their time of arrival is used; "
                "synchronize the machines, or set use_sim_time"
            )
        if len(images) < len(self._images):
            silent = self._images[1].silence > SILENCE
            cause = self._images[1].why_silent() if silent else "the two topics' stamps never match"
            warnings.append(f"using the left camera alone; {cause}")
        self.warning = "; ".join(filter(None, warnings))
        frames = [any_pixels(image) for image in images]
        return Exposure.of(min(stamp, arrival), frames, Calibration(*self._calibrations))

    def counts(self) -> Mapping[str, object]:
        return {"dropped": self._dropped}

    def _on_image(self, side: int, image: Any) -> None:
        arrival = self._clock.now().nanoseconds
        stamp = Time.from_msg(image.header.stamp).nanoseconds or arrival
        self._unpaired += side == 0
        if pair := self._pairing.add(side, stamp, image):
            self._unpaired = 0
            self._deliver(pair[0], arrival, list(pair[1:]))
        elif side == 0 and self._left_alone():
            self._deliver(stamp, arrival, [image])

    def _left_alone(self) -> bool:
        return (
            len(self._images) == 1
            or self._images[1].silence > SILENCE
            or self._unpaired > _UNPAIRED
        )

    def _deliver(self, stamp: int, arrival: int, images: list[Any]) -> None:
        with self._arrived:
            self._dropped += len(self._ready) == self._ready.maxlen
            self._ready.append((stamp, arrival, images))
            self._arrived.notify()

    def _on_info(self, side: int, info: CameraInfo) -> None:
        info.header.stamp = Time().to_msg()
        if repr(info) != self._infos[side]:  # a calibration keeps its rectification maps
            self._infos[side] = repr(info)
            try:
                self._calibrations[side], self._bad_info = from_camera_info(info), ""
            except EddieError as error:
                self._calibrations[side] = None
                self._bad_info = f"the {SIDES[side]} camera_info is not used: {error}"
