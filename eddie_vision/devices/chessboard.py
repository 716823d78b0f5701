"""Calibrating one camera or a pair from views of a chessboard."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.datasets.images import shrink
from eddie_vision.devices.calibration import Calibration, CameraCalibration
from eddie_vision.errors import EddieError

FEWEST_VIEWS = 8
_WORST_ERROR = 1.0  # pixels, in an image 1000 wide
_LEAST_TILT = np.radians(15)  # between two views; parallel boards leave the focal length open
_NEW_VIEW = 0.03  # of the image's width, that the corners move on average
_SEARCH_SIZE = 1280


class Result(NamedTuple):
    calibration: Calibration
    error: float  # root mean square, in pixels


class Chessboard:
    """Collects the board's corners, view by view."""

    def __init__(self, corners: tuple[int, int], square: float) -> None:
        """`corners` counts the inner ones, across and down. `square` is in metres."""
        self.views: list[list[Array]] = []
        self._corners = corners
        self._points = np.zeros((corners[0] * corners[1], 3), np.float32)
        self._points[:, :2] = np.mgrid[: corners[0], : corners[1]].T.reshape(-1, 2) * square
        self._size = (0, 0)

    def find(self, images: Sequence[Image]) -> list[Array] | None:
        """The corners in each camera's image, in one order; None unless all show all of them."""
        for image in images:
            size = image.shape[1], image.shape[0]
            if self._size not in ((0, 0), size):
                sizes = " and ".join(f"{width} x {height}" for width, height in (self._size, size))
                raise EddieError(f"the images must be of one size, not {sizes}")
            self._size = size
        view: list[Array] = []
        for image in images:
            if (corners := self._find(image)) is None:
                return None
            if view and (corners[-1] - corners[0]) @ (view[0][-1] - view[0][0]) < 0:
                corners = corners[::-1].copy()  # a board looks the same after half a turn
            view.append(corners)
        return view

    def add(self, view: list[Array]) -> bool:
        """Keeps the view, unless it is nearly one that is kept already."""
        if any(movement(view, old) < _NEW_VIEW * self._size[0] for old in self.views):
            return False
        self.views.append(view)
        return True

    def calibrate(self) -> Result:
        """Refuses to give a result that cannot be trusted."""
        if len(self.views) < FEWEST_VIEWS:
            across, down = self._corners
            raise EddieError(
                f"{len(self.views)} different views show a whole board of {across} x {down} inner "
                f"corners, and {FEWEST_VIEWS} are needed; count where four squares meet"
            )
        seen = [list(corners) for corners in zip(*self.views, strict=True)]
        points = [self._points] * len(self.views)
        cameras = [self._one_camera(points, corners) for corners in seen]
        result = self._pair(points, seen, cameras) if len(seen) == 2 else self._alone(*cameras[0])
        if result.error > _WORST_ERROR * max(1, self._size[0] / 1000):
            raise EddieError(
                f"the views disagree by {result.error:.1f} pixels; use a flat, stiff board, hold "
                "it still, and check that left and right pictures were taken together"
            )
        return result

    def _find(self, image: Image) -> Array | None:
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        small = shrink(grey, _SEARCH_SIZE)
        flags = (
            cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK
        )
        found, corners = cv2.findChessboardCorners(small, self._corners, flags=flags)
        if not found:
            return None
        corners = (corners.reshape(-1, 2) + 0.5) * (grey.shape[1] / small.shape[1]) - 0.5
        grid = corners.reshape(self._corners[1], self._corners[0], 2)
        spacing = min(np.linalg.norm(np.diff(grid, axis=a), axis=2).min() for a in (0, 1))
        reach = max(2, int(spacing * 0.4))
        until = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 40, 0.01)
        return cv2.cornerSubPix(grey, corners, (reach, reach), (-1, -1), until).reshape(-1, 2)

    def _one_camera(self, points: list[Array], corners: list[Array]) -> tuple[float, Array, Array]:
        error, k, d, turns, _ = cv2.calibrateCamera(
            points, corners, self._size, None, None, flags=cv2.CALIB_FIX_K3
        )
        normals = np.array([cv2.Rodrigues(turn)[0][:, 2] for turn in turns])
        if np.abs(normals @ normals.T).min() > np.cos(_LEAST_TILT):
            raise EddieError("the board faces the same way in every view; tilt it by 30 degrees")
        return error, k, d.ravel()

    def _alone(self, error: float, k: Array, d: Array) -> Result:
        p = np.column_stack([k, np.zeros(3)])
        return Result(Calibration(CameraCalibration(*self._size, k, d, np.eye(3), p)), error)

    def _pair(
        self,
        points: list[Array],
        seen: list[list[Array]],
        cameras: list[tuple[float, Array, Array]],
    ) -> Result:
        flags = cv2.CALIB_USE_INTRINSIC_GUESS | cv2.CALIB_FIX_K3
        error, k1, d1, k2, d2, turn, shift, *_ = cv2.stereoCalibrate(
            points, *seen, *cameras[0][1:], *cameras[1][1:], self._size, flags=flags
        )
        across, down, _ = shift.ravel()
        if abs(down) >= abs(across):
            raise EddieError("the cameras must be side by side")
        if across > 0:
            raise EddieError(
                "the left and right cameras are swapped; exchange guid_left and guid_right "
                "(or the devices, topics or folders)"
            )
        r1, r2, p1, p2, *_ = cv2.stereoRectify(k1, d1, k2, d2, self._size, turn, shift, alpha=0)
        left = CameraCalibration(*self._size, k1, d1.ravel(), r1, p1)
        right = CameraCalibration(*self._size, k2, d2.ravel(), r2, p2)
        return Result(Calibration(left, right), error)


def movement(view: list[Array], other: list[Array]) -> float:
    """The mean distance in pixels between the left corners of two views."""
    orders = (other[0], other[0][::-1])
    return min(float(np.linalg.norm(view[0] - corners, axis=1).mean()) for corners in orders)
