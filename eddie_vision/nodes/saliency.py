"""Finds what is worth a look: the service `saliency/attend`, and the `saliency/` topics."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from eddie_msgs.msg import ObjectMap, Regions
from eddie_msgs.srv import Attend
from rclpy.node import Node
from rclpy.time import Time
from sensor_msgs.msg import Image

from eddie_vision.attention.attend import attend
from eddie_vision.attention.novelty import PERIOD, Novelty
from eddie_vision.attention.scan import by_travel
from eddie_vision.display.pictures import draw_saliency
from eddie_vision.errors import EddieError
from eddie_vision.memory.map_entry import Entry
from eddie_vision.nodes.camera_client import CameraClient
from eddie_vision.nodes.health import Health
from eddie_vision.nodes.image_messages import from_image_msg, to_image_msg
from eddie_vision.nodes.joint_history import JointHistory
from eddie_vision.nodes.map_messages import entry_from_msg, region_msg
from eddie_vision.nodes.node_options import base_header, declare_preset
from eddie_vision.nodes.parameters import declare
from eddie_vision.nodes.runtime import LATCHED, rest, serve, start_worker


class Saliency(Node):
    def __init__(self) -> None:
        super().__init__("saliency")
        self._health = Health(self)
        self._preset, self._header = declare_preset(self), base_header(self)
        rate = declare(
            self, "rate", 0.5, "Maps a second, while watched and unasked", between=(0.01, 30)
        )
        self._period, self._last = 1 / rate, 0.0
        self._history = JointHistory(self, self._health)
        self._cameras = CameraClient(self, self._history)
        self._entries: list[Entry] = []
        self._one_view = threading.Lock()
        self._images = self.create_publisher(Image, "saliency/image", 2)
        self._regions = self.create_publisher(Regions, "saliency/regions", 5)
        self.create_subscription(ObjectMap, "object_map", self._on_map, LATCHED)
        serve(self, Attend, "saliency/attend", self._serve)
        start_worker(self._keep_watchers_informed)
        self._novelty = None if self._history.moves or self._preset == "paper" else Novelty()
        if self._novelty:
            start_worker(partial(self._keep_remembering, self._novelty))

    def _on_map(self, message: ObjectMap) -> None:
        self._entries = [entry_from_msg(entry) for entry in message.objects]

    def _serve(self, request: Attend.Request, response: Attend.Response) -> None:
        response.regions = self._attend(request.inhibit, self._novelty)

    def _keep_watchers_informed(self, running: Callable[[], bool]) -> None:
        while running():
            rest(self._period / 4)
            watched = self._images.get_subscription_count() + self._regions.get_subscription_count()
            if watched and time.monotonic() - self._last > self._period:
                try:
                    self._attend(inhibit=True)
                    self._health.clear("views")
                except EddieError as error:
                    self._health.fault("views", str(error))

    def _keep_remembering(self, novelty: Novelty, running: Callable[[], bool]) -> None:
        while running():
            with suppress(EddieError):  # the camera reports its own faults
                view = from_image_msg(self._cameras.capture().view.left)
                with self._one_view:
                    novelty.remember(view)
            rest(PERIOD)

    def _attend(self, inhibit: bool, novelty: Novelty | None = None) -> Regions:
        with self._one_view:
            view = self._history.model.correct(self._cameras.peripheral())
            glance, salience = attend(view, self._entries, self._preset, inhibit, novelty)
            self._last = time.monotonic()
        header = self._header()
        header.stamp = Time(nanoseconds=view.stamp).to_msg()
        message = Regions(header=header, present=glance.present, absent=glance.absent)
        (message.pan, message.tilt), (message.field_width, message.field_height) = (
            glance.gaze,
            glance.field,
        )
        message.regions = [region_msg(region) for region in glance.regions]
        self._regions.publish(message)
        if self._images.get_subscription_count():
            positions = [region.position for region in by_travel(glance.regions, glance.gaze)]
            path = view.left_eye.project(np.reshape(positions, (-1, 3)))
            self._images.publish(to_image_msg(draw_saliency(view.left, salience, path), header))
        return message


NODE = Saliency
