import numpy as np
import pytest

from eddie_vision.learning.recognizer import View
from eddie_vision.memory.object_map import ObjectMap, Observation
from eddie_vision.memory.shape import Shape
from eddie_vision.memory.store import Store

HERE, THERE = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0)


def seen(position, colour=(20, 20, 200)):
    points = np.random.default_rng(0).uniform(-0.04, 0.04, (50, 3)) + position
    shape = Shape(np.array(position), points, np.tile(colour, (50, 1)))
    return Observation([View(np.full((200, 200, 3), colour, np.uint8))], shape)


def summary(objects):
    return [(e.id, e.label, tuple(e.shape.position.round(2)), e.gone) for e in objects.entries()]


@pytest.fixture
def objects(tmp_path):
    return ObjectMap(Store(tmp_path / "m"))


def test_a_second_look_is_the_same_object_even_when_undecided(objects):
    assert objects.add(seen(HERE), "mug", 0.9) == objects.add(seen((1.02, 0.01, 0)), "", 0) == 1
    assert summary(objects) == [(1, "mug", (1.02, 0.01, 0), False)]


@pytest.mark.parametrize("missed_first", [True, False])
def test_an_object_that_moved_keeps_its_id_whichever_place_is_seen_first(objects, missed_first):
    objects.add(seen(HERE), "mug", 0.9)
    objects.review([], [1] if missed_first else [], complete=True)
    objects.add(seen(THERE), "mug", 0.9)
    objects.review([], [] if missed_first else [1])
    assert summary(objects) == [(1, "mug", THERE, False)]


def test_two_of_a_kind_stay_two_when_one_goes(objects):
    objects.add(seen(HERE), "mug", 0.9)
    objects.add(seen(THERE), "mug", 0.9)
    objects.review([], [], complete=True)
    last_seen = objects.entries()[0].last_seen
    objects.review([2], [1])
    assert summary(objects) == [(1, "mug", HERE, True), (2, "mug", THERE, False)]
    assert objects.entries()[0].last_seen == last_seen


def test_an_object_whose_place_is_taken_has_gone(objects):
    objects.add(seen(HERE), "mug", 0.9)
    objects.add(seen(HERE), "cup", 0.9)
    assert summary(objects) == [(1, "mug", HERE, True), (2, "cup", HERE, False)]


def test_without_odometry_entries_belong_to_their_room(objects):
    objects.enter("kitchen")
    objects.add(seen(HERE), "mug", 0.9)
    objects.enter("hall")
    objects.add(seen(HERE), "shoe", 0.9)
    assert [(e.room, e.here, e.gone) for e in objects.entries()] == [
        ("kitchen", False, False),
        ("hall", True, False),
    ]


def test_with_odometry_the_map_stays_fixed_as_the_base_moves(objects):
    objects.odom_from_head = np.eye(4)
    objects.add(seen(HERE), "mug", 0.9)
    objects.odom_from_head = np.array([[0, -1, 0, 1], [1, 0, 0, -2], [0, 0, 1, 0], [0, 0, 0, 1.0]])
    assert objects.add(seen((2.0, 0.0, 0.0)), "mug", 0.9) == 1
    objects.odom_from_head = np.eye(4)
    assert summary(objects) == [(1, "mug", HERE, False)]


def test_the_map_survives_a_restart(objects, tmp_path):
    objects.enter("kitchen")
    objects.add(seen(HERE), "mug", 0.75)
    again = ObjectMap(Store(tmp_path / "m"))
    (entry,) = again.entries()
    assert (again.room(), entry.room, entry.confidence, entry.here) == (
        "kitchen",
        "kitchen",
        0.75,
        True,
    )
    assert entry.thumbnail.startswith(b"\xff\xd8")
    assert np.allclose(entry.shape.points, seen(HERE).shape.points, atol=1e-6)
