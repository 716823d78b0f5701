"""A camera's calibration, with the meaning that sensor_msgs/CameraInfo gives it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import Lens

_COEFFICIENTS = {
    "plumb_bob": (4, 5, 8, 12, 14),
    "rational_polynomial": (8, 12, 14),
    "equidistant": (4,),
}


@dataclass(frozen=True, eq=False)
class CameraCalibration:
    width: int
    height: int
    k: Array  # 3 x 3, of the raw image
    d: Array
    r: Array  # 3 x 3, from the raw optical frame to the rectified one
    p: Array  # 3 x 4, of the rectified image
    model: str = "plumb_bob"

    def __post_init__(self) -> None:
        if self.model not in _COEFFICIENTS:
            known = ", ".join(_COEFFICIENTS)
            raise EddieError(f"the distortion model {self.model!r} is not one of {known}")
        if self.d.any() and self.d.size not in _COEFFICIENTS[self.model]:
            raise EddieError(f"{self.model} cannot have {self.d.size} distortion coefficients")
        finite = all(np.isfinite(matrix).all() for matrix in (self.k, self.d, self.r, self.p))
        focals = (self.k[0, 0], self.k[1, 1], self.p[0, 0], self.p[1, 1])
        if not finite or min(*focals, self.width, self.height) <= 0:
            raise EddieError("a calibration needs finite numbers, and focal lengths above zero")
        if not np.allclose(self.r @ self.r.T, np.eye(3), atol=1e-2):
            raise EddieError("the rectification matrix is not a rotation")

    @classmethod
    def from_lens(cls, lens: Lens, baseline: float = 0.0) -> "CameraCalibration":
        """A perfect camera, `baseline` metres to the right of the left one."""
        k = np.array([[lens.focal, 0, lens.cx], [0, lens.focal, lens.cy], [0, 0, 1.0]])
        p = np.column_stack([k, [0.0 - lens.focal * baseline, 0, 0]])
        return cls(lens.width, lens.height, k, np.zeros(5), np.eye(3), p)

    @property
    def lens(self) -> Lens:
        """Of the images that `rectify` gives, whose pixels are square."""
        focal, cx, cy = map(float, (self.p[0, 0], self.p[0, 2], self.p[1, 2]))
        return Lens(focal, cx, cy, self.width, self.height)

    @property
    def baseline(self) -> float:
        """Metres to the right of the left camera."""
        return float(-self.p[0, 3] / self.p[0, 0])

    @cached_property
    def rectified(self) -> "CameraCalibration":
        """The calibration of the images that `rectify` gives."""
        return self.from_lens(self.lens, self.baseline)

    def part(self, x: int, y: int, width: int, height: int, binning: int) -> "CameraCalibration":
        """The calibration of a window, given in full-size pixels, after binning."""
        scale = 1 / binning
        shift = (0.5 - np.array([x, y])) * scale - 0.5
        change = np.array([[scale, 0, shift[0]], [0, scale, shift[1]], [0, 0, 1]])
        size = {"width": width // binning, "height": height // binning}
        return replace(self, k=change @ self.k, p=change @ self.p, **size)  # type: ignore[arg-type]

    def rectify(self, image: Image, window: tuple[slice, slice] = np.s_[:, :]) -> Image:
        """Those rows and columns of the rectified image."""
        if self._maps is None:
            return image[window]
        whole, fraction = (part[window] for part in self._maps)
        return cv2.remap(image, whole, fraction, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    @cached_property
    def _maps(self) -> tuple[Array, Array] | None:
        wanted, fisheye = self.rectified.k, self.model == "equidistant"
        same = np.allclose(self.k, wanted) and np.allclose(self.r, np.eye(3))
        if same and not self.d.any() and not fisheye:
            return None
        make = (cv2.fisheye if fisheye else cv2).initUndistortRectifyMap
        d = self.d if self.d.any() else np.zeros(4)
        return make(self.k, d, self.r, wanted, (self.width, self.height), cv2.CV_16SC2)


class Calibration(NamedTuple):
    """Of the head's cameras. One that is absent or uncalibrated has None."""

    left: CameraCalibration | None = None
    right: CameraCalibration | None = None

    @classmethod
    def from_lens(cls, lens: Lens, baseline: float) -> "Calibration":
        """A perfect pair."""
        return cls(CameraCalibration.from_lens(lens), CameraCalibration.from_lens(lens, baseline))
