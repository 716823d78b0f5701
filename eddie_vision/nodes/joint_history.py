"""Where the head was at any recent moment."""

import threading
from collections import deque
from collections.abc import Callable

import numpy as np
from eddie_msgs.msg import HeadModel as HeadModelMsg
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.time import Time
from sensor_msgs.msg import JointState

from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import Gaze, Skew
from eddie_vision.gaze.saccade import HeadModel
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.node_options import declare_joints, declare_pan_tilt
from eddie_vision.nodes.runtime import LATCHED

MODEL_TOPIC = "gaze/model"


def gaze_in(state: JointState, joints: list[str]) -> Gaze | None:
    """None for the state of another part of the robot."""
    angles = dict(zip(state.name, state.position, strict=False))
    gaze = Gaze(*(angles.get(joint, np.nan) for joint in joints))
    return gaze if np.isfinite(gaze).all() else None


class JointHistory:
    """Follows `joint_states` and the head's calibration. A fixed camera is always at zero."""

    def __init__(self, node: Node, health: Health | None = None) -> None:
        self.moves, self.joints = declare_pan_tilt(node), declare_joints(node)
        self.model = HeadModel()
        self._topic = node.resolve_topic_name("joint_states")
        self._samples: deque[tuple[int, Gaze]] = deque(maxlen=500)
        self._arrived = threading.Condition()
        node.create_subscription(HeadModelMsg, MODEL_TOPIC, self._on_model, LATCHED)
        if self.moves:
            subscribe = health.subscribe if health else node.create_subscription
            subscribe(JointState, "joint_states", self._on_joints, qos_profile_sensor_data)

    @property
    def skew(self) -> Skew:
        return self.model.skew

    def latest(self) -> Gaze:
        with self._arrived:
            return self._samples[-1][1] if self._samples else Gaze()

    def at(self, stamp: int) -> Gaze:
        """The gaze at a time in ns, interpolated; the nearest reading outside the history."""
        with self._arrived:
            if not self._samples:
                return Gaze()
            stamps, gazes = zip(*self._samples, strict=True)
        times = np.array(stamps) - stamp
        return Gaze(*(float(np.interp(0, times, axis)) for axis in np.transpose(gazes)))

    def wait_for(self, wanted: Callable[[int, Gaze], bool], timeout: float) -> bool:
        """Blocks a worker thread until the newest reading's stamp and gaze are as wanted."""
        with self._arrived:
            return self._arrived.wait_for(
                lambda: bool(self._samples) and wanted(*self._samples[-1]), timeout
            )

    def measured_at(self, stamp: int) -> Gaze:
        """As `at`, for a worker thread: it first waits for a reading from after that time."""
        if self.moves and not self.wait_for(lambda newest, _: newest >= stamp, 10.0):
            raise EddieError(f"no joint angles arrive on {self._topic}; is the pan-tilt unit on?")
        return self.at(stamp)

    def _on_model(self, model: HeadModelMsg) -> None:
        x, y, z = map(float, model.skew)
        self.model = HeadModel((x, y, z), model.zoom)

    def _on_joints(self, state: JointState) -> None:
        if (gaze := gaze_in(state, self.joints)) is None:
            return
        stamp = Time.from_msg(state.header.stamp).nanoseconds
        with self._arrived:
            if self._samples and stamp < self._samples[-1][0]:  # the clock jumped back
                self._samples.clear()
            self._samples.append((stamp, gaze))
            self._arrived.notify_all()
