"""The simulator as a camera source: it renders where the emulated head points."""

import time
from collections.abc import Callable

from eddie_vision.devices.calibration import Calibration
from eddie_vision.devices.camera import CameraSource, Exposure
from eddie_vision.gaze.rig import Gaze
from eddie_vision.sim.renderer import BASELINE
from eddie_vision.sim.world import World

_STILL_PERIOD = 1 / 15
_MOVING_PERIOD = 1.0  # each new pose costs a software render, and gaze control uses none of these
_POLL = 0.015


class SimulatedCameras(CameraSource):
    def __init__(self, world: World, gaze: Callable[[], Gaze]) -> None:
        self._world, self._gaze = world, gaze
        self._calibration = Calibration.from_lens(world.lens, BASELINE)
        self._exposed = 0.0

    def open(self) -> None:
        self._world.expose(self._gaze())  # the first render is slow

    def read(self, timeout: float) -> Exposure | None:
        time.sleep(max(0.0, self._exposed + _STILL_PERIOD - _POLL - time.monotonic()))
        before = self._gaze()
        time.sleep(_POLL)
        stamp, gaze = time.time_ns(), self._gaze()
        if gaze != before and time.monotonic() - self._exposed < _MOVING_PERIOD:
            return None
        self._exposed = time.monotonic()
        return Exposure(stamp, *self._world.expose(gaze), calibration=self._calibration)

    def close(self) -> None:
        self._world.close()
