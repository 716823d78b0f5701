"""The pan-tilt unit's driver, with the topics, joints and parameters of ROS's flir_ptu."""

import math
import threading
import time
from collections import deque
from contextlib import closing, suppress
from typing import Literal, NamedTuple

from rcl_interfaces.msg import ParameterDescriptor
from sensor_msgs.msg import JointState
from std_msgs.msg import Empty

from eddie_vision.devices.ptu import Ptu
from eddie_vision.devices.ptu_link import DEFAULT_PORT, PtuLink, RefusedError
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import Gaze
from eddie_vision.nodes.driver import Driver
from eddie_vision.nodes.node_options import declare_joints
from eddie_vision.nodes.parameters import declare

_FAST_PERIOD = 0.02  # between readings while the head moves; 9600 baud allows about this
_SETTLING = 0.15  # seconds of fast readings after a command or the last movement
_SHELF_LIFE = 3.0  # seconds; an order that has waited longer for the unit would be a surprise

_Kind = Literal["move", "halt", "reset"]


class _Order(NamedTuple):
    kind: _Kind
    targets: dict[str, tuple[float, float]]
    given: float

    @property
    def stale(self) -> bool:
        return self.kind != "halt" and time.monotonic() - self.given > _SHELF_LIFE


class PtuDriver(Driver):
    def __init__(self) -> None:
        super().__init__("ptu_driver")
        self.health.hardware_id = self._address = self._declare_address()
        self._baud = declare(self, "baud", 9600, "Of the serial port", between=(600, 115200))
        self._period = 1 / declare(self, "hz", 10.0, "Readings a second at rest", between=(1, 100))
        self._speed = declare(
            self, "default_velocity", 0.0, "In rad/s; 0 is the unit's top speed", between=(0, 100)
        )
        if not declare(self, "limits_enabled", True, "The limits stay on, whatever this says"):
            self.get_logger().warning("limits_enabled is false, but this driver keeps them on")
        self._joints = declare_joints(self)
        self._orders: deque[_Order] = deque(maxlen=3)
        self._ordered = threading.Condition()
        self._states = self.create_publisher(JointState, "joint_states", 10)
        self.create_subscription(JointState, "ptu/cmd", self._on_command, 10)
        self.create_subscription(Empty, "ptu/halt", lambda _: self._order("halt", {}), 10)
        self.create_subscription(Empty, "ptu/reset", lambda _: self._order("reset", {}), 10)

    def drive(self) -> None:
        with closing(PtuLink(self._address, self._baud, self.stopping)) as link:
            try:
                self._serve(Ptu(link), link)
            finally:
                if self.stopping.is_set():  # the unit has no watchdog
                    with suppress(EddieError):
                        link.send("H")

    def _serve(self, ptu: Ptu, link: PtuLink) -> None:
        self._declare_limits(ptu)
        before, read_before, busy_until = ptu.gaze(), time.monotonic(), 0.0
        self.report("")
        while not self.stopping.is_set():
            if self._obey(ptu):
                busy_until = time.monotonic() + _SETTLING
            started = time.monotonic()
            gaze, read = ptu.gaze(), time.monotonic()
            speeds = [(a - b) / (read - read_before) for a, b in zip(gaze, before, strict=True)]
            state = JointState(name=self._joints, position=list(gaze), velocity=speeds)
            state.header.stamp = self.get_clock().now().to_msg()
            self._states.publish(state)
            self._report_limit_hits(link)
            if gaze != before:
                busy_until = read + _SETTLING
            before, read_before = gaze, read
            period = min(_FAST_PERIOD, self._period) if read < busy_until else self._period
            with self._ordered:
                self._ordered.wait_for(lambda: self._orders, started + period - time.monotonic())

    def _obey(self, ptu: Ptu) -> bool:
        """Carries out the next order, if any. It goes on waiting if the link fails."""
        with self._ordered:
            if not self._orders:
                return False
            order = self._orders[0]
        try:
            if order.stale:
                raise RefusedError("dropped a command that came while the unit was not ready")
            if order.kind == "move":
                ptu.move(order.targets)
            elif order.kind == "halt":
                ptu.halt()
            else:
                ptu.reset()
                self.health.clear("limits")
            self.health.clear("command")
        except RefusedError as error:
            self.health.warn("command", str(error))
        with self._ordered:
            if self._orders[0] is order:
                self._orders.popleft()
        return True

    def _order(self, kind: _Kind, targets: dict[str, tuple[float, float]]) -> None:
        with self._ordered:
            if kind == "halt":
                self._orders.clear()
            elif self._orders and self._orders[-1].kind == kind:  # only the latest target counts
                waiting = self._orders.pop()
                targets = targets if waiting.stale else waiting.targets | targets
            self._orders.append(_Order(kind, targets, time.monotonic()))
            self._ordered.notify()

    def _on_command(self, command: JointState) -> None:
        axes = [next((a for a in Gaze._fields if n.endswith(a)), "") for n in command.name]
        if not any(axes):  # flir_ptu goes by order alone
            axes = list(Gaze._fields)
        speeds = command.velocity or [0.0] * len(axes)
        if not len(axes) == len(command.position) == len(speeds):
            needs = "a position for each joint (pan, then tilt), and as many velocities or none"
            self.health.warn("command", f"a command on ptu/cmd needs {needs}")
            return
        targets = {
            axis: (angle, speed or self._speed)
            for axis, angle, speed in zip(axes, command.position, speeds, strict=True)
            if axis
        }
        self._order("move", targets)

    def _report_limit_hits(self, link: PtuLink) -> None:
        if link.limit_hits:
            axis = "pan" if "P" in link.limit_hits else "tilt"
            link.limit_hits = ""
            cure = f"free the head, then publish on {self.resolve_topic_name('ptu/reset')}"
            self.health.warn("limits", f"{axis} hit its limit, so its angle may be wrong; {cure}")

    def _declare_address(self) -> str:
        kind = declare(self, "connection_type", "tty", "Serial or Ethernet", choices=("tty", "tcp"))
        port = declare(self, "port", DEFAULT_PORT, "The serial device")
        host = declare(self, "ip_addr", "", "The unit's address, for tcp")
        tcp_port = declare(self, "tcp_port", 4000, "The unit's port, for tcp", between=(1, 65535))
        if kind == "tcp" and not host:
            raise EddieError("connection_type tcp needs the unit's address in ip_addr")
        return port if kind == "tty" else f"socket://{host}:{tcp_port}"

    def _declare_limits(self, ptu: Ptu) -> None:
        descriptor = ParameterDescriptor(description="From the unit; rad, rad/s", read_only=True)
        for name, axis in ptu.axes.items():
            values = {
                f"min_{name}": axis.limits[0],
                f"max_{name}": axis.limits[1],
                f"min_{name}_speed": axis.slowest * axis.step,
                f"max_{name}_speed": axis.fastest * axis.step,
                f"{name}_step": axis.step,
            }
            for key, value in values.items():
                if not self.has_parameter(key):
                    self.declare_parameter(key, value, descriptor, ignore_override=True)
            low, high = map(math.degrees, axis.limits)
            self.health.values[f"{name} range"] = f"{low:.1f} to {high:.1f} degrees"


NODE = PtuDriver
