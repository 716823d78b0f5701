"""What has been brought before a fixed camera.

With no depth, this is what tells a held mug from the face and the wall behind it. Patches are
compared wherever they lie, so someone who shifts in their chair is not news.
"""

from collections import deque

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.datasets.images import shrink
from eddie_vision.features.embedding import embedder, grid_for
from eddie_vision.features.vectors import unit
from eddie_vision.gaze.rig import Box

PERIOD = 2.0  # seconds between the views that are remembered
_REMEMBERED, _CONSULTED = 100, 5
_PAUSE = 15  # views left out after a find, so that a thing held up for long stays new
_PATCHES, _LONGEST = 300, 280
_NOVEL = 0.4  # one less the cosine to the likest patch of an earlier view
_FEWEST_PATCHES = 5
_SAME_PICTURE = 12  # grey levels


class Novelty:
    def __init__(self) -> None:
        self._views: deque[Image] = deque(maxlen=_REMEMBERED)
        self._paused = 0

    def remember(self, view: Image) -> None:
        self._paused = max(self._paused - 1, 0)
        if not self._paused:
            self._views.append(shrink(view, _LONGEST))

    def find(self, view: Image) -> Box | None:
        """The box of the largest thing that at least two of five earlier views lack."""
        if not self._views:
            return None
        now, grid = shrink(view, _LONGEST), grid_for(view, _PATCHES)
        chosen = np.linspace(0, len(self._views) - 1, _CONSULTED).astype(int)
        changed = [n for n in chosen if _differs(now, self._views[n])]
        if len(changed) < 2:
            return None
        patches = _patches(now, grid)
        news = {
            n: 1 - (patches @ _patches(self._views[n], grid).T).max(axis=1) for n in set(changed)
        }
        novelty = np.sort([news[n] for n in changed], axis=0)[-2].reshape(grid)
        novel = novelty > max(_NOVEL, 0.65 * novelty.max())
        _, _, blobs, _ = cv2.connectedComponentsWithStats(novel.astype(np.uint8))
        solid = [blob for blob in blobs[1:] if blob[4] >= _FEWEST_PATCHES and min(blob[2:4]) > 1]
        if not solid or np.percentile(novelty, 30) > _NOVEL / 2:  # all new: the camera was moved
            return None
        blob = max(solid, key=lambda blob: blob[4])
        self._paused = self._paused or _PAUSE
        x, y, width, height = blob[:4] * np.tile(np.divide(view.shape[1::-1], grid[::-1]), 2)
        return int(x), int(y), int(width), int(height)


def _differs(one: Image, other: Image) -> bool:
    return (
        one.shape != other.shape or cv2.blur(cv2.absdiff(one, other), (9, 9)).max() > _SAME_PICTURE
    )


def _patches(view: Image, grid: tuple[int, int]) -> Array:
    return unit(embedder().embed(view, grid).patches.reshape(grid[0] * grid[1], -1))
