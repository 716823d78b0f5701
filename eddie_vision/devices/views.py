"""The rectified views of an exposure: peripheral (all of it, binned) and foveal (a window)."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.devices import encodings
from eddie_vision.devices.calibration import CameraCalibration
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import Box

PERIPHERAL_WIDTH = 640  # at most


@dataclass(frozen=True, eq=False)
class Frame:
    """One camera's part of an exposure. Each view is computed when first asked for."""

    pixels: Array
    encoding: str
    calibration: CameraCalibration | None  # None leaves the views unrectified

    @property
    def size(self) -> tuple[int, int]:
        return encodings.image_size(self.pixels, self.encoding)

    @property
    def binning(self) -> int:
        return math.ceil(self.size[0] / PERIPHERAL_WIDTH)

    @cached_property
    def colour(self) -> Image:
        return encodings.to_bgr(self.pixels, self.encoding)

    @cached_property
    def peripheral(self) -> Image:
        image, factor = self.colour, self.binning
        if factor > 1:
            width, height = (max(1, side // factor) for side in self.size)
            whole_bins = image[: height * factor, : width * factor]
            image = cv2.resize(whole_bins, (width, height), interpolation=cv2.INTER_AREA)
        return _binned(self.calibration, factor).rectify(image) if self.calibration else image

    def foveal(self, window: Box) -> tuple[Image, Box]:
        """The part of the window that lies in the image, and where that is."""
        (x, y, width, height), size = window, self.size
        width, height = min(width, size[0] - x), min(height, size[1] - y)
        if min(width, height) <= 0:
            raise EddieError(f"the window {window} holds none of the {size[0]} x {size[1]} image")
        part = np.s_[y : y + height, x : x + width]
        colour = self.colour
        image = self.calibration.rectify(colour, part) if self.calibration else colour[part]
        return image, (x, y, width, height)


@lru_cache(maxsize=4)
def _binned(calibration: CameraCalibration, factor: int) -> CameraCalibration:
    return calibration.part(0, 0, calibration.width, calibration.height, factor)
