"""PicSOM's 18 features from plain OpenCV, NumPy and scikit-learn calls.

The speed benchmark's peer, and the tests' independent computation. It shares work as Eddie does.
"""

from collections.abc import Mapping

import cv2
import numpy as np
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors

from eddie_vision.arrays import Array, Image
from eddie_vision.features import harris_laplace as corners
from eddie_vision.features import word_bags as bags
from eddie_vision.features.picsom import working_size
from eddie_vision.features.upright_sift import dense_centres, opponent_channels
from eddie_vision.features.zones import EDGE_THRESHOLD, zone_map


def plain_features(image: Image, vocabularies: Mapping[str, Array]) -> dict[str, Array]:
    image = working_size(image)
    return plain_mpeg7(image) | plain_zones(image) | plain_bags(plain_local(image), vocabularies)


def plain_mpeg7(image: Image) -> dict[str, Array]:
    small = cv2.resize(image, (64, 64), interpolation=cv2.INTER_AREA)
    icon = small.reshape(8, 8, 8, 8, 3).mean(axis=(1, 3)).astype(np.float32) / 255
    y, cr, cb = (cv2.dct(plane) for plane in cv2.split(cv2.cvtColor(icon, cv2.COLOR_BGR2YCrCb)))
    zigzag = [(0, 0), (0, 1), (1, 0), (2, 0), (1, 1), (0, 2)]
    layout = [plane[at] for plane, n in [(y, 6), (cb, 3), (cr, 3)] for at in zigzag[:n]]

    tiny = small.reshape(32, 2, 32, 2, 3).mean(axis=(1, 3)).astype(np.float32) / 255
    luv = cv2.cvtColor(tiny, cv2.COLOR_BGR2Luv).reshape(-1, 3) / 100
    start = [part.mean(axis=0) for part in np.array_split(luv[luv[:, 0].argsort()], 6)]
    clusters = KMeans(6, init=np.array(start), n_init=1, max_iter=9).fit(luv)
    shares = np.bincount(clusters.labels_, minlength=6) / len(luv)
    dominant = np.column_stack([clusters.cluster_centers_, shares])[np.argsort(-shares)[:3]]

    hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV_FULL)
    counts = cv2.calcHist([hsv], [0, 1, 2], None, [16, 4, 4], [0, 256] * 3).ravel()
    sums, details = np.sqrt(counts / counts.sum()), np.empty(0)
    while len(sums) > 1:
        details = np.concatenate([(sums[::2] - sums[1::2]) / 2**0.5, details])
        sums = (sums[::2] + sums[1::2]) / 2**0.5

    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY).astype(float)
    a, b, c, d = grey[::2, ::2], grey[::2, 1::2], grey[1::2, ::2], grey[1::2, 1::2]
    edges = np.abs(
        [a - b + c - d, a + b - c - d, (a - d) * 2**0.5, (b - c) * 2**0.5, 2 * (a - b - c + d)]
    )
    kinds = np.where(edges.max(axis=0) >= 11, edges.argmax(axis=0), 5)
    parts = [part for band in np.vsplit(kinds, 4) for part in np.hsplit(band, 4)]
    return {
        "color_layout": np.array(layout),
        "dominant_color": dominant.ravel(),
        "scalable_color": np.concatenate([sums, details]),
        "mpeg7_edge_histogram": np.ravel([[np.mean(p == k) for k in range(5)] for p in parts]),
    }


def plain_zones(image: Image) -> dict[str, Array]:
    def shifted(plane: Array, down: int = 0, across: int = 0) -> Array:
        return plane[1 + down : plane.shape[0] - 1 + down, 1 + across : plane.shape[1] - 1 + across]

    luma, hsv = (cv2.cvtColor(image, to) for to in (cv2.COLOR_BGR2GRAY, cv2.COLOR_BGR2HSV_FULL))
    gradients = (cv2.Sobel(luma, cv2.CV_32F, *order) for order in [(1, 0), (0, 1)])
    dx, dy = gradients
    magnitude, degrees = np.hypot(dx, dy), np.degrees(np.arctan2(dy, dx))
    kinds = np.where(magnitude > EDGE_THRESHOLD, np.rint(degrees / 45).astype(int) % 4, 4)
    around = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
    brighter = [shifted(luma, *step) > shifted(luma) for step in around]
    small = cv2.resize(magnitude, (32, 32), interpolation=cv2.INTER_AREA)
    zones = []
    for zone in range(5):
        inside = shifted(zone_map(*luma.shape)) == zone
        values, here = shifted(hsv)[inside] / 255, shifted(kinds)[inside]
        centred = values - values.mean(axis=0)
        moments = [
            values.mean(axis=0),
            values.std(axis=0),
            np.cbrt((centred * centred * centred).mean(axis=0)),
        ]
        pairs = sum(
            np.bincount(here * 5 + shifted(kinds, *step)[inside], minlength=25).reshape(5, 5)
            for step in [(0, 1), (1, 0)]
        )
        spectrum = np.abs(np.fft.fft2(small * (zone_map(32, 32) == zone))) * 5 / 255 / 32**2
        zones.append(
            {
                "average_color": shifted(image)[inside].mean(axis=0)[::-1] / 255,
                "color_moments": np.transpose(moments),
                "texture_neighbourhood": [flags[inside].mean() for flags in brighter],
                "edge_histogram": np.bincount(here, minlength=5)[:4] / len(here),
                "edge_cooccurrence": (pairs + np.transpose(pairs))[np.triu_indices(4)]
                / 4
                / len(here),
                "edge_fourier": spectrum[np.arange(-3, 4), :4],
            }
        )
    return {name: np.ravel([zone[name] for zone in zones]) for name in zones[0]}


