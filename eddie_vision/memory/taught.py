"""Keeps a recognizer in step with the lessons on disk, which are the truth."""

import logging
from collections.abc import Callable, Sequence

from eddie_vision.errors import EddieError
from eddie_vision.learning.answer import Answer
from eddie_vision.learning.recognizer import Recognizer, Teachable, View
from eddie_vision.memory.lessons import DamagedLessonError, Lessons
from eddie_vision.names import check_name, is_unnamed, unnamed_identity

MAX_VIEWS = 64  # in one lesson or one question
MAX_UNNAMED = 200  # lessons on strangers; the oldest make way, so that days of running fit
_DISCARDED = unnamed_identity("discarded")


class Taught:
    """Every change is written first and learnt second, so another process's changes arrive too.

    `model` identifies the file that the recognizer came from, if any. Not thread-safe.
    """

    def __init__(self, recognizer: Recognizer, lessons: Lessons, model: str = "") -> None:
        self._recognizer = recognizer
        self._lessons = lessons
        self._model = model
        self._learnt: dict[int, str] = {}
        self._refused: set[int] = set()
        self._edits_made = 0

    def labels(self) -> list[str]:
        self.catch_up()
        return self._recognizer.labels

    def recognize(self, views: Sequence[View]) -> Answer:
        self.catch_up()
        return self._recognizer.recognize(_counted(views))

    def teach(self, label: str, views: Sequence[View]) -> int:
        recognizer, label = self._teachable(), _checked(label)
        self.catch_up()
        lesson = self._lessons.add(label, _counted(views))
        try:
            recognizer.teach(label, views, lesson)
        except Exception:
            self._lessons.remove(lesson)
            raise
        self._learnt[lesson] = label
        strangers = [number for number, name in self._learnt.items() if is_unnamed(name)]
        for old in strangers[:-MAX_UNNAMED]:
            self._lessons.remove(old)
        return lesson

    def relabel(self, lesson: int, label: str) -> None:
        self._teachable()
        self._lessons.relabel(lesson, _checked(label))
        self.catch_up()

    def rename(self, label: str, new_label: str | None) -> None:
        """Renames or merges a label, or with None forgets it."""
        self._teachable()
        if label not in self.labels():
            raise EddieError(f"nothing is called {label!r}")
        self._lessons.rename(label, None if new_label is None else _checked(new_label), self._model)
        self.catch_up()

    def catch_up(self, running: Callable[[], bool] = lambda: True) -> None:
        """Learns whatever is on disk and not yet in the recognizer."""
        recognizer = self._recognizer
        if not isinstance(recognizer, Teachable):
            return
        if self._model:
            self._edit_model(recognizer)
        stored = self._lessons.labels()
        for lesson in [lesson for lesson in self._learnt if lesson not in stored]:
            recognizer.relabel(lesson, _DISCARDED)
            recognizer.forget(_DISCARDED)
            del self._learnt[lesson]
        for lesson, label in stored.items():
            if lesson not in self._learnt and lesson not in self._refused and running():
                self._learn(recognizer, lesson, label)
            elif self._learnt.get(lesson, label) != label:
                recognizer.relabel(lesson, label)
                self._learnt[lesson] = label

    def _learn(self, recognizer: Teachable, lesson: int, label: str) -> None:
        """Only a damaged lesson is left out. After any other fault, answers would be wrong."""
        try:
            views = self._lessons.views(lesson)
        except DamagedLessonError as error:
            logging.warning("leaving out lesson %d (%r): %s", lesson, label, error)
            self._refused.add(lesson)
            return
        recognizer.teach(label, views, lesson)
        self._learnt[lesson] = label

    def _edit_model(self, recognizer: Teachable) -> None:
        for label, new_label in self._lessons.model_edits(self._model)[self._edits_made :]:
            self._edits_made += 1
            if label == new_label or label not in recognizer.labels:
                continue
            affected = [lesson for lesson, name in self._learnt.items() if name == label]
            if new_label is None:
                recognizer.forget(label)
                self._learnt = {k: v for k, v in self._learnt.items() if k not in affected}
            else:
                recognizer.rename(label, new_label)
                self._learnt |= dict.fromkeys(affected, new_label)

    def _teachable(self) -> Teachable:
        if not isinstance(self._recognizer, Teachable):
            raise EddieError("this model's preset cannot be taught further; use the default one")
        return self._recognizer


def _checked(label: str) -> str:
    return label if is_unnamed(label) else check_name(label)


def _counted(views: Sequence[View]) -> Sequence[View]:
    if not 1 <= len(views) <= MAX_VIEWS:
        raise EddieError(f"give 1 to {MAX_VIEWS} views, not {len(views)}")
    return views
