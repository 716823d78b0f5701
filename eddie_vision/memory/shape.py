"""Where an object is and what space it fills."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.gaze.rig import HEAD_CENTRE, Gaze

MAX_POINTS = 1000
NOMINAL_RANGE = 1.0  # where things are placed when their range is not known


@dataclass(frozen=True, eq=False)
class Shape:
    position: Array  # the object's centre
    points: Array  # n x 3, on the surface that was seen
    colours: Array  # n x 3: blue, green, red
    ranged: bool = True  # false with one camera: only the bearings mean anything
    metric: bool = True  # false without calibration: the unit is not the metre

    @classmethod
    def of_surface(cls, points: Array, colours: Array, *, ranged: bool, metric: bool) -> "Shape":
        """From base-frame points. The hidden back is taken to be nearly as deep as it is wide."""
        chosen = np.random.default_rng(0).permutation(len(points))[:MAX_POINTS]
        points, colours = points[chosen], colours[chosen]
        base_from_sight = Gaze(Gaze.along(np.median(points, axis=0)).pan).base_from_head()
        low, high = np.percentile(points @ base_from_sight, [2, 98], axis=0)
        depth, width, height = high - low
        centre = (low + high) / 2
        if ranged:
            centre[0] = low[0] + max(depth, 0.85 * min(width, height)) / 2
        return cls(base_from_sight @ centre, points, colours, ranged, metric)

    @cached_property
    def radius(self) -> float:
        return float(np.percentile(np.linalg.norm(self.points - self.position, axis=1), 90))

    @property
    def colour(self) -> Array:
        return self.colours.mean(axis=0)

    def moved(self, transform: Array) -> "Shape":
        """The shape in another frame, by a 4 x 4 matrix."""
        rotation, shift = transform[:3, :3], transform[:3, 3]
        position, points = rotation @ self.position + shift, self.points @ rotation.T + shift
        return replace(self, position=position, points=points)

    def covers(self, position: Array, ranged: bool = True) -> bool:
        """Whether a base-frame position is in this object, allowing for stereo's vague range."""
        mine, other = self.position - HEAD_CENTRE, position - HEAD_CENTRE
        my_range, its_range = float(np.linalg.norm(mine)), float(np.linalg.norm(other))
        aside = np.linalg.norm(other * (my_range / max(its_range, 1e-9)) - mine)
        slack = self.radius + 0.015 * my_range
        same_range = abs(its_range - my_range) < slack + 0.04 * my_range**2
        return bool(aside < slack and (same_range or not (ranged and self.ranged)))


def colour_distance(one: Array, other: Array) -> float:
    """Near 0 for alike colours and over 0.3 for unlike ones; brightness counts for little."""
    ratio = np.log((np.asarray(one, float) + 12) / (np.asarray(other, float) + 12))
    return float(np.linalg.norm(ratio - ratio.mean()) + 0.25 * abs(ratio.mean()))
