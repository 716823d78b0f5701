"""Matching the frames of two cameras by their times."""

import statistics
from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")

_TOLERANCES = (1_000_000, 50_000_000)  # ns; before the frame rate is known, and at most


class Cadence:
    """Learns a stream's frame period from its stamps, and counts the frames missing from it."""

    def __init__(self) -> None:
        self.missed = 0
        self.gaps: deque[int] = deque(maxlen=15)
        self._last: int | None = None

    @property
    def rate(self) -> float:
        return 1e9 / statistics.median_low(self.gaps) if self.gaps else 0.0

    def add(self, stamp: int) -> bool:
        """False if time has jumped backwards."""
        gap, self._last = (0 if self._last is None else stamp - self._last), stamp
        if gap > 0:
            self.gaps.append(gap)
            self.missed += max(0, round(gap * self.rate / 1e9) - 1)
        return gap >= 0


class Pairing(Generic[T]):
    """Frames pair if they are within half a frame period, so a lost frame shifts no other."""

    def __init__(self) -> None:
        self.skew = 0  # ns between the frames of the last pair
        self._waiting: list[deque[tuple[int, T]]] = [deque(maxlen=8), deque(maxlen=8)]
        self._cadences = [Cadence(), Cadence()]

    def add(self, side: int, stamp: int, frame: T) -> tuple[int, T, T] | None:
        """The pair that the frame completes, if any: its earlier stamp, left and right."""
        if not self._cadences[side].add(stamp):
            for frames in self._waiting:
                frames.clear()
        self._waiting[side].append((stamp, frame))
        gaps = [gap for cadence in self._cadences for gap in cadence.gaps]
        tolerance = min(min(gaps) / 2, _TOLERANCES[1]) if gaps else _TOLERANCES[0]
        lefts, rights = self._waiting
        while lefts and rights:
            left_stamp, right_stamp = lefts[0][0], rights[0][0]
            if abs(left_stamp - right_stamp) <= tolerance:
                self.skew = abs(left_stamp - right_stamp)
                return min(left_stamp, right_stamp), lefts.popleft()[1], rights.popleft()[1]
            (lefts if left_stamp < right_stamp else rights).popleft()
        return None
