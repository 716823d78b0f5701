"""What the default recognizer measures in a frame."""

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.features.embedding import Embedding, embedder
from eddie_vision.features.object_colour import has_colour, histogram, opponent
from eddie_vision.features.vectors import packed, unit
from eddie_vision.learning.gallery import Description
from eddie_vision.learning.priors import projected
from eddie_vision.learning.recognizer import View

GRID = (11, 17)  # between 4:3 and 16:9, and the same for every camera


def describe(view: View) -> Description:
    embedding = look(view.image)
    patches = projected(patch_tokens(embedding), "scene")
    summary = [embedding.token, embedding.layer(12).mean(axis=0), patches.mean(axis=0)]
    pixels = cv2.resize(view.image, (32, 24), interpolation=cv2.INTER_AREA).reshape(-1, 3)
    white = float(np.quantile(pixels.mean(axis=1), 0.9))
    return {
        "summary": np.concatenate([*map(unit, summary)]),
        "patches": packed(patches),
        "colours": histogram(opponent(pixels, white), np.ones(len(pixels)), (10, 10, 3)),
        "coloured": np.array([has_colour(view.image)]),
    }


def look(image: Image) -> Embedding:
    """The network sees grey, which lamps, white balance and night cameras change least."""
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    return embedder().embed(grey, GRID)


def patch_tokens(embedding: Embedding) -> Array:
    return np.hstack([2 * embedding.layer(9), embedding.layer(12)])
