"""A node's report on /diagnostics, and its complaint when an input stays silent."""

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node


class Health:
    """Publishes once a second. A node sets `values`, and raises and clears named faults."""

    def __init__(self, node: Node, hardware_id: str = "none") -> None:
        self.hardware_id = hardware_id
        self.values: dict[str, object] = {}
        self._node = node
        self._faults: dict[str, str] = {}
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        node.create_timer(1.0, self._publish)

    def fault(self, key: str, message: str) -> None:
        """Logs the message once, and reports it until `clear(key)`."""
        if self._faults.get(key) != message:
            self._node.get_logger().warning(message)
        self._faults[key] = message

    def clear(self, key: str) -> None:
        self._faults.pop(key, None)

    def _publish(self) -> None:
        faults = list(self._faults.values())
        status = DiagnosticStatus(
            level=DiagnosticStatus.ERROR if faults else DiagnosticStatus.OK,
            name=self._node.get_fully_qualified_name(),
            message="; ".join(faults) or "OK",
            hardware_id=self.hardware_id,
            values=[KeyValue(key=k, value=str(v)) for k, v in list(self.values.items())],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(report)
