"""The `stereo/` topics and the `stereo/capture` service, whatever the camera."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from eddie_msgs.srv import Capture
from rclpy.node import Node
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, CompressedImage, RegionOfInterest
from sensor_msgs.msg import Image as ImageMsg
from std_msgs.msg import Header

from eddie_vision.devices.calibration import Calibration, CameraCalibration
from eddie_vision.devices.camera import SIDES, Exposure
from eddie_vision.devices.encodings import JPEG_QUALITY, image_size
from eddie_vision.devices.views import Frame
from eddie_vision.errors import EddieError
from eddie_vision.nodes.image_messages import to_compressed_msg, to_image_msg
from eddie_vision.nodes.node_options import declare_frame_prefix
from eddie_vision.nodes.parameters import declare
from eddie_vision.nodes.runtime import serve
from eddie_vision.nodes.stereo_messages import to_camera_info

CAPTURE_PATIENCE = 5.0  # seconds that `stereo/capture` waits for an exposure
_FRESH = 2.0  # seconds for which the last exposure counts as the present view
_KEPT = 6  # exposures
_KINDS = {
    "camera_info": CameraInfo,
    "image_raw": ImageMsg,
    "peripheral/camera_info": CameraInfo,
    "peripheral/image_raw": ImageMsg,
    "image_raw/compressed": CompressedImage,
}


class _Kept(NamedTuple):
    stamp: int
    frames: list[Frame]
    arrival: float  # by the monotonic clock


class StereoPublisher:
    """Does the work for a topic only while someone subscribes to it."""

    def __init__(self, node: Node, calibration: Calibration | None = None) -> None:
        self.calibration = calibration or Calibration()  # of exposures that bring none
        self.trouble = ""  # why no exposures come, if the owner knows
        prefix = declare_frame_prefix(node)
        quality = declare(
            node, "jpeg_quality", JPEG_QUALITY, "Of the compressed topics", between=(1, 100)
        )
        self._topics = [_Topics(node, side, prefix, quality) for side in SIDES]
        self._recent: deque[_Kept] = deque(maxlen=_KEPT)
        self._served: deque[tuple[int, _Kept]] = deque(maxlen=3)  # for a second look at each
        self._jumps = 0  # of the stamps, backwards
        self._arrived = threading.Condition()
        serve(node, Capture, "stereo/capture", self._capture)

    def publish(self, exposure: Exposure) -> None:
        """For any one thread. The exposure's arrays are kept, and must not change afterwards."""
        calibrations = [
            c if c and (c.width, c.height) == image_size(pixels, exposure.encoding) else None
            for pixels, c in zip(
                exposure.images, exposure.calibration or self.calibration, strict=False
            )
        ]
        frames = [
            Frame(pixels, exposure.encoding, calibration if all(calibrations) else None)
            for pixels, calibration in zip(exposure.images, calibrations, strict=True)
        ]
        with self._arrived:
            if self._recent and exposure.stamp < self._recent[-1].stamp:
                self._recent.clear()
                self._served.clear()
                self._jumps += 1
            self._recent.append(_Kept(exposure.stamp, frames, time.monotonic()))
            self._arrived.notify_all()
        for topics, frame, calibration in zip(self._topics, frames, calibrations, strict=False):
            topics.publish(frame, calibration, exposure.stamp)

    def leave_originals_to_others(self) -> None:
        """For when another node publishes `image_raw` and `camera_info` under the same names."""
        for topics in self._topics:
            topics.drop_originals()

    def _capture(self, request: Any, response: Any) -> None:
        stamp, frames, _ = self._wait_for(Time.from_msg(request.after).nanoseconds)
        left = request.left_roi
        right = request.right_roi if left.width and request.right_roi.width else left
        view = response.view
        view.header = self._topics[0].header(stamp)
        view.left, view.left_info = _view(frames[0], left, view.header)
        if len(frames) > 1:
            view.right, view.right_info = _view(frames[1], right, self._topics[1].header(stamp))

    def _wait_for(self, after: int) -> _Kept:
        oldest, jumps = time.monotonic() - _FRESH, self._jumps

        def found() -> _Kept | None:
            fresh = [kept for kept in self._recent if kept.arrival >= oldest]
            if not after or jumps != self._jumps:  # `after` was read before the clock jumped
                return fresh[-1] if fresh else None
            served = [kept for asked, kept in self._served if asked == after]
            return next((kept for kept in served + fresh if kept.stamp >= after), None)

        with self._arrived:
            if kept := self._arrived.wait_for(found, CAPTURE_PATIENCE):
                if after and all(asked != after for asked, _ in self._served):
                    self._served.append((after, kept))
                return kept
            raise EddieError(f"no picture from the camera: {self.trouble or self._cause(after)}")

    def _cause(self, after: int) -> str:
        if not self._recent:
            return "it has delivered none since it started"
        last = self._recent[-1]
        silence = time.monotonic() - last.arrival
        if silence > _FRESH:
            return f"it stopped {silence:.0f} s ago"
        return f"its stamps are {(after - last.stamp) / 1e9:.1f} s behind the time asked for"


class _Topics:
    """Of one camera. They are reliable, which suits subscribers of either kind."""

    def __init__(self, node: Node, side: str, frame_prefix: str, quality: int) -> None:
        self._node, self._quality = node, quality
        self._frame = f"{frame_prefix}stereo_{side}_optical_frame"
        self._publishers = {
            name: node.create_publisher(kind, f"stereo/{side}/{name}", 5)
            for name, kind in _KINDS.items()
        }

    def header(self, stamp: int) -> Header:
        return Header(stamp=Time(nanoseconds=stamp).to_msg(), frame_id=self._frame)

    def drop_originals(self) -> None:
        for name in [name for name in self._publishers if not name.startswith("peripheral/")]:
            self._node.destroy_publisher(self._publishers.pop(name))

    def publish(self, frame: Frame, calibration: CameraCalibration | None, stamp: int) -> None:
        header = self.header(stamp)
        makers: dict[str, Callable[[], Any]] = {
            "camera_info": lambda: to_camera_info(calibration, frame.size, header),
            "image_raw": lambda: to_image_msg(frame.pixels, header, frame.encoding),
            "peripheral/camera_info": lambda: _rectified_info(frame, header, frame.binning),
            "peripheral/image_raw": lambda: to_image_msg(frame.peripheral, header),
            "image_raw/compressed": lambda: to_compressed_msg(
                frame.pixels if frame.encoding == "mono8" else frame.colour,
                header,
                quality=self._quality,
            ),
        }
        for name, publisher in self._publishers.items():
            if publisher.get_subscription_count():
                publisher.publish(makers[name]())


def _rectified_info(frame: Frame, header: Header, binning: int) -> CameraInfo:
    info = to_camera_info(frame.calibration and frame.calibration.rectified, frame.size, header)
    info.binning_x = info.binning_y = binning
    return info


def _view(frame: Frame, roi: RegionOfInterest, header: Header) -> tuple[ImageMsg, CameraInfo]:
    if not roi.width:
        return to_image_msg(frame.peripheral, header), _rectified_info(frame, header, frame.binning)
    image, (x, y, width, height) = frame.foveal((roi.x_offset, roi.y_offset, roi.width, roi.height))
    info = _rectified_info(frame, header, 1)
    info.roi = RegionOfInterest(x_offset=x, y_offset=y, width=width, height=height)
    return to_image_msg(image, header), info
