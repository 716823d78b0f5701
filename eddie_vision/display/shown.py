"""What the displays show of an object and of the head's search."""

import colorsys
import re
from collections import deque
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from anyascii import anyascii
from scipy.spatial import ConvexHull, KDTree

from eddie_vision.arrays import Array
from eddie_vision.gaze.rig import BODY_FROM_OPTICAL, Eye, Gaze, Lens

Colour = tuple[int, int, int]  # blue, green, red

GAZE_COLOUR: Colour = (90, 215, 255)
ROOM_NAME_AT = np.array([0.0, 0.0, -0.11])  # under the head
_GONE_COLOUR: Colour = (165, 165, 165)
_GOLDEN = (5**0.5 - 1) / 2  # hues this far apart stay distinct however many there are


@dataclass(frozen=True, eq=False)
class Shown:
    """An object of the map, in the head's base frame."""

    id: int
    label: str  # empty for an unnamed object
    position: Array
    points: Array  # n x 3, and never empty
    colours: Array  # n x 3: blue, green, red
    gone: bool = False

    @property
    def caption(self) -> str:
        name = self.label or f"unknown {self.id}"
        return f"{name} (gone)" if self.gone else name

    @property
    def colour(self) -> Colour:
        """The same for an id in every display and every run."""
        hue = colorsys.hsv_to_rgb(self.id * _GOLDEN % 1, 0.62, 1.0)
        red, green, blue = (round(255 * part) for part in hue)
        return _GONE_COLOUR if self.gone else (blue, green, red)

    @property
    def frame(self) -> str:
        """A tf name such as `cat_food_3`: lower-case ASCII that starts with a letter."""
        words = "_".join(re.findall("[a-z0-9]+", anyascii(self.label).lower()[:40]))
        parts = [words] if words[:1].isalpha() else ["object", words]
        return "_".join(filter(None, [*parts, str(self.id)]))

    @property
    def name_at(self) -> Array:
        """High enough to clear the object when it is seen from above."""
        width = np.ptp(self.core[:, :2], axis=0).max()
        return np.array([*self.position[:2], self.core[:, 2].max() + 0.04 + 0.45 * width])

    def spacing(self, most: int | None = None) -> float:
        """Roughly how far apart the points are, when at most that many are drawn."""
        size = float(np.linalg.norm(np.ptp(self.core, axis=0)))
        return max(0.85 * size / min(len(self.points), most or len(self.points)) ** 0.5, 0.003)

    def looks_like(self, other: "Shown | None") -> bool:
        if other is None or other.caption != self.caption:
            return False
        return np.array_equal(other.points, self.points)

    @cached_property
    def core(self) -> Array:
        """The points without the strays, a few of which would stretch a hull."""
        gaps, _ = KDTree(self.points).query(self.points, [len(self.points) // 40 + 1])
        return self.points[gaps[:, 0] <= 2 * np.median(gaps)]

    @cached_property
    def hull(self) -> Array:
        """Triangles x 3 x 3, anticlockwise from outside. Empty for fewer than four points."""
        if len(np.unique(self.core, axis=0)) < 4:
            return np.empty((0, 3, 3))
        hull = ConvexHull(self.core, qhull_options="QJ")  # QJ copes with a flat cloud
        triangles = self.core[hull.simplices]
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        inward = (normals * hull.equations[:, :3]).sum(axis=1) < 0
        triangles[inward] = triangles[inward, ::-1]
        return triangles


class SearchPath:
    """The last places at which the head came to rest."""

    RANGE = 0.3  # metres from the head at which they are drawn
    _STILL, _NEW = 0.002, 0.04  # radians

    def __init__(self) -> None:
        self._rests: deque[Gaze] = deque(maxlen=6)
        self._last: Gaze | None = None

    def follow(self, gaze: Gaze) -> bool:
        """Takes the next reading, and says whether the path grew."""
        last, self._last = self._last, gaze
        if last is None or _apart(gaze, last) > self._STILL:
            return False
        if self._rests and _apart(gaze, self._rests[-1]) < self._NEW:
            return False
        self._rests.append(gaze)
        return True

    @property
    def points(self) -> Array:
        axis = Lens(1, 0, 0, 1, 1)
        ahead = [Eye(axis, gaze).unproject(np.zeros(2), self.RANGE) for gaze in self._rests]
        return np.reshape(ahead, (-1, 3))


def field_of_view(lens: Lens, depth: float = 0.14) -> Array:
    """The eight edges of the pyramid that a lens sees, as 8 x 2 points with x forward."""
    corners = lens.rays(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (lens.width, lens.height))
    corners = depth * corners @ BODY_FROM_OPTICAL.T
    sides = np.stack([np.zeros_like(corners), corners], axis=1)
    return np.concatenate([sides, np.stack([corners, np.roll(corners, 1, axis=0)], axis=1)])


def _apart(a: Gaze, b: Gaze) -> float:
    return float(np.hypot(a.pan - b.pan, a.tilt - b.tilt))
