"""The whole object in the network's eyes: what kind of thing it is, and what covers it."""

from eddie_vision.features.vectors import unit
from eddie_vision.learning.gallery import Description
from eddie_vision.objects.sight import Sight

WHOLE = {"token": 1.2, "pattern": 1.2}


def describe(sight: Sight) -> Description:
    pattern = sight.weights.ravel() ** 2 @ sight.embedding.layer(7)
    return {"token": unit(sight.embedding.token), "pattern": unit(pattern)}
