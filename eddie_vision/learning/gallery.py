"""The examples that a recognizer has been shown, their edits, and their place in a model file."""

import hashlib
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import cv2
import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.datasets.images import shrink
from eddie_vision.errors import EddieError
from eddie_vision.jobs import share_out
from eddie_vision.learning.model_file import ModelFile
from eddie_vision.learning.recognizer import View

Description = Mapping[str, Array]
"""What the cues make of one view. Only the first axis of an array may vary between views."""


@dataclass(eq=False)
class Example:
    label: str
    lesson: int  # shared by near copies; negative if it came from a folder, sequence or file
    picture: Description  # a reduced JPEG, and a PNG of the mask or no bytes
    description: Description


class Gallery(ABC):
    """The part of `Teachable` that does not depend on the cues."""

    kind: ClassVar[str]
    preset: ClassVar[str]
    longest: ClassVar[int]  # pixels: a larger view is reduced first
    cues: ClassVar[tuple[str, ...]]
    version: ClassVar[int]  # of the cues and priors; a file with others is learnt from its pictures

    def __init__(self) -> None:
        self.examples: list[Example] = []

    @staticmethod
    @abstractmethod
    def describe(view: View) -> Description: ...

    @classmethod
    def describe_taught(cls, view: View) -> Description:
        """A view that is taught may be worth more work than one that is asked about."""
        return cls.describe(view)

    @abstractmethod
    def _changed(self) -> None:
        """Called after each change of the examples."""

    def _learnt(self) -> Description:
        """What a model file holds beside the examples, to save learning it again."""
        return {}

    def _restore(self, learnt: Description) -> None:
        self._changed()

    @property
    def labels(self) -> list[str]:
        return sorted({example.label for example in self.examples})

    def teach(self, label: str, views: Sequence[View], lesson: int) -> None:
        self._add((label, lesson, view) for view in views)

    def study(self, shown: Iterable[tuple[str, Hashable, View]]) -> None:
        """Adds many views, each with its label and a key that near copies share."""
        first = min([0, *(example.lesson for example in self.examples)]) - 1
        numbers: dict[Hashable, int] = {}
        self._add(
            (label, numbers.setdefault(key, first - len(numbers)), view)
            for label, key, view in shown
        )

    def relabel(self, lesson: int, label: str) -> None:
        self._give_label(label, lambda example: example.lesson == lesson)

    def rename(self, old: str, new: str) -> None:
        self._give_label(new, lambda example: example.label == old)

    def forget(self, label: str) -> None:
        self.examples = [example for example in self.examples if example.label != label]
        self._changed()

    def save(self, path: Path) -> None:
        lessons = [example.lesson for example in self.examples]
        arrays = {
            "lessons": -1 - np.unique(lessons, return_inverse=True)[1],
            **_joined("picture", [example.picture for example in self.examples]),
            **_joined("cue", [example.description for example in self.examples]),
            **_joined("learnt", [self._learnt()]),
        }
        settings = {"labels": [e.label for e in self.examples], "cues": [self.version, *self.cues]}
        ModelFile(self.kind, self.preset, settings, arrays).save(path)

    def read(self, file: ModelFile) -> None:
        """Takes the examples of a model file, whichever release wrote it."""
        labels, lessons = map(str, file.settings["labels"]), file.arrays["lessons"].tolist()
        rows = zip(labels, lessons, _parted("picture", file.arrays), strict=True)
        if file.settings["cues"] == [self.version, *self.cues]:
            descriptions = _parted("cue", file.arrays)
            self.examples = [Example(*r, d) for r, d in zip(rows, descriptions, strict=True)]
            self._restore(next(iter(_parted("learnt", file.arrays)), {}))
        else:
            logging.warning("the model was made with other cues; learning again from its pictures")
            self.study((label, lesson, decoded(picture)) for label, lesson, picture in rows)

    def _give_label(self, label: str, chosen: Callable[[Example], bool]) -> None:
        for example in filter(chosen, self.examples):
            example.label = label
        self._changed()

    def _add(self, shown: Iterable[tuple[str, int, View]]) -> None:
        """All of the views or, on a fault, none. Any joblib backend can do the describing."""
        tasks = (
            (self.describe_taught, label, lesson, reduced(view, self.longest))
            for label, lesson, view in shown
        )
        self.examples += list(share_out(_example, tasks, at_once=16))
        self._changed()


def reduced(view: View, longest: int) -> View:
    """The view at working size. A mask that marks nothing, or everything, says nothing."""
    if not view.image.size:
        raise EddieError("a view's image is empty")
    image, mask = shrink(view.image, longest), view.mask
    if mask is None or not mask.any() or mask.all():
        return View(image)
    marked = (mask > 0).astype(np.uint8) * np.uint8(255)
    return View(image, cv2.resize(marked, image.shape[1::-1], interpolation=cv2.INTER_NEAREST))


def fingerprint(view: View) -> bytes:
    """Equal for views with equal content."""
    digest = hashlib.sha256(str(view.image.shape).encode())
    for pixels in (view.image, view.mask):
        digest.update(b"" if pixels is None else pixels.tobytes())
    return digest.digest()


def decoded(picture: Description) -> View:
    image = cv2.imdecode(picture["image"], cv2.IMREAD_COLOR)
    if image is None:
        raise ValueError("a stored picture is damaged")
    mask = cv2.imdecode(picture["mask"], cv2.IMREAD_GRAYSCALE) if picture["mask"].size else None
    return View(image, mask)


def _example(
    describe: Callable[[View], Description], label: str, lesson: int, view: View
) -> Example:
    picture = {
        "image": cv2.imencode(".jpg", view.image, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].ravel(),
        "mask": np.empty(0, np.uint8),
    }
    if view.mask is not None:
        picture["mask"] = cv2.imencode(".png", view.mask)[1].ravel()
    return Example(label, lesson, picture, describe(view))


def _joined(group: str, records: Sequence[Description]) -> dict[str, Array]:
    """Each field's arrays end to end, as `group.field`, and their lengths."""
    arrays = {}
    for field in records[0] if records else ():
        arrays[f"{group}.{field}"] = np.concatenate([record[field] for record in records])
        arrays[f"length.{group}.{field}"] = np.array([len(record[field]) for record in records])
    return arrays


def _parted(group: str, arrays: Mapping[str, Array]) -> Iterator[Description]:
    fields = {
        name.removeprefix(f"{group}."): np.split(array, np.cumsum(arrays[f"length.{name}"])[:-1])
        for name, array in arrays.items()
        if name.startswith(f"{group}.")
    }
    return (dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True))
