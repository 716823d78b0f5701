"""Keeps the object map, and publishes it on `object_map` in the head's base frame."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from eddie_msgs import msg
from eddie_msgs.srv import UpdateMap
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from scipy.spatial.transform import Rotation

from eddie_vision.arrays import Array
from eddie_vision.memory.object_map import ObjectMap
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.learner import open_store, serve_edits
from eddie_vision.nodes.map_messages import entry_msg, observation_from_msg
from eddie_vision.nodes.node_options import base_header
from eddie_vision.nodes.parameters import declare
from eddie_vision.nodes.runtime import LATCHED, serve

_NOTICEABLE = 0.003  # metres or radians of the base's motion


class ObjectMapNode(Node):
    def __init__(self) -> None:
        super().__init__("object_map")
        self._health = Health(self)
        self._map, self._lock = ObjectMap(open_store(self)), threading.Lock()
        self._header = base_header(self)
        *shift, yaw = (
            declare(
                self, f"mount_{axis}", 0.0, f"The head's {axis} on the odometry's base, in m or rad"
            )
            for axis in ("x", "y", "z", "yaw")
        )
        self._base_from_head = _transform(Rotation.from_euler("z", yaw), shift)
        self._odometry: Odometry | None = None
        self._publisher = self.create_publisher(msg.ObjectMap, "object_map", LATCHED)
        self.create_subscription(Odometry, "odom", self._on_odometry, qos_profile_sensor_data)
        self._follower = self.create_timer(0.1, self._follow_the_base)
        self._follower.cancel()
        serve(self, UpdateMap, "object_map/update", self._update)
        serve_edits(
            self,
            "object_map/edit",
            self._lock,
            rename=self._publishing(self._map.rename),
            relabel=self._publishing(self._map.relabel),
            labels=lambda: sorted({entry.label for entry in self._map.entries() if entry.label}),
        )
        serve_edits(  # its labels are the one room that the head is in, which `relabel` sets
            self,
            "object_map/room",
            self._lock,
            rename=self._publishing(self._map.rename_room),
            relabel=self._publishing(lambda _, room: self._map.enter(room)),
            labels=lambda: [self._map.room()],
        )
        self._publish()

    def _update(self, request: UpdateMap.Request, response: UpdateMap.Response) -> None:
        with self._lock:
            moved = self._move_base()
            for observation in request.observation:
                seen = observation_from_msg(observation)
                response.id = self._map.add(seen, request.identity, request.confidence)
            self._map.review(request.present, request.absent, request.complete)
            told = request.observation or request.present or request.absent or request.complete
            response.map = self._publish() if moved or told else self._message()

    def _publishing(self, change: Callable[..., None]) -> Callable[..., None]:
        def changed(*arguments: Any) -> None:
            change(*arguments)
            self._publish()

        return changed

    def _message(self) -> msg.ObjectMap:
        objects = [entry_msg(entry) for entry in self._map.entries()]
        return msg.ObjectMap(header=self._header(), objects=objects)

    def _publish(self) -> msg.ObjectMap:
        message = self._message()
        self._publisher.publish(message)
        self._health.values["objects"] = len(message.objects)
        return message

    def _on_odometry(self, odometry: Odometry) -> None:
        if self._odometry is None:
            self._follower.reset()
        self._odometry = odometry

    def _follow_the_base(self) -> None:
        with self._lock:
            if self._move_base():
                self._publish()

    def _move_base(self) -> bool:
        """Takes in the newest odometry. True if the base has moved."""
        if self._odometry is None:
            return False
        p, q = self._odometry.pose.pose.position, self._odometry.pose.pose.orientation
        shift, quaternion = [p.x, p.y, p.z], [q.x, q.y, q.z, q.w]
        if not np.isfinite(shift + quaternion).all() or not any(quaternion):
            self._health.fault("odom", "the odometry's pose is not valid, and is ignored")
            return False
        self._health.clear("odom")
        before = self._map.odom_from_head
        now = _transform(Rotation.from_quat(quaternion), shift) @ self._base_from_head
        if before is not None and np.allclose(before, now, rtol=0, atol=_NOTICEABLE):
            return False
        self._map.odom_from_head = now
        return True


def _transform(rotation: Rotation, shift: list[float]) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation.as_matrix(), shift
    return matrix


NODE = ObjectMapNode
