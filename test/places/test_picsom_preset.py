from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import pytest

from benchmarks.walks import Walk, photos
from eddie_vision.datasets.sequence import open_sequence
from eddie_vision.errors import EddieError
from eddie_vision.features import picsom as features
from eddie_vision.learning.recognizer import View
from eddie_vision.places import presets
from eddie_vision.places.picsom import Course
from eddie_vision.places.recognizer import walk
from eddie_vision.places.score import score
from eddie_vision.places.stereo import CAMERAS, COMBINATIONS

PHOTOS = photos(4)
TAUGHT = dict(list(PHOTOS.items())[:3])


def tour(rooms=TAUGHT, frames=6, **options):
    return Walk(rooms, frames, size=(160, 64), **options)


def answers(recognizer, sequence):
    return [answer for _, answer in walk(recognizer, sequence)]


@pytest.fixture(autouse=True, scope="module")
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EDDIE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def course():
    return Course([tour(frames=12, stereo=True)], [])


@pytest.mark.parametrize("cameras", CAMERAS)
def test_each_way_to_train_names_the_rooms_and_survives_saving(course, cameras, tmp_path):
    recognizer, test = course.recognizer(cameras), tour(frames=3, seed=1, stereo=True)
    recognizer.save(tmp_path / "model")
    said = answers(recognizer, test)
    assert [answer.label for answer in said] == [frame.room for frame in test]
    assert answers(presets.load(tmp_path / "model"), test) == said
    assert len(recognizer.banks) == 1 + (cameras == "separate")


def test_combinations_weigh_the_cameras_as_named(course):
    left, right = (frame.left for frame in list(tour(frames=1))[:2])
    recognizer = course.recognizer("both")
    said = {
        name: replace(recognizer, combination=name).recognize([View(left), View(right)])
        for name in COMBINATIONS
    }
    assert (said["left"].label, said["right"].label) == ("astronaut", "chelsea")
    assert said["max"].confidence > said["average"].confidence > said["min"].confidence
    assert said["min"].status == "unknown"
    assert recognizer.recognize([View(left)]) == said["left"]


def test_a_validation_sequence_sets_the_thresholds():
    strangers = tour(PHOTOS, 4, seed=2)
    plain, validated = (presets.train([tour()], "picsom", validation=v) for v in ([], [strangers]))
    assert validated.rules != plain.rules
    rooms = [frame.room for frame in strangers]
    assert score(answers(validated, strangers), rooms, TAUGHT).share > 0.8


def test_a_model_of_format_1_gives_the_answers_that_it_gave():
    said = answers(
        presets.load(Path(__file__).parent / "fixtures/picsom-format-1.npz"),
        tour(PHOTOS, 1, seed=1),
    )
    assert [answer.label for answer in said] == [*TAUGHT, None]
    assert [answer.confidence for answer in said] == pytest.approx([1, 0.99, 1, 0.27], abs=0.05)


def test_black_frames_give_an_answer():
    black = {room: np.zeros((9, 9, 3), np.uint8) for room in "ab"}
    recognizer = presets.train([tour(black, 3)], "picsom")
    assert all(0 < answer.confidence < 0.7 for answer in answers(recognizer, tour(frames=1)))


@pytest.mark.parametrize(
    ("sequence", "options", "cause"),
    [
        (tour(photos(1)), {}, "two rooms"),
        (tour(frames=1), {}, "3 frames of each room"),
        (tour(), {"cameras": "both"}, "no right images"),
    ],
)
def test_too_little_to_learn_from_is_named(sequence, options, cause):
    with pytest.raises(EddieError, match=cause):
        presets.train([sequence], "picsom", **options)


def test_training_resumes_from_cached_features(monkeypatch):
    sequence, extract, calls = tour(frames=16, seed=7), features.extract, []

    def counted(*arguments):
        calls.append(1)
        if len(calls) == 41:
            raise KeyboardInterrupt
        return extract(*arguments)

    monkeypatch.setattr(features, "extract", counted)
    with joblib.parallel_backend("sequential"), pytest.raises(KeyboardInterrupt):
        presets.train([sequence], "picsom")
    assert presets.train([sequence], "picsom").labels == sorted(TAUGHT)
    assert len(calls) - 41 == 48 - 32  # the first round of four batches was kept


def test_a_dask_cluster_gives_the_same_model(dask_workers, monkeypatch, tmp_path):
    local = presets.train([tour()], "picsom")
    monkeypatch.setenv("EDDIE_CACHE", str(tmp_path))
    with dask_workers(), monkeypatch.context() as patch:
        patch.setattr(features, "extract", None)  # only the workers' processes can extract
        remote = presets.train([tour()], "picsom")
    test = tour(frames=2, seed=1)
    assert answers(remote, test) == answers(local, test)


def test_gardens_reaches_its_target(data):
    train, day = (open_sequence(data / "places/gardens" / name) for name in ("train", "day"))
    recognizer = presets.train([train], "picsom")
    assert score(answers(recognizer, day), [f.room for f in day], recognizer.labels).share >= 0.7
