"""Names the room that the cameras see, on `location`."""

import queue
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from eddie_msgs.msg import Location
from eddie_msgs.srv import Capture
from rclpy.node import Node
from rclpy.time import Time
from sensor_msgs.msg import Image as ImageMsg

from eddie_vision.devices.camera import SIDES
from eddie_vision.errors import EddieError
from eddie_vision.learning.answer import NOTHING_KNOWN
from eddie_vision.nodes.answer_messages import answer_msg
from eddie_vision.nodes.calls import Service
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.image_messages import from_image_msg
from eddie_vision.nodes.learner import Learner
from eddie_vision.nodes.parameters import declare
from eddie_vision.nodes.runtime import LATCHED, start_worker
from eddie_vision.places import presets
from eddie_vision.places.stereo import COMBINATIONS
from eddie_vision.places.stillness import Stillness

QUEUE = 30  # frames that may wait for an answer
_TICK = 0.25  # seconds


class LocationRecognizer(Node):
    def __init__(self) -> None:
        super().__init__("location_recognizer")
        model = declare(self, "model", "", "a file from `eddie places train`; empty to be taught")
        combine = declare(
            self,
            "combine",
            "",
            "how a picsom model combines the cameras",
            choices=("", *COMBINATIONS),
        )
        frames = declare(
            self,
            "frames",
            "newest",
            "the newest peripheral view at `rate`, or every full-size left image or pair",
            choices=("newest", "left", "pairs"),
        )
        self._period = 1 / declare(self, "rate", 0.5, "newest views a second", between=(0.01, 100))
        path = Path(model).expanduser() if model else None
        self._recognizer = presets.load(path, combine) if path else presets.empty()
        self._learner = Learner(self, "places", self._recognizer, "location", path)
        self._publisher = self.create_publisher(Location, "location", LATCHED)
        self._health = Health(self)
        self._counts = Counter(answered=0, dropped=0, failed=0)
        self._health.values.update(self._counts, frames=frames)
        if frames == "newest":
            self._capture = Service(self, Capture, "stereo/capture")
            self._stillness = Stillness()
            start_worker(self._look_now_and_then)
        else:
            self._subscribe(SIDES[: 1 + (frames == "pairs")])
            start_worker(self._answer_each)

    def _look_now_and_then(self, running: Callable[[], bool]) -> None:
        """Asks for a view only when one is wanted, so none queues. A new room is looked at once."""
        known: list[str] = []
        due = 0.0
        while running():
            with self._learner.lock:
                before, known = known, self._recognizer.labels
            if before and not known:
                self._publisher.publish(Location(answer=answer_msg(NOTHING_KNOWN)))
            start = time.monotonic()
            if known and (start >= due or known != before):
                if known != before:
                    self._stillness.reset()
                self._answer(self._newest)
                self._count("dropped", int((time.monotonic() - start) / self._period))
                due = start + self._period
            time.sleep(min(_TICK, max(0, due - time.monotonic())) if known else _TICK)

    def _newest(self) -> list[ImageMsg]:
        view = self._capture().view
        if self._stillness.holds(from_image_msg(view.left)):
            raise queue.Empty
        return [image for image in (view.left, view.right) if image.width]

    def _subscribe(self, sides: Sequence[str]) -> None:
        self._frames: queue.Queue[list[ImageMsg]] = queue.Queue(QUEUE)
        self._unpaired: dict[str, dict[int, ImageMsg]] = {side: {} for side in sides}
        for side in sides:
            topic, receive = f"stereo/{side}/image_raw", partial(self._receive, side)
            self._health.subscribe(ImageMsg, topic, receive, QUEUE, steady=False)

    def _receive(self, side: str, image: ImageMsg) -> None:
        stamp, waiting = _stamp(image), self._unpaired[side]
        waiting[stamp] = image
        if len(waiting) > QUEUE:
            del waiting[next(iter(waiting))]
            self._count("dropped")
        if all(stamp in images for images in self._unpaired.values()):
            if self._frames.full():
                with suppress(queue.Empty):
                    self._frames.get_nowait()
                    self._count("dropped")
            self._frames.put([images.pop(stamp) for images in self._unpaired.values()])

    def _answer_each(self, running: Callable[[], bool]) -> None:
        while running():
            self._answer(partial(self._frames.get, timeout=_TICK))

    def _answer(self, fetch: Callable[[], list[ImageMsg]]) -> None:
        try:
            messages = fetch()
            left, *right = map(from_image_msg, messages)
            with self._learner.lock:
                answer = self._recognizer.observe(
                    left, next(iter(right), None), _stamp(messages[0])
                )
        except queue.Empty:
            return
        except Exception as error:  # one bad frame must not end this thread
            self._health.fault(
                "frames", str(error) if isinstance(error, EddieError) else repr(error)
            )
            self._count("failed")
            return
        self._health.clear("frames")
        self._publisher.publish(Location(header=messages[0].header, answer=answer_msg(answer)))
        self._count("answered")

    def _count(self, what: str, more: int = 1) -> None:
        self._counts[what] += more
        self._health.values.update(self._counts)


def _stamp(image: ImageMsg) -> int:
    return Time.from_msg(image.header.stamp).nanoseconds


NODE = LocationRecognizer
