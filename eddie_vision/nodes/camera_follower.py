"""A subscription to another driver's topic, in whatever form that driver offers it."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from eddie_vision.nodes.health import STEADY_CLOCK, type_name, why_silent


class Follower:
    """Takes the first topic that has a publisher, reliably if that publisher is reliable.

    Best effort would suit every publisher, but loses most large frames.
    """

    def __init__(
        self, node: Node, kinds: Mapping[str, list[Any]], callback: Callable[[Any], None]
    ) -> None:
        """`kinds` gives the message types to accept on each resolved topic, best first."""
        self._node, self._kinds, self._callback = node, kinds, callback
        self._heard = time.monotonic()
        self._choice = self._best()
        self._subscription = self._subscribe()
        node.create_timer(0.5, self._follow, clock=STEADY_CLOCK)

    @property
    def silence(self) -> float:
        """Seconds since the last message."""
        return time.monotonic() - self._heard

    def why_silent(self) -> str:
        return why_silent(self._node, self._choice[0], self._subscription)

    def _follow(self) -> None:
        if self.silence > 0.5 and (best := self._best()) != self._choice:
            old, self._choice = self._subscription, best
            self._subscription = self._subscribe()
            self._node.destroy_subscription(old)

    def _best(self) -> tuple[str, Any, ReliabilityPolicy, DurabilityPolicy]:
        choices = [(topic, kind) for topic, kinds in self._kinds.items() for kind in kinds]
        for topic, kind in choices:
            for publisher in self._node.get_publishers_info_by_topic(topic):
                if publisher.topic_type == type_name(kind):
                    offered = publisher.qos_profile
                    return topic, kind, offered.reliability, offered.durability
        return *choices[0], ReliabilityPolicy.BEST_EFFORT, DurabilityPolicy.VOLATILE

    def _subscribe(self) -> Any:
        topic, kind, reliability, durability = self._choice
        qos = QoSProfile(depth=3, reliability=reliability, durability=durability)
        return self._node.create_subscription(kind, topic, self._receive, qos)

    def _receive(self, message: Any) -> None:
        self._heard = time.monotonic()
        self._callback(message)
