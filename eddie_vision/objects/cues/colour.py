"""The object's colours: coarsely, whatever the exposure, and finely, for a steady light."""

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.features.object_colour import histogram, opponent
from eddie_vision.learning.gallery import Description
from eddie_vision.objects.candidates import NO_COLOUR, Candidates, closeness
from eddie_vision.objects.sight import Sight

WHOLE = {"colours": 1.0}
LOCAL = ("shades",)


def describe(sight: Sight) -> Description:
    return {
        "colours": histogram(opponent(sight.pixels, sight.white), sight.pixel_weights, (12, 12, 4)),
        "shades": histogram(opponent(sight.pixels, 230), sight.pixel_weights, (20, 20, 5)),
    }


def score(candidates: Candidates) -> list[Array]:
    cosines = candidates.by_label(candidates.stored("shades") @ candidates.view["shades"])
    return [closeness(np.where(candidates.coloured, cosines, NO_COLOUR))]
