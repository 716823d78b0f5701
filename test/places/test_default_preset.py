from pathlib import Path

import cv2
import numpy as np
import pytest
from skimage import data

from eddie_vision.datasets.frames import SECOND
from eddie_vision.datasets.sequence import open_sequence
from eddie_vision.learning.decision import Belief
from eddie_vision.learning.recognizer import View
from eddie_vision.places import presets
from eddie_vision.places.filter import RoomFilter

ROOMS = {"garage": data.stereo_motorcycle()[0], "pad": data.rocket(), "cafe": data.coffee()}
HALL, DEN = (Belief(5, {"hall": share, "den": 1 - share}) for share in (0.97, 0.03))


def frame(room, pan):
    """A window on the photo; `pan` runs from 0 to 1."""
    wide = cv2.resize(ROOMS[room][..., ::-1], (480, 300), interpolation=cv2.INTER_AREA)
    return wide[30:270, round(160 * pan) :][:, :320].copy()


def test_one_taught_room_is_known_by_day_and_in_grey_and_others_are_not():
    recognizer = presets.empty()
    recognizer.teach("garage", [View(frame("garage", pan)) for pan in (0, 0.5, 1)], 1)
    for room in ROOMS:
        dim = (frame(room, 0.3) * (0.6, 0.7, 0.8)).astype(np.uint8)
        for image in (dim, np.dstack([dim[..., 1]] * 3)):
            status = recognizer.recognize([View(image)]).status
            assert status == ("known" if room == "garage" else "unknown")
    assert recognizer.recognize([View(np.zeros((48, 64, 3), np.uint8))]).status == "unknown"


def test_a_trained_model_is_saved_loaded_and_taught_further(tmp_path):
    for room in ("garage", "pad"):
        (tmp_path / "walk" / room).mkdir(parents=True)
        for step in range(6):
            cv2.imwrite(str(tmp_path / "walk" / room / f"{step}.png"), frame(room, step / 5))
    presets.train([open_sequence(tmp_path / "walk")]).save(tmp_path / "model")
    recognizer = presets.load(tmp_path / "model")
    walk = [recognizer.observe(frame(room, 0.3), None, i) for i, room in enumerate(ROOMS)]
    assert [answer.label for answer in walk] == ["garage", "pad", None]
    recognizer.teach("cafe", [View(frame("cafe", 0))], 1)
    assert recognizer.observe(frame("cafe", 0.3), frame("cafe", 0.4), 3).label == "cafe"


def test_a_model_of_the_first_format_opens():
    recognizer = presets.load(Path(__file__).parent / "fixtures/default1.model")
    assert recognizer.recognize([View(frame("pad", 0.3))]).label == "pad"


def said(beliefs, stamps=None):
    walk, stamps = RoomFilter(), stamps or range(len(beliefs))
    joined = (walk.update(b, ["den", "hall"], s) for b, s in zip(beliefs, stamps, strict=True))
    return [belief.answer(0.5, 0.5).label for belief in joined]


def test_the_filter_rides_out_a_doubtful_frame_and_follows_a_change_at_once():
    doubtful = Belief(3, {"hall": 0.3, "den": 0.7})
    assert said([HALL] * 50 + [doubtful, HALL, DEN, DEN]) == ["hall"] * 52 + ["den"] * 2


@pytest.mark.parametrize("stamp", [60 * SECOND, 0])
def test_the_filter_forgets_after_a_gap_or_a_step_back_in_time(stamp):
    doubtful = Belief(3, {"hall": 0.3, "den": 0.7})
    assert said([HALL, HALL, doubtful], [1, 2, stamp])[-1] == "den"


def test_a_strange_room_does_not_grow_familiar():
    assert set(said([Belief(-0.5, HALL.shares)] * 1000)) == {None}


def test_a_middling_match_is_a_stranger_only_on_a_walk_that_matches_well():
    middling = [Belief(1, HALL.shares)] * 4
    assert said([Belief(10, HALL.shares)] * 30 + middling)[-1] is None
    assert said([Belief(2, HALL.shares)] * 30 + middling)[-1] == "hall"
