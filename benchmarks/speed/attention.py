"""Saliency and region matching, beside the direct way of doing each."""

from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from skimage import data

from benchmarks.speed.harness import Case
from eddie_vision.arrays import Array, Image
from eddie_vision.attention import icl
from eddie_vision.attention.saliency import saliency
from eddie_vision.gaze.matching import match_region


def direct_icl(image: Image) -> Array:
    """The formulas as they are written, in whole-array NumPy."""
    small = cv2.resize(image, icl.SIZE, interpolation=cv2.INTER_AREA) / 255
    patches = sliding_window_view(small, (8, 8, 3))
    rows, columns = patches.shape[:2]
    r = np.abs(patches.reshape(rows * columns, -1) @ icl.filters().T)
    p = r.sum(axis=0) / r.sum()
    entropy = -np.sum(p * np.log(p))
    d = np.maximum(-entropy - p - np.log(p) - p * np.log(p), 0)
    of_patches = (r @ (d / d.sum())).reshape(rows, columns)
    total = np.zeros(small.shape[:2])
    for y, x in np.ndindex(8, 8):
        total[y : y + rows, x : x + columns] += of_patches
    full = cv2.resize(cv2.GaussianBlur(total**2, (0, 0), icl.BLUR), image.shape[1::-1])
    return full / full.max()


def cases() -> Iterator[Case]:
    left, right, _ = data.stereo_motorcycle()
    for size in ((256, 192), (1024, 768)):
        view, shown = cv2.resize(left, size), f"{size[0]} x {size[1]}, Python"
        ours, direct = partial(saliency, view, "icl"), partial(direct_icl, view)
        yield Case(f"ICL saliency, {shown}", ours, "the formulas in NumPy", direct, "3x", 41)
        yield Case(f"Default saliency, {shown}", partial(saliency, view))
    for side in (40, 160):
        match = partial(match_region, left, right, (350, 200, side, side), disparities=(0, 128))
        yield Case(f"Match a {side} px region over 128 disparities, Python", match)
