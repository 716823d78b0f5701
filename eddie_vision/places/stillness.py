"""Spares a parked robot from recognizing the same view again and again."""

import cv2

from eddie_vision.arrays import Image

_CHANGE = 4  # grey levels, in any cell of a coarse grid
_MOST_SKIPPED = 7


class Stillness:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._answered: Image | None = None
        self._skipped = 0

    def holds(self, view: Image) -> bool:
        """Whether the last answer will do for this view. If not, the caller gives a new one."""
        grid = cv2.resize(view, (16, 12), interpolation=cv2.INTER_AREA)
        same = self._answered is not None and cv2.absdiff(grid, self._answered).max() < _CHANGE
        if same and self._skipped < _MOST_SKIPPED:
            self._skipped += 1
            return True
        self._answered, self._skipped = grid, 0
        return False
