"""The first look at a view, which every cue shares: where the object is, and its embedding."""

from dataclasses import dataclass

import cv2

from eddie_vision.arrays import Array, Image
from eddie_vision.features.embedding import Embedding, embedder, grid_for
from eddie_vision.features.foreground import bounds, foreground, pixel_weights
from eddie_vision.features.object_colour import white_level
from eddie_vision.learning.recognizer import View

_PATCHES = 196
_SMALL = 0.2  # an object that fills less of the view gets a second, closer look


@dataclass(frozen=True, eq=False)
class Sight:
    image: Image  # the part of the view that was embedded
    embedding: Embedding
    weights: Array  # rows x columns: how surely each patch is the object, up to 1
    pixels: Array  # n x BGR, from a small copy of the image
    pixel_weights: Array  # n
    white: float  # how bright the object's brightest parts are


def look(view: View) -> Sight:
    image, mask = view.image, view.mask
    embedding, weights = _find(image, mask)
    if image[bounds(weights, image, 0)].size < _SMALL * image.size:
        box = bounds(weights, image, 0.2)
        image = image[box]
        embedding, weights = _find(image, None if mask is None else mask[box])
    small = cv2.resize(image, (56, 56), interpolation=cv2.INTER_AREA)
    pixels, counted = small.reshape(-1, 3), pixel_weights(small, weights)
    return Sight(image, embedding, weights, pixels, counted, white_level(pixels, counted))


def _find(image: Image, mask: Image | None) -> tuple[Embedding, Array]:
    embedding = embedder().embed(image, grid_for(image, _PATCHES))
    return embedding, foreground(embedding, mask)
