"""The head of `gaze.ports`, through the PTU driver's topics."""

import time
from collections.abc import Callable

import numpy as np
from rcl_interfaces.msg import ParameterType
from rcl_interfaces.srv import GetParameters
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Empty

from eddie_vision.errors import EddieError, InterruptedWorkError
from eddie_vision.gaze.rig import D46_LIMITS, Gaze, Limits
from eddie_vision.nodes.calls import Service
from eddie_vision.nodes.joint_history import JointHistory
from eddie_vision.nodes.parameters import declare

_ARRIVED = 0.0008  # rad: under one step of a PTU-D46
_STALL = 8.0  # seconds without motion after which a move has failed
_RESEND = 0.5  # seconds; a driver that has just started has missed the command


class HeadClient:
    def __init__(self, node: Node, history: JointHistory, cancelled: Callable[[], bool]) -> None:
        self._history, self._cancelled, self._clock = history, cancelled, node.get_clock()
        self._settling = declare(
            node, "settling_time", 0.05, "Seconds for the head to stop shaking", between=(0, 5)
        )
        self._commands = node.create_publisher(JointState, "ptu/cmd", 10)
        self._halts = node.create_publisher(Empty, "ptu/halt", 10)
        self._parameters = Service(node, GetParameters, "ptu_driver/get_parameters", 5)
        self._limits = None if history.moves else Limits()

    def limits(self) -> Limits:
        """The unit's own; a PTU-D46's if the driver does not tell."""
        if self._limits:
            return self._limits
        self.gaze()
        if self._parameters.ready():
            values = self._parameters(names=["min_pan", "min_tilt", "max_pan", "max_tilt"]).values
            angles = [v.double_value for v in values if v.type == ParameterType.PARAMETER_DOUBLE]
            if len(angles) == 4:
                self._limits = Limits(Gaze(*angles[:2]), Gaze(*angles[2:]))
        return self._limits or D46_LIMITS

    def gaze(self) -> Gaze:
        self._history.measured_at(self._clock.now().nanoseconds - 10**9)
        return self._history.latest()

    def turn(self, gaze: Gaze) -> None:
        if not self._history.moves:
            return
        start, last = self._clock.now().nanoseconds, self.gaze()
        moved = sent = time.monotonic()

        def arrived(stamp: int, now: Gaze) -> bool:
            return stamp > start and np.allclose(now, gaze, rtol=0, atol=_ARRIVED)

        self.set_off(gaze)
        while not self._history.wait_for(arrived, 0.02):
            now = time.monotonic()
            if self._cancelled():
                self._halt()
                raise InterruptedWorkError("stopped")
            if self._history.latest() != last:
                last, moved = self._history.latest(), now
            elif now - moved > _STALL:
                raise EddieError("the head does not move; `eddie doctor` shows the driver's report")
            elif now - max(moved, sent) > _RESEND:
                self.set_off(gaze)
                sent = now
        time.sleep(self._settling)

    def set_off(self, gaze: Gaze) -> None:
        if self._history.moves:
            self._commands.publish(JointState(name=self._history.joints, position=list(gaze)))

    def _halt(self) -> None:
        if self._halts.get_subscription_count():
            self._halts.publish(Empty())
        else:  # ROS's own flir_ptu driver has no halt
            self.set_off(self._history.latest())
