"""Plays a bag or a sequence in place of the cameras, and publishes its time on /clock."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from rclpy.node import Node

from eddie_vision.datasets.frames import ASSUMED_PERIOD, SECOND, Frame
from eddie_vision.datasets.sequence import open_sequence
from eddie_vision.errors import EddieError, InterruptedWorkError
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.parameters import declare
from eddie_vision.nodes.playback import Playback
from eddie_vision.nodes.runtime import start_worker

LONGEST_PAUSE = 2.0  # seconds: a longer gap in the recording is skipped


class Player(Node):
    def __init__(self) -> None:
        super().__init__("player")
        path = declare(self, "path", "", "a bag, a folder of images or a video")
        topic = declare(self, "topic", "", "the left images of a bag that has several cameras")
        self._speed = declare(self, "speed", 1.0, "times the recorded pace", between=(0.01, 1000))
        self._loop = declare(self, "loop", False, "starts again at the end; time then jumps back")
        self._lossless = declare(self, "lossless", False, "waits for each frame's location")
        if not path:
            raise EddieError("the parameter path must name a bag or a sequence")
        self._sequence = open_sequence(Path(path).expanduser(), topic=topic)
        self._health = Health(self)
        self._running: Callable[[], bool] = lambda: True
        self._playback = Playback(self, self._sequence, self._check)
        start_worker(self._play)

    def _play(self, running: Callable[[], bool]) -> None:
        self._running = running
        try:
            for played, frame in enumerate(self._paced(), 1):
                self._show(frame)
                self._health.values |= {"played": played, "broken": len(self._sequence.broken)}
            self.get_logger().info(f"{self._sequence.path} has ended")
        except InterruptedWorkError:
            pass
        except EddieError as error:
            self._health.fault("playing", str(error))

    def _show(self, frame: Frame) -> None:
        try:
            (self._playback.ask if self._lossless else self._playback.show)(frame)
            self._health.clear("answers")
        except EddieError as error:  # the recognizer may be started again
            self._check()
            self._health.fault("answers", str(error))

    def _paced(self) -> Iterator[Frame]:
        last, shown = 0, -LONGEST_PAUSE
        while True:
            for frame in self._sequence:
                gap = frame.stamp - last if frame.stamp > last else ASSUMED_PERIOD
                due = shown + min(gap / SECOND, LONGEST_PAUSE) / self._speed
                while self._running() and (left := due - time.monotonic()) > 0:
                    time.sleep(min(left, 0.25))
                self._check()
                last, shown = frame.stamp, time.monotonic()
                yield frame
            if not self._loop:
                return

    def _check(self) -> None:
        if not self._running():
            raise InterruptedWorkError("stopped")


NODE = Player
