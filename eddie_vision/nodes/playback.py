"""Publishes recorded frames as the cameras would, for the player node and for `eddie replay`."""

import threading
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray
from eddie_msgs.msg import Location
from rclpy.node import Node
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String

from eddie_vision.datasets.frames import ROOM_TOPIC, Frame, FrameSequence
from eddie_vision.devices.camera import SIDES, Exposure
from eddie_vision.errors import EddieError
from eddie_vision.learning.answer import Answer
from eddie_vision.nodes.answer_messages import answer_from_msg
from eddie_vision.nodes.calls import wait_until
from eddie_vision.nodes.runtime import LATCHED
from eddie_vision.nodes.stereo_publisher import StereoPublisher

PATIENCE = 300.0  # seconds; the recognizer may first have to load a model or relearn its lessons


class Playback:
    """For one thread. `check` is called while it waits, and may end the wait by raising."""

    def __init__(self, node: Node, sequence: FrameSequence, check: Callable[[], None]) -> None:
        self._node, self._check = node, check
        self._stereo = sequence.stereo
        self._mode = ""  # the recognizer's parameter `frames`, once it has reported
        self._cameras = StereoPublisher(node, sequence.calibration())
        self._clock = node.create_publisher(Clock, "/clock", 10)
        self._room = node.create_publisher(String, ROOM_TOPIC, LATCHED)
        self._answers: dict[int, Answer] = {}  # the last one, by its frame's stamp
        self._answered = threading.Event()
        self._locations = node.create_subscription(Location, "location", self._receive, LATCHED)
        self._failed, self._fault = "0", ""  # the recognizer's count, and its last new fault
        node.create_subscription(DiagnosticArray, "/diagnostics", self._receive_report, 50)

    def _heard(self) -> bool:
        if self._mode == "newest" or (self._mode == "pairs" and not self._stereo):
            wanted = "pairs" if self._stereo else "left"
            raise EddieError(
                f"to answer every frame, the location recognizer needs frames:={wanted}"
            )
        sides = SIDES[: 1 + (self._mode == "pairs")]
        topics = {self._node.resolve_topic_name(f"stereo/{side}/image_raw") for side in sides}
        cameras = (each for each in self._node.publishers if each.topic_name in topics)
        subscribed = all(camera.get_subscription_count() for camera in cameras)
        return subscribed and bool(self._mode and self._locations.get_publisher_count())

    def show(self, frame: Frame) -> None:
        self._clock.publish(Clock(clock=Time(nanoseconds=frame.stamp).to_msg()))
        self._room.publish(String(data=frame.room or ""))
        self._cameras.publish(Exposure(frame.stamp, frame.left, frame.right))

    def ask(self, frame: Frame) -> Answer:
        """Shows the frame once the recognizer listens, and waits for its location."""
        wait_until(self._heard, PATIENCE, "the location recognizer to take frames", self._check)
        self._answers, self._fault = {}, ""
        self.show(frame)
        what = f"the location of {frame.name}"
        wait_until(lambda: frame.stamp in self._answers, PATIENCE, what, self._watch, self._pause)
        return self._answers[frame.stamp]

    def _watch(self) -> None:
        self._check()
        if self._fault:
            raise EddieError(f"the location recognizer gave no answer: {self._fault}")
        if not self._locations.get_publisher_count():
            raise EddieError("the location recognizer has stopped")

    def _pause(self, seconds: float) -> None:
        if self._answered.wait(seconds):
            self._answered.clear()

    def _receive(self, message: Location) -> None:
        stamp = Time.from_msg(message.header.stamp).nanoseconds
        self._answers = {stamp: answer_from_msg(message.answer)}
        self._answered.set()

    def _receive_report(self, report: DiagnosticArray) -> None:
        recognizer = self._node.resolve_topic_name("location_recognizer")
        for status in (status for status in report.status if status.name == recognizer):
            values = {pair.key: pair.value for pair in status.values}
            self._mode, failed = values["frames"], values["failed"]
            if failed not in ("0", self._failed):
                self._fault = status.message
            self._failed = failed
