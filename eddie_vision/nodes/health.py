"""A node's report on /diagnostics, and its complaint when an input stays silent."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

SILENCE = 3.5  # seconds without a message before a node complains
STEADY_CLOCK = Clock(clock_type=ClockType.STEADY_TIME)  # a node's own may stand still or jump


class Health:
    """Publishes once a second and on a change. A node sets `values` and named faults."""

    def __init__(self, node: Node, hardware_id: str = "none") -> None:
        self.hardware_id = hardware_id
        self.values: dict[str, object] = {}
        self._node = node
        self._faults: dict[str, tuple[bytes, str]] = {}
        self._inputs: list[_Input] = []
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        node.create_timer(1.0, self._tick, clock=STEADY_CLOCK)

    def fault(self, key: str, message: str) -> None:
        """Logs the message once, and reports it as an error until `clear(key)`."""
        self._raise(key, DiagnosticStatus.ERROR, message)

    def warn(self, key: str, message: str) -> None:
        """As `fault`, for something that the node works around."""
        self._raise(key, DiagnosticStatus.WARN, message)

    def clear(self, key: str) -> None:
        if self._faults.pop(key, None):
            self._node.get_logger().info(f"{key}: well again")
            self._publish()

    def subscribe(
        self,
        kind: Any,
        topic: str,
        callback: Callable[[Any], None],
        qos: QoSProfile | int,
        *,
        steady: bool = True,
    ) -> Subscription:
        """A subscription that complains of silence. Unless `steady`, one message is enough."""

        def receive(message: Any) -> None:
            callback(message)
            watched.heard = time.monotonic() if steady else float("inf")

        watched = _Input(self._node.create_subscription(kind, topic, receive, qos))
        self._inputs.append(watched)
        return watched.subscription

    def _raise(self, key: str, level: bytes, message: str) -> None:
        if self._faults.get(key) != (level, message):
            self._faults[key] = (level, message)
            self._node.get_logger().warning(message)
            self._publish()

    def _tick(self) -> None:
        for watched in self._inputs:
            topic = watched.subscription.topic_name
            if time.monotonic() - watched.heard > SILENCE:
                self.fault(topic, why_silent(self._node, topic, watched.subscription))
            else:
                self.clear(topic)
        self._publish()

    def _publish(self) -> None:
        faults = list(self._faults.values())
        status = DiagnosticStatus(
            level=max((level for level, _ in faults), default=DiagnosticStatus.OK),
            name=self._node.get_fully_qualified_name(),
            message="; ".join(message for _, message in faults) or "OK",
            hardware_id=self.hardware_id,
            values=[KeyValue(key=k, value=str(v)) for k, v in list(self.values.items())],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(report)


@dataclass
class _Input:
    subscription: Subscription
    heard: float = field(default_factory=time.monotonic)


def type_name(kind: Any) -> str:
    return f"{kind.__module__.split('.')[0]}/msg/{kind.__name__}"


def why_silent(node: Node, topic: str, subscription: Subscription) -> str:
    """Which topic (a resolved name) the node waits for, and the likely reason."""
    return f"waiting for {topic}: {_reason(node, topic, subscription)}"


def _reason(node: Node, topic: str, subscription: Subscription) -> str:
    wanted = type_name(subscription.msg_type)
    publishers = node.get_publishers_info_by_topic(topic)
    if not publishers:
        others = sorted(
            name
            for name, kinds in node.get_topic_names_and_types()
            if wanted in kinds and node.count_publishers(name) and not _own(node, name)
        )
        if others:
            return f"nothing publishes it; topics of its type are {', '.join(others[:6])}"
        return "nothing publishes it; is its node running, in this namespace and ROS_DOMAIN_ID?"
    publisher = publishers[0]
    name, offered, asked = publisher.node_name, publisher.qos_profile, subscription.qos_profile
    if publisher.topic_type != wanted:
        return f"{name} publishes {publisher.topic_type} there, not {wanted}"
    if offered.reliability != asked.reliability == ReliabilityPolicy.RELIABLE:
        return f"{name} publishes it best-effort, and this node needs it reliable"
    if offered.durability != asked.durability == DurabilityPolicy.TRANSIENT_LOCAL:
        return f"{name} publishes it volatile, and this node needs it transient-local"
    return f"{name} offers it but sends nothing; its own report on /diagnostics may say why"


def _own(node: Node, topic: str) -> bool:
    return any(publisher.topic_name == topic for publisher in node.publishers)
