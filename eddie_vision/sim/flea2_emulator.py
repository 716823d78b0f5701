"""Two Flea2 cameras behind a stand-in for libdc1394, on which the real driver runs.

Building the stand-in needs a C compiler and the library's headers (libdc1394-dev).
"""

import atexit
import ctypes as c
import mmap
import shutil
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np

from eddie_vision.arrays import Image
from eddie_vision.devices.dc1394 import FEATURES, SPEEDS
from eddie_vision.devices.firewire import LIBRARY_VARIABLE

SENSOR_SIZE = (1032, 776)
GUIDS = ("00b09d0100a00001", "00b09d0100a00002")


@cache
def _library() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="eddie-"))
    atexit.register(shutil.rmtree, folder)
    library, source = folder / "libdc1394-emulator.so", Path(__file__).with_suffix(".c")
    subprocess.run(["cc", "-O2", "-Wall", "-shared", "-fPIC", source, "-o", library], check=True)
    return library


def _words(names: str) -> list[tuple[str, type]]:
    return [(name, c.c_uint32) for name in names.split()]


class Feature(c.Structure):
    _fields_ = _words("off automatic absolute value second_value")


class Device(c.Structure):
    """One camera. Its first words are faults and circumstances to set; the rest, its registers."""

    _fields_ = (
        *((name, c.c_uint64) for name in ("guid", "shown_at", "delivered_at")),
        *_words("plugged replugs silent frames_to_lose lag bayer automatic_value"),
        *_words("b_mode speed mode coding packet left top width height transmitting"),
        ("rate", c.c_float),
        ("features", Feature * 22),
        ("picture", c.c_uint8 * 3 * SENSOR_SIZE[0] * SENSOR_SIZE[1]),
    )

    def feature(self, name: str) -> Feature:
        return self.features[FEATURES[name] - FEATURES["brightness"]]

    def show(self, image: Image) -> None:
        """Puts a picture in the sensor's top left corner."""
        np.ctypeslib.as_array(self.picture)[: image.shape[0], : image.shape[1]] = image

    def unplug(self) -> None:
        self.plugged = self.transmitting = 0
        self.replugs += 1


class Bus(c.Structure):
    _fields_ = (*_words("card_speed units_taken_by_others"), ("devices", Device * 2))


class Flea2Emulator:
    """A driver that has the variables of `environment` finds these cameras."""

    def __init__(self, folder: Path) -> None:
        state = folder / "flea2-emulator"
        self.environment = {LIBRARY_VARIABLE: str(_library()), "EDDIE_FLEA2_EMULATOR": str(state)}
        with state.open("w+b") as file:
            file.truncate(c.sizeof(Bus))
            self.bus = Bus.from_buffer(mmap.mmap(file.fileno(), 0))
        self.bus.card_speed = SPEEDS[800]
        self.left, self.right = self.bus.devices
        for device, guid in zip(self.bus.devices, GUIDS, strict=True):
            device.guid, device.plugged = int(guid, 16), 1
            device.bayer, device.automatic_value = int.from_bytes(b"RGGB", "big"), 300

    def expose(self, left: Image, right: Image, stamp: int) -> None:
        """Delivers one pair as exposed at `stamp` (ns). The cameras then stop running freely."""
        for device, image in ((self.left, left), (self.right, right)):
            device.show(image)
            device.shown_at = stamp // 1000
        deadline = time.monotonic() + 1
        while time.monotonic() < deadline and any(
            device.delivered_at != device.shown_at for device in self.bus.devices
        ):
            time.sleep(0.005)
