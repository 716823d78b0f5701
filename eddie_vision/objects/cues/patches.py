"""Votes of the object's patches, each matched by its tokens and its colour."""

import cv2
import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.features.embedding import Embedding
from eddie_vision.features.object_colour import opponent, with_colour
from eddie_vision.learning.gallery import Description
from eddie_vision.learning.matching import bar
from eddie_vision.learning.priors import projected
from eddie_vision.objects.candidates import Candidates
from eddie_vision.objects.sight import Sight

LOCAL = ("parts", "shapes")
_FLOORS = (0.5, 0.55)  # what any stranger's patches reach
_KEPT = 64
_COLOUR_SHARE, _USUAL_COLOUR = 0.25, 0.2  # of a product: at most, and for a match


def patch_tokens(embedding: Embedding) -> dict[str, Array]:
    return {
        "parts": np.hstack([embedding.layer(5), embedding.layer(7)]),
        "shapes": np.hstack([embedding.layer(9), embedding.layer(12)]),
    }


def describe(sight: Sight) -> Description:
    weights = sight.weights.ravel()
    kept = np.argsort(-weights, kind="stable")[:_KEPT]
    means = cv2.resize(sight.image, sight.weights.shape[::-1], interpolation=cv2.INTER_AREA)
    colours = opponent(means.reshape(-1, 3)[kept], sight.white)
    fields = {
        name: with_colour(projected(tokens[kept], name), colours, _COLOUR_SHARE)
        for name, tokens in patch_tokens(sight.embedding).items()
    }
    return fields | {"weights": weights[kept] / weights[kept].sum()}


def score(candidates: Candidates) -> list[Array]:
    def votes(field: str, floor: float) -> Array:
        best = candidates.by_label(candidates.products(field).max(axis=2))
        best += _USUAL_COLOUR * (not candidates.coloured)
        return np.sqrt(candidates.view["weights"] @ np.maximum(best - bar(best, 3, floor), 0))

    return list(map(votes, LOCAL, _FLOORS))
