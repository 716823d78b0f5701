import time

import numpy as np
import pytest

from eddie_vision.agent.phrases import ago, inventory, whereabouts
from eddie_vision.memory.map_entry import Entry
from eddie_vision.memory.shape import Shape


def entry(label="mug", position=(0.0, 0.9, 0.0), metric=True, **fields):
    position = np.array(position)
    shape = Shape(position, position + np.eye(3) / 20, np.zeros((3, 3)), metric=metric)
    return Entry(1, label, 1.0, "kitchen", time.time() - 125, shape, **fields)


def test_whereabouts_gives_room_range_direction_and_age():
    assert whereabouts(entry()) == (
        "The mug is in the kitchen, 0.9 metres to my left; I saw it two minutes ago."
    )


def test_a_plural_name_takes_a_plural_verb():
    verbs = {"keys": "are", "glass": "is", "cactus": "is", "box of keys": "is"}
    for name, verb in verbs.items():
        assert whereabouts(entry(name)).startswith(f"The {name} {verb} in")


def test_whereabouts_claims_no_more_than_is_known():
    assert "metres" not in whereabouts(entry(metric=False))
    assert "left" not in whereabouts(entry(here=False))
    assert whereabouts(entry(gone=True)).startswith("The mug has gone. It was in the kitchen")
    assert "behind me on the right" in whereabouts(entry(position=(-1, -0.6, 0)))


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(-5, "just now"), (50, "a minute ago"), (3 * 86400 + 9, "three days ago")],
)
def test_ages_are_in_words(seconds, words):
    assert ago(time.time() - seconds) == words


def test_an_inventory_counts_namesakes_and_strangers():
    assert inventory([]) == "nothing"
    assert inventory([entry(), entry(""), entry("cup"), entry()]) == (
        "the mug (two of them), the cup and one thing that I do not know"
    )
