"""The interfaces that object and place recognizers share, whatever their preset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from eddie_vision.arrays import Image
from eddie_vision.learning.answer import Answer


@dataclass(frozen=True, eq=False)
class View:
    """One picture of an object or a room. The mask, if known, is non-zero on the object."""

    image: Image
    mask: Image | None = None


class Recognizer(Protocol):
    @property
    def labels(self) -> list[str]:
        """The known labels, sorted."""

    def recognize(self, views: Sequence[View]) -> Answer:
        """One answer for several views of the same thing."""


@runtime_checkable
class Teachable(Recognizer, Protocol):
    """A recognizer that learns as it runs. Each change holds from the next answer on."""

    def teach(self, label: str, views: Sequence[View], lesson: int) -> None:
        """Adds views of one thing. `lesson` is a positive number that no other lesson has."""

    def relabel(self, lesson: int, label: str) -> None:
        """Gives the views of one lesson another label."""

    def rename(self, old: str, new: str) -> None:
        """Renames a label, merging it into `new` if that exists."""

    def forget(self, label: str) -> None: ...
