"""What every camera gives the camera node."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from eddie_vision.arrays import Array, Image
from eddie_vision.devices.calibration import Calibration
from eddie_vision.devices.encodings import to_bgr

SIDES = ("left", "right")


@dataclass(frozen=True, eq=False)
class Exposure:
    """One frame from each camera, as the sensors gave it. `right` is None with one camera."""

    stamp: int  # ns since the epoch, at the start of the exposure
    left: Image
    right: Image | None = None
    encoding: str = "bgr8"  # a ROS image encoding
    calibration: Calibration | None = None  # from a source that knows its own

    @classmethod
    def of(
        cls, stamp: int, frames: Sequence[tuple[Array, str]], calibration: Calibration | None = None
    ) -> "Exposure":
        """From each camera's pixels and encoding. Encodings that differ become bgr8."""
        if len({encoding for _, encoding in frames}) > 1:
            frames = [(to_bgr(*frame), "bgr8") for frame in frames]
        right = frames[1][0] if len(frames) > 1 else None
        return cls(stamp, frames[0][0], right, frames[0][1], calibration)

    @property
    def images(self) -> list[Image]:
        return [self.left] if self.right is None else [self.left, self.right]


class CameraSource(Protocol):
    """One camera or a pair. A fault raises EddieError, with its cause and cure.

    After a fault the source is closed and opened again. A subclass inherits the defaults.
    """

    names: Sequence[str] = ()  # once open, the names under which the calibrations are stored
    warning: str = ""  # a fault that the source works around

    def open(self) -> None:
        return

    def read(self, timeout: float) -> Exposure | None:
        """The next exposure, or None if there is none within `timeout` seconds."""

    def close(self) -> None:
        """Also called after an `open` that failed."""
        return

    def counts(self) -> Mapping[str, object]:
        """Figures for the diagnostics."""
        return {}
