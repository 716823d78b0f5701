"""The interface of a place recognizer, whatever its preset."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from eddie_vision.arrays import Image
from eddie_vision.datasets.frames import Frame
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


def walk(
    recognizer: PlaceRecognizer, frames: Iterable[Frame], *, per_frame: bool = False
) -> Iterator[tuple[Frame, Answer]]:
    """Each frame with its answer. With `per_frame`, no answer uses an earlier frame."""
    recognizer.reset()
    for frame in frames:
        if per_frame:
            yield frame, recognizer.recognize(views_of(frame.left, frame.right))
        else:
            yield frame, recognizer.observe(frame.left, frame.right, frame.stamp)