def plain_corners(levels: list[Array]) -> list[Array]:
    laplacians = [cv2.Laplacian(level, cv2.CV_32F) for level in levels]
    found = []
    for index, level in enumerate(levels[:-1]):
        dx, dy = (cv2.Sobel(level, cv2.CV_32F, *o, ksize=1, scale=0.5) for o in [(1, 0), (0, 1)])
        xx, xy, yy = (
            cv2.GaussianBlur(p, (9, 9), corners.INTEGRATION) for p in (dx * dx, dx * dy, dy * dy)
        )
        harris = xx * yy - xy * xy - corners.HARRIS_K * (xx + yy) ** 2
        keep = (harris == cv2.dilate(harris, None)) & (harris > corners.WEAKEST_CORNER)
        for rival in (laplacians[max(index - 1, 0)], laplacians[index + 1]):
            keep &= np.abs(laplacians[index]) >= np.abs(cv2.resize(rival, level.shape[::-1]))
        y, x = np.add(np.nonzero(keep[3:-3, 3:-3]), 3)
        found.append(np.column_stack([x, y, harris[y, x]]))
    weakest = np.sort(np.concatenate(found)[:, 2])[-corners.MOST_POINTS :].min(initial=np.inf)
    return [points[points[:, 2] >= weakest, :2] for points in found]


def plain_sift(channel: Array, points: Array, cell: int) -> Array:
    """OpenCV's cells are 1.5 keypoint sizes wide, and its descriptors twice as long as Eddie's."""
    if not len(points):
        return np.empty((0, 128), np.float32)
    keypoints = [cv2.KeyPoint(x, y, cell / 1.5, 0) for x, y in points.tolist()]
    eight_bit = cv2.normalize(channel, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    return cv2.SIFT_create(sigma=0.6).compute(eight_bit, keypoints)[1] / 2


def plain_local(image: Image) -> dict[str, bags.Local]:
    pyramids = [corners.pyramid(channel) for channel in opponent_channels(image)]
    samplings = {
        "dense": ([dense_centres(image.shape, bags.DENSE_CELL)], bags.DENSE_CELL),
        "harris": (plain_corners(pyramids[2]), bags.CORNER_CELL),
    }
    local = {}
    for name, (points, cell) in samplings.items():
        channels = [
            np.vstack([plain_sift(levels[i], at, cell) for i, at in enumerate(points)])
            for levels in pyramids
        ]
        places = np.vstack([(at + 0.5) / pyramids[0][i].shape[::-1] for i, at in enumerate(points)])
        local[f"sift_{name}"] = bags.Local(channels[2], places)
        local[f"colorsift_{name}"] = bags.Local(np.hstack(channels), places)
    return local


def plain_bags(local: Mapping[str, bags.Local], words: Mapping[str, Array]) -> dict[str, Array]:
    nearest = {
        source: NearestNeighbors(n_neighbors=bags.SOFT_WORDS).fit(words[source]).kneighbors(found)
        for source, (found, _) in local.items()
    }
    histograms = {}
    for name, (source, soft, pyramid) in bags.BAGS.items():
        apart, indices = (part[:, : None if soft else 1] for part in nearest[source])
        size, length = words[source].shape
        votes = np.exp((apart[:, :1] ** 2 - apart**2) / (bags.SOFTNESS * length))
        votes /= votes.sum(axis=1, keepdims=True) * len(votes)
        whole = np.bincount(indices.ravel(), votes.ravel(), size)
        quarter = (local[source].places >= 0.5) @ [[1], [2]]
        quarters = np.bincount((quarter * size + indices).ravel(), votes.ravel(), 4 * size)
        histograms[name] = np.concatenate([whole, quarters]) / 2 if pyramid else whole
    return histograms
