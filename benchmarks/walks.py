"""Sequences of any length, made from photos: each photo is a room, and a window walks over it."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import cv2
import numpy as np
import skimage.data

from eddie_vision.arrays import Image
from eddie_vision.datasets.frames import ASSUMED_PERIOD, FIRST_STAMP, Frame, FrameSequence

PHOTOS = ("astronaut", "chelsea", "coffee", "rocket", "immunohistochemistry")
GREY_PHOTOS = ("camera", "brick", "coins", "gravel")


def photos(count: int) -> dict[str, Image]:
    """Up to nine of those that scikit-image ships."""
    loaded = {name: getattr(skimage.data, name)() for name in (PHOTOS + GREY_PHOTOS)[:count]}
    return {
        name: cv2.cvtColor(photo, cv2.COLOR_RGB2BGR if photo.ndim == 3 else cv2.COLOR_GRAY2BGR)
        for name, photo in loaded.items()
    }


class Walk(FrameSequence):
    labelled = True

    def __init__(
        self,
        rooms: Mapping[str, Image],
        frames: int,
        *,
        size: tuple[int, int] = (640, 480),
        seed: int = 0,
        stereo: bool = False,
    ) -> None:
        """`frames` in each room."""
        super().__init__(Path("walk"))
        self._rooms, self._frames, self._size, self._seed = rooms, frames, size, seed
        self.stereo = stereo

    def __len__(self) -> int:
        return len(self._rooms) * self._frames

    def _read(self) -> Iterator[Frame]:
        random, stamp = np.random.default_rng(self._seed), FIRST_STAMP
        for room, photo in self._rooms.items():
            for step in range(self._frames):
                angle = 2 * np.pi * step / self._frames
                corner = 0.25 + 0.2 * np.array([np.cos(angle), np.sin(angle)])
                x, y = np.clip(corner + random.normal(0, 0.02, 2), 0.02, 0.5)
                left, *right = (self._window(photo, x - o, y) for o in (0, 0.02)[: 1 + self.stereo])
                yield Frame(f"{room}{step}", stamp, left, next(iter(right), None), room)
                stamp += ASSUMED_PERIOD

    def _window(self, photo: Image, x: float, y: float) -> Image:
        height, width = photo.shape[:2]
        top, left = int(y * height), int(x * width)
        return cv2.resize(photo[top : top + height // 2, left : left + width // 2], self._size)
