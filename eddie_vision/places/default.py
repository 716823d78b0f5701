"""The default place recognizer."""

from collections.abc import Hashable, Iterator, Sequence

from eddie_vision.arrays import Image
from eddie_vision.datasets.frames import FrameSequence
from eddie_vision.jobs import progress
from eddie_vision.learning.answer import NOTHING_KNOWN, Answer
from eddie_vision.learning.fused import FusedRecognizer
from eddie_vision.learning.gallery import Example
from eddie_vision.learning.model_file import ModelFile
from eddie_vision.learning.recognizer import View
from eddie_vision.places.cues import CUES, PlaceIndex
from eddie_vision.places.description import describe
from eddie_vision.places.filter import RoomFilter
from eddie_vision.places.recognizer import views_of

RUN = 5  # neighbouring frames that count as one lesson


class RoomRecognizer(FusedRecognizer):
    kind, preset = "places", "default"
    longest = 320
    cues, version = CUES, 2
    sure, sure_unknown = 0.5, 0.5
    describe = staticmethod(describe)

    def __init__(self) -> None:
        super().__init__()
        self._filter = RoomFilter()

    def make_index(self, examples: Sequence[Example]) -> PlaceIndex:
        return PlaceIndex(examples)

    def observe(self, left: Image, right: Image | None, stamp: int) -> Answer:
        if not self.examples:
            return NOTHING_KNOWN
        belief = self._filter.update(self.belief(views_of(left, right)), self.index().labels, stamp)
        return belief.answer(self.sure, self.sure_unknown)

    def reset(self) -> None:
        self._filter.reset()

    def _changed(self) -> None:
        super()._changed()
        self.reset()


def empty() -> RoomRecognizer:
    return RoomRecognizer()


def train(sequences: Sequence[FrameSequence]) -> RoomRecognizer:
    recognizer = empty()
    recognizer.study(_shown(sequences))
    return recognizer


def from_file(file: ModelFile) -> RoomRecognizer:
    recognizer = empty()
    recognizer.read(file)
    return recognizer


def _shown(sequences: Sequence[FrameSequence]) -> Iterator[tuple[str, Hashable, View]]:
    for walk, sequence in enumerate(sequences):
        for number, frame in enumerate(progress(sequence, "learning", len(sequence))):
            if frame.room is not None:
                for view in views_of(frame.left, frame.right):
                    yield frame.room, (walk, number // RUN, frame.room), view
