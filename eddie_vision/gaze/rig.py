"""Head geometry: between pixels and the head's base frame (x forward, y left, z up; metres)."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image

BASE_FRAME = "ptu_base_link"
TILT_AXIS_HEIGHT = 0.0905  # above the base, on a PTU-D46
EYE_HEIGHT = 0.06  # of the optical centres above the tilt axis
ASSUMED_FIELD_OF_VIEW = float(np.radians(60))  # across the width of an uncalibrated camera
ASSUMED_BASELINE = 0.12  # of an uncalibrated pair

HEAD_CENTRE = np.array([0.0, 0.0, TILT_AXIS_HEIGHT + EYE_HEIGHT])  # between the eyes, looking level
BODY_FROM_OPTICAL = np.array([[0.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0]])

Skew = tuple[float, float, float]
"""How the cameras sit askew on the head: a rotation vector about x, y and z, in radians."""
NO_SKEW: Skew = (0.0, 0.0, 0.0)


class Gaze(NamedTuple):
    """Joint angles in radians. Positive pan looks left, and positive tilt up."""

    pan: float = 0.0
    tilt: float = 0.0

    def base_from_head(self) -> Array:
        """The rotation of the part that carries the cameras."""
        cp, sp, ct, st = np.cos(self.pan), np.sin(self.pan), np.cos(self.tilt), np.sin(self.tilt)
        return np.array([[cp * ct, -sp, -cp * st], [sp * ct, cp, -sp * st], [st, 0.0, ct]])

    @classmethod
    def along(cls, direction: Array) -> "Gaze":
        x, y, z = direction
        return cls(float(np.arctan2(y, x)), float(np.arctan2(z, np.hypot(x, y))))


class Limits(NamedTuple):
    """The lowest and highest angles of the head. A fixed camera has all zeros."""

    low: Gaze = Gaze()
    high: Gaze = Gaze()

    @property
    def fixed(self) -> bool:
        return self.low == self.high

    def clip(self, gaze: Gaze) -> Gaze:
        return Gaze(*map(float, np.clip(gaze, self.low, self.high)))


D46_STEP = float(np.radians(185.1428 / 3600))
D46_LIMITS = Limits(Gaze(-3090 * D46_STEP, -907 * D46_STEP), Gaze(3090 * D46_STEP, 604 * D46_STEP))

Box = tuple[int, int, int, int]
"""Left, top, width and height, in pixels."""


@dataclass(frozen=True)
class Lens:
    """The pinhole model of a rectified image, in that image's pixels."""

    focal: float
    cx: float
    cy: float
    width: int
    height: int

    @classmethod
    def from_field_of_view(cls, width: int, height: int, across: float) -> "Lens":
        focal = float(width / 2 / np.tan(across / 2))
        return cls(focal, (width - 1) / 2, (height - 1) / 2, width, height)

    @property
    def field(self) -> tuple[float, float]:
        """The field of view across and down, in radians."""
        across, down = 2 * np.arctan(np.array([self.width, self.height]) / 2 / self.focal)
        return float(across), float(down)

    def window(self, x: int, y: int, width: int, height: int) -> "Lens":
        return replace(self, cx=self.cx - x, cy=self.cy - y, width=width, height=height)

    def binned(self, factor: int) -> "Lens":
        cx, cy = (self.cx + 0.5) / factor - 0.5, (self.cy + 0.5) / factor - 0.5
        return Lens(self.focal / factor, cx, cy, self.width // factor, self.height // factor)

    def inside(self, pixels: Array, margin: float = 0.0) -> Array:
        high = np.array([self.width, self.height]) - 1 - margin
        return ((pixels >= margin) & (pixels <= high)).all(axis=-1)

    def rays(self, pixels: Array) -> Array:
        """Points at depth 1 in the optical frame, for pixels of shape (..., 2)."""
        plane = (np.asarray(pixels, float) - (self.cx, self.cy)) / self.focal
        return np.concatenate([plane, np.ones_like(plane[..., :1])], axis=-1)

    def pixels(self, points: Array) -> Array:
        """Where points of the optical frame appear; NaN for those behind the camera."""
        depth = np.where(points[..., 2:] > 1e-6, points[..., 2:], np.nan)
        return points[..., :2] / depth * self.focal + (self.cx, self.cy)


@dataclass(frozen=True)
class Eye:
    """One camera at one gaze."""

    lens: Lens
    gaze: Gaze
    offset: float = 0.0  # metres to the left of the pan axis
    skew: Skew = NO_SKEW

    @property
    def head_from_cameras(self) -> Array:
        return cv2.Rodrigues(np.array(self.skew, float))[0]

    @property
    def base_from_optical(self) -> Array:
        return self.gaze.base_from_head() @ self.head_from_cameras @ BODY_FROM_OPTICAL

    @property
    def centre(self) -> Array:
        in_head = self.head_from_cameras[:, 1] * self.offset + (0.0, 0.0, EYE_HEIGHT)
        return self.gaze.base_from_head() @ in_head + (0.0, 0.0, TILT_AXIS_HEIGHT)

    def to_optical(self, points: Array) -> Array:
        return (points - self.centre) @ self.base_from_optical

    def project(self, points: Array) -> Array:
        """The pixels of base-frame points; NaN for those behind the camera."""
        return self.lens.pixels(self.to_optical(points))

    def unproject(self, pixels: Array, depth: Array | float) -> Array:
        """The base-frame points seen at pixels, `depth` along the optical axis."""
        optical = self.lens.rays(pixels) * np.asarray(depth)[..., None]
        return optical @ self.base_from_optical.T + self.centre

    def at_range(self, pixels: Array, distance: float) -> Array:
        """As `unproject`, for a distance along each ray."""
        return self.unproject(pixels, distance / np.linalg.norm(self.lens.rays(pixels), axis=-1))


@dataclass(frozen=True, eq=False)
class StereoView:
    """Rectified images, whole or foveal, with the geometry of their own exposure."""

    left: Image
    left_eye: Eye
    right: Image | None = None
    right_eye: Eye | None = None
    metric: bool = True  # false when the lens and the baseline are assumed
    stamp: int = 0  # ns

    @property
    def measures_depth(self) -> bool:
        """Whether this is a calibrated pair, whose rows line up."""
        return self.right is not None and self.metric

    def depth(self, disparity: Array | float) -> Array:
        """Depth from left x minus right x, each in its own image; infinite if too small."""
        assert self.right_eye is not None
        left, right = self.left_eye, self.right_eye
        parallax = np.asarray(disparity, float) - (left.lens.cx - right.lens.cx)
        with np.errstate(divide="ignore"):
            return left.lens.focal * (left.offset - right.offset) / np.maximum(parallax, 0.0)

    def disparity(self, depth: float) -> float:
        """The inverse of `depth`."""
        assert self.right_eye is not None
        left, right = self.left_eye, self.right_eye
        return left.lens.focal * (left.offset - right.offset) / depth + left.lens.cx - right.lens.cx
