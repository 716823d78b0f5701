"""All 18 of PicSOM's features for one image."""

from collections.abc import Iterable, Mapping

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.features.byte_words import ByteWords
from eddie_vision.features.mpeg7 import mpeg7_features
from eddie_vision.features.upright_sift import opponent_channels
from eddie_vision.features.vocabulary import learn_vocabulary
from eddie_vision.features.word_bags import (
    BAGS,
    Local,
    at_corners,
    local_descriptors,
    on_a_grid,
    word_bags,
)
from eddie_vision.features.zones import zone_features
from eddie_vision.threads import side_by_side

VERSION = 1  # of the features' values: models and cached features name the one that they hold
LONGER_SIDE, SHORTEST_SIDE = 320, 48
WORDS = 512
SOURCES = sorted({bag.source for bag in BAGS.values()})  # each has a vocabulary

HISTOGRAMS = (
    "mpeg7_edge_histogram",
    "texture_neighbourhood",
    "edge_histogram",
    "edge_cooccurrence",
    *BAGS,
)
FEATURES = (
    "color_layout",
    "dominant_color",
    "scalable_color",
    "average_color",
    "color_moments",
    "edge_fourier",
    *HISTOGRAMS,
)

Vocabularies = Mapping[str, ByteWords]


def prepared(words: Mapping[str, Array]) -> Vocabularies:
    return {source: ByteWords(words[source]) for source in SOURCES}


def working_size(image: Image) -> Image:
    """The image at the one size that features are made at, so that any camera's compare."""
    scale = LONGER_SIDE / max(image.shape[:2])
    size = [max(SHORTEST_SIDE, round(side * scale)) for side in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def extract(image: Image, vocabularies: Vocabularies) -> dict[str, Array]:
    """The features, in the order of FEATURES, as float16: the form in which they are kept."""
    image = working_size(image)
    channels = opponent_channels(image)

    def others() -> dict[str, Array]:
        hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV_FULL)
        bags = word_bags(on_a_grid(channels), vocabularies)
        return bags | mpeg7_features(image, hsv) | zone_features(image, hsv)

    features, more = side_by_side(lambda: word_bags(at_corners(channels), vocabularies), others)
    features |= more
    return {name: features[name].astype(np.float16) for name in FEATURES}


def sample_descriptors(image: Image, most: int) -> dict[str, Array]:
    """Up to `most` of each source's descriptors, to learn words from."""

    def some(found: Local) -> Array:
        chosen = np.random.default_rng(0).permutation(len(found.descriptors))[:most]
        return found.descriptors[chosen]

    return {source: some(found) for source, found in local_descriptors(working_size(image)).items()}


def learn_words(samples: Iterable[Array]) -> Array:
    descriptors = np.concatenate(list(samples))
    if not len(descriptors):  # no frame has a corner
        return np.zeros((1, descriptors.shape[1]), np.uint8)
    return np.rint(learn_vocabulary(descriptors, WORDS)).astype(np.uint8)
