"""The default saliency: where people look, and what stands apart from the background.

Both are read from one DINOv2 pass. Neither favours the centre of the view.
"""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from scipy.special import softmax

from eddie_vision.arrays import Array, Image
from eddie_vision.features.embedding import embedder, grid_for

PATCHES = 520
_OBJECT_HEADS = [0, 1, 2, 4, 5]  # head 3 attends to the background
_OBJECTNESS = 0.8  # its weight, beside 1 for the fixations
_KINSHIP = 0.12  # the fall in cosine similarity over which two patches cease to share a score
_DETAIL = 4  # pixels of the map a patch


class Scene:
    """The patches of one view, in rows."""

    def __init__(self, image: Image) -> None:
        self.grid = grid_for(image, PATCHES)
        embedding = embedder().embed(image, self.grid)
        patches = embedding.patches.reshape(-1, embedding.patches.shape[-1])
        self.patches = patches / np.linalg.norm(patches, axis=1, keepdims=True)
        self.similarity = self.patches @ self.patches.T
        heads = embedding.attention.reshape(-1, len(patches)).T
        self.attention = _standard(np.log(heads + 1e-12))

    def fixation_cues(self) -> Array:
        """What the linear readout sees: each patch against the rest, attention, and rarity."""
        rarity = _standard(-self.similarity.mean(axis=1))
        contrast = self.patches - self.patches.mean(axis=0)
        return np.column_stack([contrast, 0.1 * self.attention, 0.1 * rarity])

    def objectness(self) -> Array:
        """Unlikeness to the view's border, shared among like patches so that objects are whole."""
        border = np.ones(self.grid, bool)
        border[1:-1, 1:-1] = False
        apart = _standard(-self.similarity[:, border.ravel()].mean(axis=1))
        attended = _standard(self.attention[:, _OBJECT_HEADS].mean(axis=1))
        sharing = softmax(self.similarity / _KINSHIP, axis=1)
        return _standard(sharing @ (sharing @ (apart + 0.5 * attended)))


@cache
def readout() -> Array:
    """Weights on `Scene.fixation_cues`. `benchmarks/attention/fit_readout.py` makes them."""
    return np.load(Path(__file__).with_name("readout.npy"))


def learned_saliency(image: Image) -> Array:
    """A small map, on no fixed scale, that is near 0 on the background."""
    scene = Scene(image)
    score = _standard(scene.fixation_cues() @ readout()) + _OBJECTNESS * scene.objectness()
    size = (scene.grid[1] * _DETAIL, scene.grid[0] * _DETAIL)
    coarse = cv2.resize(_standard(score).reshape(scene.grid), size, interpolation=cv2.INTER_LINEAR)
    guide = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return np.logaddexp(0, 3 * _follow_edges(coarse, guide))


def _follow_edges(values: Array, guide: Image) -> Array:
    """The guided filter (He et al., 2010): in each window, the best fit from the colours."""

    def mean(array: Array) -> Array:
        return cv2.blur(array, (2 * _DETAIL - 1, 2 * _DETAIL - 1))

    colours = cv2.cvtColor(guide / np.float32(255), cv2.COLOR_BGR2Lab)
    usual, level = mean(colours), mean(values)[..., None]
    spread = [mean(colours * colours[..., [c]]) - usual * usual[..., [c]] for c in range(3)]
    together = mean(colours * values[..., None]) - usual * level
    damped = np.stack(spread, axis=-1) + 10 * np.eye(3, dtype=np.float32)
    slopes = np.linalg.solve(damped, together[..., None])[..., 0]
    return (mean(slopes) * colours - mean(slopes * usual)).sum(axis=-1) + mean(level)


def _standard(values: Array) -> Array:
    return (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6)
