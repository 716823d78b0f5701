"""The cameras of `gaze.ports`, through the camera node's capture service."""

from eddie_msgs.srv import Capture
from rclpy.node import Node
from rclpy.time import Time
from sensor_msgs.msg import RegionOfInterest

from eddie_vision.gaze.rig import Box, StereoView
from eddie_vision.nodes.calls import Service
from eddie_vision.nodes.joint_history import JointHistory
from eddie_vision.nodes.stereo_messages import stereo_view


class CameraClient:
    def __init__(self, node: Node, history: JointHistory) -> None:
        self.capture = Service(node, Capture, "stereo/capture", timeout=10)
        self._clock, self._history = node.get_clock(), history
        self._binning = 1
        self._after = Time().to_msg()

    def peripheral(self) -> StereoView:
        self._after = self._clock.now().to_msg()
        message = self.capture(after=self._after).view
        self._binning = max(1, message.left_info.binning_x)
        return self._view(message)

    def foveal(self, left: Box, right: Box) -> StereoView:
        """From the last peripheral view's own exposure, while the camera node still has that."""
        rois = {"left_roi": self._roi(left), "right_roi": self._roi(right)}
        return self._view(self.capture(after=self._after, **rois).view)

    def _view(self, message: Capture.Response) -> StereoView:
        stamp = Time.from_msg(message.header.stamp).nanoseconds
        return stereo_view(message, self._history.measured_at(stamp))

    def _roi(self, box: Box) -> RegionOfInterest:
        x, y, width, height = (self._binning * value for value in box)
        return RegionOfInterest(x_offset=x, y_offset=y, width=width, height=height)
