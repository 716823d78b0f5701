"""PicSOM's features of whole sequences. They are cached, so interrupted training resumes."""

import hashlib
import logging
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from eddie_vision import paths
from eddie_vision.arrays import Array, Image
from eddie_vision.datasets.frames import Frame, FrameSequence
from eddie_vision.errors import EddieError
from eddie_vision.features import picsom
from eddie_vision.jobs import progress, share_out
from eddie_vision.learning.folds import balanced_sample, spread
from eddie_vision.learning.model_file import ModelFile

MOST_FRAMES = 4500  # that training uses; the distance matrix grows with its square
VOCABULARY_FRAMES = 160
VOCABULARY_DESCRIPTORS = 32_000
KEPT_VOCABULARIES = 8  # in the cache, each with its frames' features
_BATCH = 8  # images in one task, and in one file of the cache


@dataclass(frozen=True)
class Described:
    """The labelled frames of some sequences, in order."""

    rooms: list[str]
    features: Mapping[str, Array]  # frames x cameras x dimensions


class Survey:
    """The result of one pass over labelled sequences: their rooms, and a sample of their images."""

    def __init__(self, sequences: Sequence[FrameSequence]) -> None:
        self.sequences = sequences
        self.rooms: list[str] = []
        self.sample: list[Image] = []
        total = sum(map(len, sequences))
        frames = progress(chain(*sequences), "reading frames", total)
        stride, unlabelled = 1, 0
        for frame in frames:
            if frame.room is None:
                unlabelled += 1
                continue
            if len(self.rooms) % stride == 0:
                self.sample.append(picsom.working_size(frame.left))
            if len(self.sample) == 2 * VOCABULARY_FRAMES:
                self.sample, stride = self.sample[::2], 2 * stride
            self.rooms.append(frame.room)
        if unlabelled:
            logging.warning("left out %d of %d frames, which have no room", unlabelled, total)

    def frames(self, indices: Array) -> Iterator[Frame]:
        labelled = (frame for frame in chain(*self.sequences) if frame.room is not None)
        wanted = set(indices.tolist())
        return (frame for index, frame in enumerate(labelled) if index in wanted)


class Extractor:
    """Learns the vocabularies from a survey's sample, unless the cache has them."""

    def __init__(self, survey: Survey) -> None:
        images = [
            survey.sample[i] for i in spread(np.arange(len(survey.sample)), VOCABULARY_FRAMES)
        ]
        self._folder = paths.cache() / "picsom" / f"{picsom.VERSION}-{_digest(images)}"
        self.vocabularies = picsom.prepared(self._load("vocabularies") or self._learn(images))
        self._folder.touch()
        folders = sorted(self._folder.parent.iterdir(), key=lambda folder: -folder.stat().st_mtime)
        for folder in folders[KEPT_VOCABULARIES:]:
            shutil.rmtree(folder, ignore_errors=True)

    def describe(self, survey: Survey, cameras: int, most: int = MOST_FRAMES) -> Described:
        """Of at most `most` frames. One camera's frame stands for both where two are wanted."""
        chosen = balanced_sample(np.array(survey.rooms), most)
        images = (
            picsom.working_size(frame.left if side == 0 or frame.right is None else frame.right)
            for frame in progress(survey.frames(chosen), "extracting features", len(chosen))
            for side in range(cameras)
        )
        keys: list[str] = []
        batches: dict[str, Mapping[str, Array]] = {}

        def uncached() -> Iterator[tuple[list[Image], picsom.Vocabularies]]:
            while batch := list(islice(images, _BATCH)):
                keys.append(_digest(batch))
                if cached := self._load(keys[-1]):
                    batches[keys[-1]] = cached
                else:
                    yield batch, self.vocabularies

        for key, features in share_out(_extract, uncached(), at_once=4):
            batches[key] = self._store(key, features)
        whole = {
            name: np.concatenate([batches[key][name] for key in keys]) for name in picsom.FEATURES
        }
        if len(whole[picsom.FEATURES[0]]) != len(chosen) * cameras:
            raise EddieError("the frames changed while they were read; run the command again")
        shaped = {name: rows.reshape(len(chosen), cameras, -1) for name, rows in whole.items()}
        return Described([survey.rooms[index] for index in chosen], shaped)

    def _learn(self, images: list[Image]) -> Mapping[str, Array]:
        each = VOCABULARY_DESCRIPTORS // len(images)
        tasks = ((image, each) for image in progress(images, "sampling descriptors", len(images)))
        samples = list(share_out(picsom.sample_descriptors, tasks, at_once=16))
        sources = picsom.SOURCES
        words = share_out(
            picsom.learn_words, [([s[source] for s in samples],) for source in sources]
        )
        learnt = dict(zip(sources, progress(words, "learning words", len(sources)), strict=True))
        return self._store("vocabularies", learnt)

    def _load(self, key: str) -> Mapping[str, Array]:
        try:
            return ModelFile.load(self._folder / f"{key}.npz", "features").arrays
        except EddieError:  # absent or damaged: it is made again
            return {}

    def _store(self, key: str, arrays: Mapping[str, Array]) -> Mapping[str, Array]:
        ModelFile("features", "picsom", {}, arrays).save(self._folder / f"{key}.npz")
        return arrays


def _extract(
    images: list[Image], vocabularies: picsom.Vocabularies
) -> tuple[str, dict[str, Array]]:
    each = [picsom.extract(image, vocabularies) for image in images]
    return _digest(images), {name: np.stack([one[name] for one in each]) for name in each[0]}


def _digest(images: list[Image]) -> str:
    digest = hashlib.sha256()
    for image in images:
        digest.update(repr(image.shape).encode())
        digest.update(image.data)
    return digest.hexdigest()[:32]
