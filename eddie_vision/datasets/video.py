"""A video file as a sequence, with the label file of the same name beside it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import cv2

from eddie_vision.datasets.frames import FIRST_STAMP, SECOND, Frame, FrameSequence
from eddie_vision.datasets.labels import LABEL_SUFFIXES, only_label_file
from eddie_vision.datasets.timeline import Timeline
from eddie_vision.errors import EddieError

VIDEO_SUFFIXES = (".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm")
_COUNT_ERROR = 0.02  # some containers only estimate their number of frames


class Video(FrameSequence):
    def __init__(self, path: Path, labels: Path | None, *, rooms: bool) -> None:
        super().__init__(path)
        with self._capture() as capture:
            self._length = int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
            rate = capture.get(cv2.CAP_PROP_FPS)
            if self._length <= 0:  # a recording that was streamed to its file
                self._length = sum(1 for _ in iter(capture.grab, False))
        labels = (labels or self._find_labels()) if rooms else None
        self._timeline = labels and Timeline(labels, self._length, self._length / (rate or 1))
        self.labelled = bool(labels)

    def __len__(self) -> int:
        return self._length

    def _read(self) -> Iterator[Frame | EddieError]:
        with self._capture() as capture:
            for index in count():
                found, image = capture.read()
                if not found:
                    break
                seconds = round(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 6)
                room = self._timeline.room(index, seconds) if self._timeline else None
                stamp = FIRST_STAMP + round(seconds * SECOND)
                yield Frame(f"{self.path.name}#{index}", stamp, image, room=room)
        if index < self._length * (1 - _COUNT_ERROR) - 1:
            yield EddieError(f"{self.path} is damaged: it ends at frame {index} of {self._length}")

    @contextmanager
    def _capture(self) -> Iterator[cv2.VideoCapture]:
        capture = cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG)
        try:
            if not capture.isOpened():
                raise EddieError(f"{self.path}: not a video, or damaged")
            yield capture
        finally:
            capture.release()

    def _find_labels(self) -> Path | None:
        found = [
            file
            for file in sorted(self.path.parent.iterdir())
            if file.stem in (self.path.stem, self.path.name)
            and file.suffix.lower() in LABEL_SUFFIXES
        ]
        return only_label_file(found)
