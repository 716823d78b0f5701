"""The order of a search: gazes that cover the head's range, and the regions seen at each."""

import numpy as np

from eddie_vision.attention.regions import Region
from eddie_vision.gaze.rig import Gaze, Limits

# As shares of the field of view. Pan overlaps more: only the left camera sees its left edge.
_STEP = (0.8, 0.85)
_INSET = (0.3, 0.42)


def scan_path(limits: Limits, field: tuple[float, float], start: Gaze) -> list[Gaze]:
    """One sweep of pan from its nearer end, zigzagging in tilt."""
    pans, tilts = (
        _stops(limits.low[axis], limits.high[axis], field[axis], axis, start[axis])
        for axis in (0, 1)
    )
    return [Gaze(pan, tilt) for n, pan in enumerate(pans) for tilt in tilts[:: (-1) ** n]]


def level_path(limits: Limits, field: tuple[float, float], start: Gaze) -> list[Gaze]:
    """The same sweep with a level gaze, which is how rooms are learnt."""
    pans = _stops(limits.low.pan, limits.high.pan, field[0], 0, start.pan)
    return [limits.clip(Gaze(pan, 0.0)) for pan in pans]


def by_travel(regions: list[Region], gaze: Gaze) -> list[Region]:
    """Each next one the nearest to the last."""
    left, path = list(regions), []
    while left:
        travel = [np.abs(np.subtract(region.bearing, gaze)).max() for region in left]
        path.append(left.pop(int(np.argmin(travel))))
        gaze = path[-1].bearing
    return path


def _stops(low: float, high: float, field: float, axis: int, start: float) -> list[float]:
    inset = min(_INSET[axis] * field, (high - low) / 2)
    count = int(np.ceil(round((high - low - 2 * inset) / (_STEP[axis] * field), 6))) + 1
    stops = np.linspace(low + inset, high - inset, count).tolist()
    return stops if start < (low + high) / 2 else stops[::-1]
