"""The whole of Eddie in one process, on a head that moves at once: for benchmarks and tests."""

import threading
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from eddie_vision.agent.agent import Agent
from eddie_vision.agent.body import Body
from eddie_vision.agent.record import Record
from eddie_vision.attention.attend import attend
from eddie_vision.attention.novelty import Novelty
from eddie_vision.attention.regions import Glance
from eddie_vision.gaze.acquisition import Acquirer
from eddie_vision.gaze.rig import D46_LIMITS, D46_STEP, Box, Eye, Gaze, Limits, StereoView
from eddie_vision.memory.lessons import Lessons
from eddie_vision.memory.object_map import ObjectMap
from eddie_vision.memory.store import Store
from eddie_vision.memory.taught import Taught
from eddie_vision.objects import presets as object_presets
from eddie_vision.places import presets as place_presets
from eddie_vision.sim.renderer import BASELINE
from eddie_vision.sim.world import World

_BINNING = 2


class DirectRig:
    """Both the head and the cameras of `gaze.ports`."""

    def __init__(
        self, world: World, limits: Limits = D46_LIMITS, stereo: bool = True, metric: bool = True
    ) -> None:
        self.world = world
        self._limits, self._stereo, self._metric = limits, stereo, metric
        self._gaze = Gaze()

    def limits(self) -> Limits:
        return self._limits

    def gaze(self) -> Gaze:
        return self._gaze

    def turn(self, gaze: Gaze) -> None:
        self._gaze = Gaze(*map(float, np.round(np.divide(gaze, D46_STEP)) * D46_STEP))

    set_off = turn

    def peripheral(self) -> StereoView:
        lens = self.world.lens.binned(_BINNING)
        size = (lens.width, lens.height)
        images = [
            cv2.resize(i, size, interpolation=cv2.INTER_AREA) for i in self.world.expose(self._gaze)
        ]
        return self._view(images, [lens, lens])

    def foveal(self, left: Box, right: Box) -> StereoView:
        boxes = np.multiply([left, right], _BINNING).tolist()
        pair = zip(self.world.expose(self._gaze), boxes, strict=True)
        images = [image[y : y + h, x : x + w].copy() for image, (x, y, w, h) in pair]
        return self._view(images, [self.world.lens.window(*box) for box in boxes])

    def _view(self, images: list, lenses: list) -> StereoView:
        left = Eye(lenses[0], self._gaze, BASELINE / 2)
        view = StereoView(images[0], left, metric=self._metric)
        right = Eye(lenses[1], self._gaze, -BASELINE / 2)
        return replace(view, right=images[1], right_eye=right) if self._stereo else view


def direct_agent(rig: DirectRig, memory: Path, preset: str = "default") -> Agent:
    store = Store(memory)
    eyes, object_map = Acquirer(rig, rig, store, preset), ObjectMap(store)

    novelty = Novelty() if rig.limits().fixed and preset != "paper" else None

    def look(inhibit: bool) -> Glance:
        view = eyes.model.correct(rig.peripheral())
        glance = attend(view, object_map.entries(), preset, inhibit, novelty)[0]
        if novelty:  # there is no idle time here in which to remember views
            novelty.remember(view.left)
        return glance

    objects = Taught(object_presets.empty(preset), Lessons(store, "objects"))
    places = Taught(place_presets.empty(), Lessons(store, "places"))
    body = Body(eyes, look, objects, places, object_map, halt=lambda: None)
    return Agent(body, Record(), threading.Event())
