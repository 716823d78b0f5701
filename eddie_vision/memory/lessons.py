"""The lessons in a store: each a label and the images that it was taught with."""

import time
from collections.abc import Sequence

import cv2
import numpy as np

from eddie_vision.arrays import Image
from eddie_vision.errors import EddieError
from eddie_vision.learning.recognizer import View
from eddie_vision.memory.store import Store


class DamagedLessonError(EddieError):
    pass


class Lessons:
    """Those of one kind: "objects" or "places"."""

    def __init__(self, store: Store, kind: str) -> None:
        self._store = store
        self._kind = kind

    def labels(self) -> dict[int, str]:
        """The label of each lesson, the oldest first."""
        with self._store.reading() as db:
            query = "SELECT id, label FROM lessons WHERE kind = ? ORDER BY id"
            return dict(db.execute(query, (self._kind,)))

    def views(self, lesson: int) -> list[View]:
        with self._store.reading() as db:
            query = "SELECT image, mask FROM views WHERE lesson = ? ORDER BY rowid"
            rows = db.execute(query, (lesson,)).fetchall()
        return [View(self._decode(i), self._decode(m) if m else None) for i, m in rows]

    def add(self, label: str, views: Sequence[View]) -> int:
        rows = [(_encode(v.image), None if v.mask is None else _encode(v.mask)) for v in views]
        with self._store.writing() as db:
            lesson = db.execute(
                "INSERT INTO lessons (kind, label, time) VALUES (?, ?, ?)",
                (self._kind, label, time.time()),
            ).lastrowid
            db.executemany("INSERT INTO views VALUES (?, ?, ?)", [(lesson, *row) for row in rows])
        return lesson

    def remove(self, lesson: int) -> None:
        with self._store.writing() as db:
            db.execute("DELETE FROM lessons WHERE id = ?", (lesson,))

    def relabel(self, lesson: int, label: str) -> None:
        with self._store.writing() as db:
            query = "UPDATE lessons SET label = ? WHERE id = ? AND kind = ?"
            if not db.execute(query, (label, lesson, self._kind)).rowcount:
                raise EddieError(f"there is no lesson {lesson}")

    def rename(self, label: str, new_label: str | None, model: str = "") -> None:
        """Renames a label, or with None forgets it; in the named model file as well."""
        where, which = "WHERE kind = ? AND label = ?", (self._kind, label)
        with self._store.writing() as db:
            if new_label is None:
                db.execute(f"DELETE FROM lessons {where}", which)
            else:
                db.execute(f"UPDATE lessons SET label = ? {where}", (new_label, *which))
            if model:
                db.execute(
                    "INSERT INTO model_edits (model, label, new_label) VALUES (?, ?, ?)",
                    (model, label, new_label),
                )

    def model_edits(self, model: str) -> list[tuple[str, str | None]]:
        with self._store.reading() as db:
            query = "SELECT label, new_label FROM model_edits WHERE model = ? ORDER BY id"
            return db.execute(query, (model,)).fetchall()

    def _decode(self, data: bytes) -> Image:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
        if image is None:
            raise DamagedLessonError(f"an image in {self._store.path} is damaged")
        return image


def _encode(image: Image) -> bytes:
    return cv2.imencode(".png", image)[1].tobytes()
