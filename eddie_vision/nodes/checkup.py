"""What `eddie doctor` learns by listening to a running graph."""

import time
from collections import Counter
from collections.abc import Iterator
from functools import partial

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, JointState

_LISTENING = 4.0  # seconds: discovery, and then a report from each node
_TOPICS = {"stereo/left/peripheral/camera_info": CameraInfo, "joint_states": JointState}


class Checkup:
    """Listens for a few seconds when made."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._statuses: dict[str, DiagnosticStatus] = {}
        self._counts: Counter[str] = Counter()
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_report, 100)
        self._subscriptions = [
            node.create_subscription(
                kind, topic, partial(self._count, topic), qos_profile_sensor_data
            )
            for topic, kind in _TOPICS.items()
        ]
        time.sleep(_LISTENING)
        self.camera_runs, self.ptu_runs = (
            node.count_publishers(each.topic_name) > 0 for each in self._subscriptions
        )

    def findings(self) -> Iterator[tuple[str, str, str]]:
        """For each node and topic: ok, note or FAULT; its name; and what was found."""
        for name, status in sorted(self._statuses.items()):
            verdicts = {DiagnosticStatus.OK: "ok", DiagnosticStatus.WARN: "note"}
            text = "running" if status.message == "OK" else status.message
            yield verdicts.get(status.level, "FAULT"), name, text
        for topic, subscription in zip(_TOPICS, self._subscriptions, strict=True):
            name = subscription.topic_name
            if count := self._counts[topic]:
                yield "ok", name, f"{count} messages"
            elif self._node.count_publishers(name):
                yield "FAULT", name, f"no message in {_LISTENING:g} s; see its driver above"

    def _count(self, topic: str, _: object) -> None:
        self._counts[topic] += 1

    def _on_report(self, report: DiagnosticArray) -> None:
        namespace = self._node.get_namespace().rstrip("/")
        for status in report.status:
            if status.name.startswith(f"{namespace}/"):
                self._statuses[status.name] = status
