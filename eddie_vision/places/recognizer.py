"""The interface of a place recognizer, whatever its preset."""

from pathlib import Path
from typing import Protocol

from eddie_vision.arrays import Image
from eddie_vision.learning.answer import Answer
from eddie_vision.learning.recognizer import Recognizer, View


class PlaceRecognizer(Recognizer, Protocol):
    """`recognize` answers for one frame alone; its views are the left, then the right if any."""

    def observe(self, left: Image, right: Image | None, stamp: int) -> Answer:
        """The answer for the next frame of a walk, which may use earlier ones. `stamp` is in ns."""

    def reset(self) -> None:
        """Forgets the earlier frames."""

    def save(self, path: Path) -> None: ...


def views_of(left: Image, right: Image | None) -> list[View]:
    return [View(image) for image in (left, right) if image is not None]
