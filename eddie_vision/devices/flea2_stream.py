"""The video of one Flea2: its mode, its share of the bus and its frames."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from types import SimpleNamespace

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.devices import dc1394
from eddie_vision.devices.encodings import raw_pixels
from eddie_vision.devices.firewire import FirewireCamera, FirewireError
from eddie_vision.devices.flea2_settings import Flea2Settings
from eddie_vision.errors import EddieError

BAYER_PATTERNS = ("rggb", "gbrg", "grbg", "bggr")

_BAYER_REGISTER = 0x1040  # Point Grey's: four letters, for the present mode
_CYCLES = 8000  # a second, with one packet from a camera in each
_BUS_UNITS = 4915  # of bandwidth
_HEADROOM = 1.05  # so that the frame rate setting, and not the packet size, sets the pace
_BYTES = {"mono8": 1, "raw8": 1, "yuv422": 2, "mono16": 2, "raw16": 2, "rgb8": 3}  # a pixel
_FRAME_RATE = dc1394.FEATURES["frame_rate"]


class Stream:
    """Sets the camera up. Frames come between `start` and `stop`."""

    def __init__(self, camera: FirewireCamera, settings: Flea2Settings) -> None:
        self.camera = camera
        self._settings = settings
        camera("video_set_transmission", False)  # a driver that was killed leaves it on
        if settings.reset_on_open:
            camera("camera_reset")
        self._set_speed()
        self._mode = dc1394.MODES[settings.video_mode]
        offered = camera("video_get_supported_modes")
        self._require("video_mode", settings.video_mode, dc1394.MODES, offered)
        camera("video_set_mode", self._mode)
        coding = self._set_format7() if "format7" in settings.video_mode else self._set_fixed()
        self._encoding = self._encoding_of(coding)
        self._set_trigger()

    def start(self) -> None:
        try:
            buffers = self._settings.num_dma_buffers
            self.camera("capture_setup", buffers, dc1394.DEFAULT_CAPTURE_FLAGS)
        except FirewireError as error:
            if error.code not in (dc1394.NO_BANDWIDTH, dc1394.NO_CHANNEL):
                raise
            share = self.camera("video_get_bandwidth_usage") / _BUS_UNITS
            faster = "set iso_speed to 800 on a 1394b card, " * (self._settings.iso_speed < 800)
            raise EddieError(
                f"too little FireWire bandwidth: the camera {self.camera.guid} needs {share:.0%} "
                f"of the bus; {faster}lower frame_rate, choose a smaller video_mode, "
                "or end any other program that uses a camera"
            ) from error
        self.camera("video_set_transmission", True)

    def stop(self) -> None:
        with suppress(FirewireError):  # it may be unplugged
            self.camera("video_set_transmission", False)
        with suppress(FirewireError):
            self.camera("capture_stop")

    def frames(self) -> Iterator[tuple[int, tuple[Array, str]]]:
        """Those that wait: the bus's time of the first packet in ns, the pixels and encoding."""
        while pointer := self.camera("capture_dequeue", dc1394.POLL):
            frame = pointer[0]
            stamp = frame.timestamp * 1000 or time.time_ns()
            image = SimpleNamespace(
                data=np.ctypeslib.as_array(frame.image, (frame.image_bytes,)).copy(),
                width=frame.size[0],
                height=frame.size[1],
                step=frame.stride,
                encoding=self._encoding,
                is_bigendian=True,
            )
            self.camera("capture_enqueue", pointer)
            yield stamp, raw_pixels(image)

    def _set_speed(self) -> None:
        speed = self._settings.iso_speed
        if self.camera.can_use_1394b:
            self.camera("video_set_operation_mode", dc1394.B_MODE if speed > 400 else dc1394.LEGACY)
        elif speed > 400:
            raise EddieError(f"the camera {self.camera.guid} is 1394a; set iso_speed to 400")
        self.camera("video_set_iso_speed", dc1394.SPEEDS[speed])

    def _set_fixed(self) -> str:
        rate = self._settings.frame_rate
        offered = self.camera("video_get_supported_framerates", self._mode)
        self._require("frame_rate", rate, dc1394.RATES, offered)
        self.camera("video_set_framerate", dc1394.RATES[rate])
        if self.camera("feature_is_present", _FRAME_RATE):  # an earlier setting would cap the rate
            self.camera("feature_set_mode", _FRAME_RATE, dc1394.AUTO)
        return self._settings.video_mode.partition("_")[2]

    def _set_format7(self) -> str:
        camera, wanted, mode = self.camera, self._settings, self._mode
        offered = camera("format7_get_color_codings", mode)
        best = (name for name in ("raw8", "yuv422") if dc1394.CODINGS[name] in offered)
        coding = wanted.format7_color_coding or next(best, "mono8")
        self._require("format7_color_coding", coding, dc1394.CODINGS, offered)
        size = [side or dc1394.USE_MAXIMUM for side in (wanted.roi_width, wanted.roi_height)]
        region = (wanted.x_offset, wanted.y_offset, *size)
        try:
            camera("format7_set_roi", mode, dc1394.CODINGS[coding], dc1394.USE_MAXIMUM, *region)
        except FirewireError as error:
            cure = "roi_width, roi_height and the offsets must fit the sensor, in steps of 8 and 2"
            raise EddieError(f"{error}; {cure}") from error
        frame_bytes = math.prod(camera("format7_get_image_size", mode)) * _BYTES[coding]
        packet = wanted.format7_packet_size or frame_bytes * wanted.frame_rate * _HEADROOM / _CYCLES
        unit, largest = camera("format7_get_packet_parameters", mode)
        unit = unit or largest
        camera("format7_set_packet_size", mode, min(math.ceil(packet / unit) * unit, largest))
        self._set_format7_rate()
        return coding

    def _set_format7_rate(self) -> None:
        camera = self.camera
        if camera("feature_is_present", _FRAME_RATE) and camera(
            "feature_has_absolute_control", _FRAME_RATE
        ):
            camera("feature_set_power", _FRAME_RATE, True)
            camera("feature_set_mode", _FRAME_RATE, dc1394.MANUAL)
            camera("feature_set_absolute_control", _FRAME_RATE, True)
            low, high = camera("feature_get_absolute_boundaries", _FRAME_RATE)
            rate = min(max(self._settings.frame_rate, low), high)
            camera("feature_set_absolute_value", _FRAME_RATE, rate)

    def _set_trigger(self) -> None:
        camera, wanted = self.camera, self._settings
        if wanted.external_trigger:
            camera("external_trigger_set_mode", dc1394.TRIGGER_MODES[wanted.trigger_mode])
            camera("external_trigger_set_source", dc1394.TRIGGER_SOURCES[wanted.trigger_source])
            polarity = dc1394.TRIGGER_POLARITIES[wanted.trigger_polarity]
            camera("external_trigger_set_polarity", polarity)
        if camera("feature_is_present", dc1394.FEATURES["trigger"]):
            camera("external_trigger_set_power", wanted.external_trigger)

    def _encoding_of(self, coding: str) -> str:
        if coding in ("rgb8", "yuv422"):
            return coding
        pattern = self._settings.bayer_pattern
        with suppress(FirewireError):  # other makers' cameras have no such register
            letters = self.camera.register(_BAYER_REGISTER).to_bytes(4, "big")
            pattern = pattern or letters.decode("latin-1").lower()
        bits = 8 * _BYTES[coding]
        if pattern in BAYER_PATTERNS:
            return f"bayer_{pattern}{bits}"
        if coding.startswith("raw") and pattern != "yyyy":
            raise EddieError(f"the camera {self.camera.guid} names no order; set bayer_pattern")
        return f"mono{bits}"

    def _require(self, name: str, value: object, known: dict, offered: list[int]) -> None:
        if known.get(value) not in offered:
            valid = ", ".join(str(key) for key, number in known.items() if number in offered)
            raise EddieError(f"the {self.camera.model} has no {name} {value}; choose from {valid}")
