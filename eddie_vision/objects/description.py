"""What the default recognizer measures in a view of an object."""

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.features import object_colour as colour
from eddie_vision.features.embedding import Embedding, embedder, grid_for
from eddie_vision.features.foreground import bounds, foreground, pixel_weights
from eddie_vision.features.sift import root_sift, sift
from eddie_vision.features.vectors import packed, unit
from eddie_vision.learning.gallery import Description
from eddie_vision.learning.priors import projected
from eddie_vision.learning.recognizer import View

PATCHES, KEPT_PATCHES, KEYPOINTS = 196, 64, 128
COLOUR_PARTS = 12  # the last parts of a local descriptor
TURNED = "turned."  # starts the names of the fields that describe a turned copy
_SMALL = 0.2  # an object that fills less of the view gets a second, closer look
_SIFT_AREA = 180**2  # pixels


def describe(view: View) -> Description:
    image, embedding, weights = look(view)
    small = cv2.resize(image, (56, 56), interpolation=cv2.INTER_AREA)
    pixels, counted = small.reshape(-1, 3), pixel_weights(small, weights)
    white = colour.white_level(pixels, counted)
    return {
        "token": unit(embedding.token),
        "pattern": unit(weights.ravel() ** 2 @ embedding.layer(7)),
        "colours": colour.histogram(colour.opponent(pixels, white), counted, (12, 12, 4)),
        "shades": colour.histogram(colour.opponent(pixels, 230), counted, (20, 20, 5)),
        "coloured": np.array([colour.has_colour(image)]),
        **_patches(image, embedding, weights, white),
        **_keypoints(image, weights, white),
    }


def describe_turned(view: View) -> Description:
    """The view turned by 45 degrees, to one side or the other as its content happens to decide."""
    size = view.image.shape[1::-1]
    angle = 45 if view.image.sum() % 2 else -45
    matrix = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), angle, 1)
    image = cv2.warpAffine(view.image, matrix, size, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    turned = describe(
        View(image, None if view.mask is None else cv2.warpAffine(view.mask, matrix, size))
    )
    return {TURNED + name: values for name, values in turned.items()}


def look(view: View) -> tuple[Image, Embedding, Array]:
    """The part of the view that was embedded, its embedding, and each patch's weight."""
    image, mask = view.image, view.mask
    embedding = embedder().embed(image, grid_for(image, PATCHES))
    weights = foreground(embedding, mask)
    if image[bounds(weights, image, 0)].size < _SMALL * image.size:
        box = bounds(weights, image, 0.2)
        image, mask = image[box], None if mask is None else mask[box]
        embedding = embedder().embed(image, grid_for(image, PATCHES))
        weights = foreground(embedding, mask)
    return image, embedding, weights


def patch_tokens(embedding: Embedding) -> dict[str, Array]:
    return {
        "parts": np.hstack([embedding.layer(5), embedding.layer(7)]),
        "shapes": np.hstack([embedding.layer(9), embedding.layer(12)]),
    }


def _patches(image: Image, embedding: Embedding, weights: Array, white: float) -> Description:
    kept = np.argsort(-weights.ravel(), kind="stable")[:KEPT_PATCHES]
    means = cv2.resize(image, weights.shape[::-1], interpolation=cv2.INTER_AREA).reshape(-1, 3)
    code = colour.colour_code(colour.opponent(means[kept], white))
    fields = {
        name: _with_colour(projected(tokens[kept], name), code, 0.25)
        for name, tokens in patch_tokens(embedding).items()
    }
    return fields | {"weights": weights.ravel()[kept] / weights.ravel()[kept].sum()}


def _keypoints(image: Image, weights: Array, white: float) -> Description:
    """The largest SIFT features on the object. Rows of zeros fill up a shortfall."""
    box = bounds(weights, image, 0.08)
    inside, image = cv2.resize(weights, image.shape[1::-1])[box], image[box]
    scale = min(np.sqrt(_SIFT_AREA / inside.size), 1.5)
    size = tuple(max(round(side * scale), 8) for side in inside.shape[::-1])
    image = cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    found = sift(image, (cv2.resize(inside, size) > 0.2).astype(np.uint8))
    kept = np.argsort(-found.frames[:, 2], kind="stable")[:KEYPOINTS]
    x, y = found.frames[kept, :2].astype(int).T
    code = colour.colour_code(colour.opponent(cv2.blur(image, (9, 9))[y, x], white))
    rows = _with_colour(root_sift(found.descriptors[kept]), code, 0.08)
    filling = ((0, KEYPOINTS - len(kept)), (0, 0))
    frames = np.pad(found.frames[kept], filling, constant_values=1)
    return {"keypoints": np.pad(rows, filling), "frames": frames.astype(np.float16)}


def _with_colour(descriptors: Array, code: Array, share: float) -> Array:
    return packed(np.hstack([descriptors, code * np.sqrt(share)]))
