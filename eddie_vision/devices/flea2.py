"""A pair of Point Grey Flea2 cameras on FireWire, or one of them."""

import select
import time
from collections import deque
from collections.abc import Mapping
from contextlib import ExitStack, closing

from eddie_vision.arrays import Array
from eddie_vision.devices.camera import CameraSource, Exposure
from eddie_vision.devices.firewire import Bus, FirewireCamera, why_no_camera
from eddie_vision.devices.flea2_features import SharedFeatures
from eddie_vision.devices.flea2_settings import Flea2Settings
from eddie_vision.devices.flea2_stream import Stream
from eddie_vision.devices.pairing import Cadence, Pairing
from eddie_vision.errors import EddieError

PATIENCE = 2.5  # seconds without a frame, beyond a frame's own period
_UPKEEP_PERIOD = 0.2  # seconds between copies of the left camera's settings to the right one
_LOCKED = 2_000_000  # ns; cameras on one bus keep within 125 microseconds of each other


class Flea2(CameraSource):
    """Without its right camera it goes on with the left, and takes the right back when it can."""

    def __init__(self, settings: Flea2Settings) -> None:
        self._settings = settings
        self._left, self._right = settings.guid_left, settings.guid_right
        self._wants_pair = bool(self._right or not self._left)
        self._held = ExitStack()
        self._cadence = Cadence()

    def open(self) -> None:
        self._bus = self._held.enter_context(closing(Bus()))
        self.names = self._choose(self._bus.guids())
        cameras = [
            self._held.enter_context(closing(FirewireCamera(self._bus, guid)))
            for guid in self.names
        ]
        self._streams = [Stream(camera, self._settings) for camera in cameras]
        self._features = SharedFeatures(cameras, self._settings.features)
        for stream in self._streams:
            self._held.callback(stream.stop)
            stream.start()
        self._pairing: Pairing[tuple[Array, str]] = Pairing()
        self._ready: deque[Exposure] = deque(maxlen=self._settings.num_dma_buffers)
        self._paired = time.monotonic()
        self._heard = [self._paired] * len(cameras)
        self._next_upkeep = self._next_search = 0.0

    def read(self, timeout: float) -> Exposure | None:
        if time.monotonic() > self._next_upkeep:
            self._upkeep()
        deadline = time.monotonic() + timeout
        while not self._ready and (left := deadline - time.monotonic()) > 0:
            select.select([stream.camera for stream in self._streams], [], [], left)
            self._collect()
        if not self._ready:
            self._check_silence()
            return None
        return self._ready.popleft()

    def close(self) -> None:
        self._held.close()

    def counts(self) -> Mapping[str, object]:
        return {
            "frame rate": f"{self._cadence.rate:.1f}",
            "dropped": self._cadence.missed,
            "skew (us)": self._pairing.skew // 1000,
            **{name: " ".join(map(str, v)) for name, v in self._features.values.items()},
        }

    def _choose(self, found: list[str]) -> list[str]:
        if not found:
            raise EddieError(why_no_camera())
        others = [guid for guid in found if guid not in (self._left, self._right)]
        if len(found) > 2 and self._wants_pair and not (self._left and self._right):
            raise EddieError(f"set guid_left and guid_right: the cameras are {', '.join(found)}")
        left = self._left or (others.pop(0) if others else "")
        if left not in found:
            raise EddieError(
                f"the left camera {left} is missing; plug it in, or set guid_left "
                f"(cameras here: {', '.join(found)})"
            )
        right = self._right or (others[0] if others and self._wants_pair else "")
        if right not in found:
            return [left]
        self._left, self._right = left, right  # so that a lone right camera never becomes the left
        return [left, right]

    def _collect(self) -> None:
        for side, stream in enumerate(self._streams):
            for stamp, frame in stream.frames():
                self._heard[side] = time.monotonic()
                if len(self._streams) == 1:
                    self._deliver(stamp, frame)
                elif pair := self._pairing.add(side, stamp, frame):
                    self._deliver(*pair)

    def _deliver(self, stamp: int, *frames: tuple[Array, str]) -> None:
        self._paired = time.monotonic()
        self._cadence.add(stamp)
        shift = round((self._settings.time_offset - self._shutter_time) * 1e9)
        self._ready.append(Exposure.of(stamp + shift, frames))

    def _upkeep(self) -> None:
        now = time.monotonic()
        self._next_upkeep = now + _UPKEEP_PERIOD
        alone = self._wants_pair and len(self._streams) == 1
        if alone and now > self._next_search:
            self._next_search = now + 1
            if len(self._choose(self._bus.guids())) > 1:
                raise EddieError("a second camera has appeared; starting again with both")
        for stream in self._streams:
            stream.camera("video_get_transmission")  # raises if it was unplugged
        self._features.follow()
        self._shutter_time = self._features.shutter_time() or 1 / self._settings.frame_rate
        self.warning = ""
        if alone:
            right = f"the right camera {self._right}" if self._right else "a second camera"
            self.warning = f"using one camera, so without distances; plug in {right}"
        elif self._pairing.skew > _LOCKED:
            self.warning = "the cameras do not expose together; put both on one FireWire card"

    def _check_silence(self) -> None:
        limit = time.monotonic() - PATIENCE - 1 / self._settings.frame_rate
        for stream, heard in zip(self._streams, self._heard, strict=True):
            if heard < limit:
                cure = "try another cable, and check the card's power lead"
                if self._settings.external_trigger:
                    cure = "check its trigger signal, or set external_trigger to false"
                elif self._settings.iso_speed > 400:
                    cure = "if the card or a cable is 1394a, set iso_speed to 400"
                raise EddieError(f"the camera {stream.camera.guid} opens but sends nothing; {cure}")
        if self._paired < limit - PATIENCE:
            raise EddieError("the cameras' frames never coincide; put both on one FireWire card")
