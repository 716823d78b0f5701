"""A sequence of frames, whatever holds it. Frames are read as they are asked for."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from eddie_vision.arrays import Image
from eddie_vision.devices.calibration import Calibration
from eddie_vision.errors import EddieError

SECOND = 10**9
FIRST_STAMP = SECOND  # of frames with no time of their own: ROS takes 0 for "no time yet"
ASSUMED_PERIOD = SECOND // 5  # COLD's and IDOL2's
ROOM_TOPIC, NAME_TOPIC = "ground_truth/room", "ground_truth/frame"


@dataclass(frozen=True, eq=False)
class Frame:
    name: str
    stamp: int  # ns
    left: Image
    right: Image | None = None
    room: str | None = None
    files: tuple[Path, ...] = ()  # left, then right, where the images are files

    @property
    def images(self) -> list[Image]:
        return [self.left] if self.right is None else [self.left, self.right]


class FrameSequence(ABC):
    """Iterating gives the frames in time order, holding one at a time, and may be repeated.

    A frame that cannot be read is named in the log, listed in `broken` and left out.
    """

    stereo = False
    labelled = False  # whether any frame has a room

    def __init__(self, path: Path) -> None:
        self.path = path
        self.broken: list[str] = []

    @abstractmethod
    def __len__(self) -> int:
        """The number of frames, broken ones included."""

    @abstractmethod
    def _read(self) -> Iterator[Frame | EddieError]: ...

    def calibration(self) -> Calibration:
        """Of the cameras, where known."""
        return Calibration()

    def __iter__(self) -> Iterator[Frame]:
        self.broken, good = [], 0
        for item in self._read():
            if isinstance(item, Frame):
                good += 1
                yield item
            else:
                logging.warning("%s", item)
                self.broken.append(str(item))
        if not good:
            raise EddieError(f"{self.path}: no frame can be read")
        if self.broken:
            total = good + len(self.broken)
            logging.warning("%s: left out %d of %d frames", self.path, len(self.broken), total)

    def require_labels(self) -> None:
        if not self.labelled:
            raise EddieError(
                f"{self.path} names no rooms: add labels.txt with `<file> <room>` lines, "
                "give --labels, or use a folder for each room"
            )
