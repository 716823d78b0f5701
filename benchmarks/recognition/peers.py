"""The methods that users would pick instead. Each maps test images to images x labels scores."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression

from eddie_vision.arrays import Array, Image
from eddie_vision.features.embedding import embedder
from eddie_vision.features.sift import root_sift, sift
from eddie_vision.features.vectors import unit

Method = Callable[[Sequence[Image], Array, Sequence[Image]], Array]
"""Takes the training images, their class numbers, and the test images."""


def class_token(train: Sequence[Image], classes: Array, test: Sequence[Image]) -> Array:
    known, asked = (np.array([embedder().embed(x).token for x in part]) for part in (train, test))
    return (
        LogisticRegression(C=100, max_iter=1000)
        .fit(unit(known), classes)
        .predict_proba(unit(asked))
    )


def mean_patch(train: Sequence[Image], classes: Array, test: Sequence[Image]) -> Array:
    known, asked = (
        unit(np.array([embedder().embed(x).patches.mean(axis=(0, 1)) for x in part]))
        for part in (train, test)
    )
    alike = asked @ known.T
    return np.column_stack([alike[:, classes == c].max(axis=1) for c in np.unique(classes)])


def centre_colours(train: Sequence[Image], classes: Array, test: Sequence[Image]) -> Array:
    def histogram(image: Image) -> Array:
        rows, columns = (slice(side // 4, 3 * side // 4) for side in image.shape[:2])
        hsv = cv2.cvtColor(image[rows, columns], cv2.COLOR_BGR2HSV)
        counts = cv2.calcHist([hsv], [0, 1, 2], None, [16, 4, 4], [0, 180, 0, 256, 0, 256]).ravel()
        return np.sqrt(counts / counts.sum())

    ridge = KernelRidge(alpha=0.1, kernel="rbf", gamma=1.0)
    ridge.fit([*map(histogram, train)], np.eye(classes.max() + 1)[classes])
    return ridge.predict([*map(histogram, test)])


class _Keypoints:
    """Every training keypoint in a forest of k-d trees, as find_object_2d keeps them."""

    def __init__(self, train: Sequence[Image]) -> None:
        found = [sift(image) for image in train]
        self.owners = np.repeat(np.arange(len(found)), [len(f.frames) for f in found])
        self.places = np.vstack([f.frames[:, :2] for f in found])
        self._descriptors = root_sift(np.vstack([f.descriptors for f in found]))
        self._trees = cv2.flann_Index(self._descriptors, {"algorithm": 1, "trees": 4})

    def search(self, image: Image, k: int) -> tuple[Array, Array, Array]:
        """The image's keypoint positions, their nearest training keypoints, and the distances."""
        found = sift(image)
        if not len(found.frames):
            return np.empty((0, 2)), np.empty((0, k), int), np.empty((0, k))
        rows, squares = self._trees.knnSearch(
            root_sift(found.descriptors), k, params={"checks": 64}
        )
        return found.frames[:, :2], rows, np.sqrt(squares)


def homography(train: Sequence[Image], classes: Array, test: Sequence[Image]) -> Array:
    keypoints, scores = _Keypoints(train), np.zeros((len(test), classes.max() + 1))
    for image, row in zip(test, scores, strict=True):
        places, nearest, distances = keypoints.search(image, 10)
        # The ratio test is against another object: a second photo of the same one is no rival.
        labels = classes[keypoints.owners[nearest]]
        rival = np.where(labels != labels[:, :1], distances, distances[:, -1:]).min(axis=1)
        query, rank = np.nonzero(distances < 0.8 * rival[:, None])
        matched = nearest[query, rank]
        for owner in np.flatnonzero(np.bincount(keypoints.owners[matched]) >= 4):
            chosen = keypoints.owners[matched] == owner
            pair = keypoints.places[matched[chosen]], places[query[chosen]]
            inliers = cv2.findHomography(*pair, cv2.RANSAC, 5.0, maxIters=300)[1]
            row[classes[owner]] = max(row[classes[owner]], 0 if inliers is None else inliers.sum())
    return scores


def keypoint_votes(train: Sequence[Image], classes: Array, test: Sequence[Image]) -> Array:
    keypoints, scores = _Keypoints(train), np.zeros((len(test), classes.max() + 1))
    for image, row in zip(test, scores, strict=True):
        places, nearest, distances = keypoints.search(image, 10)
        central = np.exp(-(((places / image.shape[1::-1]) - 0.5) ** 2).sum(axis=1) / 0.1)
        gains = np.zeros((len(places), len(row)))
        cells = (np.arange(len(places))[:, None], classes[keypoints.owners[nearest]])
        np.maximum.at(gains, cells, distances[:, -1:] ** 2 - distances**2)
        row += central @ gains
    return scores


OBJECT_PEERS: dict[str, Method] = {
    "SIFT, ratio test, homography inliers": homography,
    "RootSIFT nearest-neighbour votes, weighted to the centre": keypoint_votes,
    "HSV histogram of the centre, kernel ridge": centre_colours,
    "DINOv2-small class token, logistic regression": class_token,
}
