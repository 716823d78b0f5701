"""What every camera gives the camera node."""

from dataclasses import dataclass
from typing import Protocol

from eddie_vision.arrays import Image

SIDES = ("left", "right")


@dataclass(frozen=True, eq=False)
class Exposure:
    """One frame from each camera, as the sensors gave it. `right` is None with one camera."""

    stamp: int  # ns since the epoch, at the start of the exposure
    left: Image
    right: Image | None = None
    encoding: str = "bgr8"  # a ROS image encoding

    @property
    def images(self) -> list[Image]:
        return [self.left] if self.right is None else [self.left, self.right]


class CameraSource(Protocol):
    """One camera or a pair. A fault raises EddieError, with its cause and cure."""

    def open(self) -> None: ...

    def read(self, timeout: float) -> Exposure | None:
        """The next exposure, or None if there is none within `timeout` seconds."""

    def close(self) -> None: ...
