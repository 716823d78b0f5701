"""SIFT features at difference-of-Gaussian keypoints (Lowe, 2004)."""

from dataclasses import dataclass

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image


@dataclass(frozen=True, eq=False)
class Keypoints:
    frames: Array  # n x 4 float32: x, y and diameter in pixels, direction in radians
    descriptors: Array  # n x 128 uint8


def sift(image: Image, mask: Image | None = None, *, most: int = 0) -> Keypoints:
    """The features of a colour or grey image; with `most`, about that many of the strongest."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image
    points, descriptors = cv2.SIFT_create(most).detectAndCompute(grey, mask)
    if not points:
        return Keypoints(np.empty((0, 4), np.float32), np.empty((0, 128), np.uint8))
    frames = np.array([(*p.pt, p.size, p.angle) for p in points], np.float32)
    frames[:, 3] = np.radians(frames[:, 3])
    return Keypoints(frames, descriptors.astype(np.uint8))


def root_sift(descriptors: Array) -> Array:
    """Unit vectors whose dot product is the Hellinger kernel (Arandjelović and Zisserman, 2012)."""
    values = descriptors.astype(np.float32)
    return np.sqrt(values / np.maximum(values.sum(axis=1, keepdims=True), 1e-9))
