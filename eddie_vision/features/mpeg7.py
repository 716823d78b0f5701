"""Four MPEG-7 descriptors, as real numbers: the standard's bit-level quantisation is left out."""

from functools import cache

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image

DOMINANT_COLORS = 3
CLUSTERS = 6
EDGE_THRESHOLD = 11  # grey levels, as in the standard's reference software
EDGE_BLOCKS = 32  # along each side; the standard asks for about 1100 in all

_ZIGZAG = ([0, 0, 1, 2, 1, 0], [0, 1, 0, 0, 1, 2])
_ROOT_2 = 2**0.5
_EDGE_FILTERS = np.array(  # on a block's top left, top right, bottom left and bottom right
    [
        [1, -1, 1, -1],  # vertical
        [1, 1, -1, -1],  # horizontal
        [_ROOT_2, 0, 0, -_ROOT_2],  # 45 degrees
        [0, _ROOT_2, -_ROOT_2, 0],  # 135 degrees
        [2, -2, -2, 2],  # no direction
    ],
    np.float32,
)


def mpeg7_features(image: Image, hsv: Image) -> dict[str, Array]:
    """`hsv` is the image in OpenCV's HSV_FULL."""
    side = 2 * EDGE_BLOCKS
    small = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)
    return {
        "color_layout": color_layout(small),
        "dominant_color": dominant_color(small),
        "scalable_color": scalable_color(hsv),
        "mpeg7_edge_histogram": edge_histogram(small),
    }


def color_layout(image: Image) -> Array:
    """The first 6, 3 and 3 zigzag DCT coefficients of an 8 x 8 icon's Y, Cb and Cr."""
    icon = cv2.resize(image.astype(np.float32) / 255, (8, 8), interpolation=cv2.INTER_AREA)
    y, cr, cb = (
        cv2.dct(plane)[_ZIGZAG] for plane in cv2.split(cv2.cvtColor(icon, cv2.COLOR_BGR2YCrCb))
    )
    return np.concatenate([y, cb[:3], cr[:3]])


def dominant_color(image: Image) -> Array:
    """L, u, v (over 100) and share of the largest k-means clusters, the largest first."""
    small = cv2.resize(image.astype(np.float32) / 255, (32, 32), interpolation=cv2.INTER_AREA)
    colors = cv2.cvtColor(small, cv2.COLOR_BGR2Luv).reshape(-1, 3) / 100
    ranks = np.argsort(np.argsort(colors[:, 0], kind="stable"))
    start = (ranks * CLUSTERS // len(ranks)).astype(np.int32)[:, None]  # by lightness: no chance
    stop = (cv2.TERM_CRITERIA_MAX_ITER, 10, 0)
    _, labels, centres = cv2.kmeans(colors, CLUSTERS, start, stop, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    shares = np.bincount(labels.ravel(), minlength=CLUSTERS) / len(colors)
    largest = np.argsort(-shares, kind="stable")[:DOMINANT_COLORS]
    return np.column_stack([centres, shares])[largest].ravel()


def scalable_color(hsv: Image) -> Array:
    """The Haar transform of a 16 x 4 x 4 histogram's square roots, which favour small bins."""
    counts = cv2.calcHist([hsv], [0, 1, 2], None, [16, 4, 4], [0, 256] * 3).ravel()
    return _haar(len(counts)) @ np.sqrt(counts / counts.sum())


@cache
def _haar(size: int) -> Array:
    if size == 1:
        return np.ones((1, 1), np.float32)
    rows = [np.kron(_haar(size // 2), [1, 1]), np.kron(np.eye(size // 2), [1, -1])]
    return (np.vstack(rows) / _ROOT_2).astype(np.float32)


def edge_histogram(small: Image) -> Array:
    """For each of 4 x 4 parts, the shares of its 2 x 2 blocks that hold each of five edge types."""
    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY).astype(np.float32)
    blocks = grey.reshape(EDGE_BLOCKS, 2, EDGE_BLOCKS, 2).transpose(1, 3, 0, 2).reshape(4, -1)
    strengths = np.abs(_EDGE_FILTERS @ blocks)
    quarter = np.arange(EDGE_BLOCKS) * 4 // EDGE_BLOCKS
    bins = (quarter[:, None] * 4 + quarter).ravel() * 5 + strengths.argmax(axis=0)
    edges = strengths.max(axis=0) >= EDGE_THRESHOLD
    return np.bincount(bins[edges], minlength=80) / (EDGE_BLOCKS**2 / 16)
