"""Shows the object map: markers, a tf frame for each object, and hulls on both views.

It does the work for a topic only while someone subscribes to it.
"""

import time
from typing import Any

from rclpy.node import Node
from rclpy.time import Time
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Image as ImageMsg
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from eddie_vision.devices.camera import SIDES
from eddie_vision.display.description import CAMERAS_FRAME, Pose
from eddie_vision.display.pictures import draw_objects
from eddie_vision.display.shown import Shown
from eddie_vision.gaze.rig import BASE_FRAME, Eye, StereoView
from eddie_vision.nodes import markers
from eddie_vision.nodes.display_feed import NEWEST_ONLY, SceneFeed
from eddie_vision.nodes.display_messages import transform_msg
from eddie_vision.nodes.image_messages import from_image_msg, to_image_msg
from eddie_vision.nodes.node_options import declare_frame_prefix
from eddie_vision.nodes.parameters import declare
from eddie_vision.nodes.runtime import LATCHED


class MapDisplay(Node):
    def __init__(self) -> None:
        super().__init__("map_display")
        self._prefix = declare_frame_prefix(self)
        rate = declare(self, "hz", 5.0, "Updates a second, at most", between=(0.1, 60))
        self._feed = SceneFeed(self)
        self._stale = True
        self._of_object: dict[Shown, list[Marker]] = {}
        self._markers = self.create_publisher(MarkerArray, "object_map/markers", LATCHED)
        self._tf = self.create_publisher(TFMessage, "/tf", 100)
        self._views = [_View(self, self._feed, side, 1 / rate) for side in SIDES]
        self.create_timer(1 / rate, self._update)

    def _update(self) -> None:
        feed = self._feed
        frame = feed.frame or self._prefix + BASE_FRAME
        self._stale |= feed.changed()
        if self._stale and self._markers.get_subscription_count():
            self._markers.publish(MarkerArray(markers=self._scene(frame)))
            self._stale = False
        if (
            present := [s for s in feed.objects if not s.gone]
        ) and self._tf.get_subscription_count():
            self._tf.publish(self._frames(present, frame))
        for view in self._views:
            view.follow_demand()

    def _scene(self, frame: str) -> list[Marker]:
        feed = self._feed
        self._of_object = {
            shown: self._of_object.get(shown) or markers.object_markers(shown, frame)
            for shown in feed.objects
        }
        return [
            markers.clear_marker(frame),
            markers.gaze_marker(feed.cameras.lenses["left"], self._prefix + CAMERAS_FRAME),
            *markers.path_markers(feed.path.points, frame),
            *markers.room_markers(feed.room, frame),
            *(marker for own in self._of_object.values() for marker in own),
        ]

    def _frames(self, objects: list[Shown], frame: str) -> TFMessage:
        now, level = self.get_clock().now().to_msg(), Rotation.identity()
        return TFMessage(
            transforms=[
                transform_msg(frame, self._prefix + shown.frame, Pose(shown.position, level), now)
                for shown in objects
            ]
        )


class _View:
    """One peripheral view with the map drawn on it."""

    def __init__(self, node: Node, feed: SceneFeed, side: str, period: float) -> None:
        self._node, self._feed, self._side, self._period = node, feed, side, period
        self._publisher = node.create_publisher(ImageMsg, f"object_map/{side}/image", 2)
        self._subscription: Any = None
        self._due = 0.0

    def follow_demand(self) -> None:
        wanted = self._publisher.get_subscription_count() > 0
        if wanted and not self._subscription:
            topic = f"stereo/{self._side}/peripheral/image_raw"
            self._subscription = self._node.create_subscription(
                ImageMsg, topic, self._draw, NEWEST_ONLY
            )
        elif self._subscription and not wanted:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None

    def _draw(self, message: ImageMsg) -> None:
        feed, now = self._feed, time.monotonic()
        lens = feed.cameras.lenses[self._side]
        if now < self._due or (lens.width, lens.height) != (message.width, message.height):
            return
        self._due = now + 0.9 * self._period
        gaze = feed.history.at(Time.from_msg(message.header.stamp).nanoseconds)
        offset = feed.cameras.baseline / (2 if self._side == "left" else -2)
        view = StereoView(
            from_image_msg(message), Eye(lens, gaze, offset), metric=feed.cameras.metric
        )
        picture = draw_objects(view.left, feed.history.model.correct(view).left_eye, feed.objects)
        self._publisher.publish(to_image_msg(picture, message.header))


NODE = MapDisplay
