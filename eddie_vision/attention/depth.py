"""Dense disparity of whatever is within reach of a calibrated pair."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.attention.voting import vote
from eddie_vision.gaze.rig import StereoView

NEAREST, REACH = 0.3, 2.5  # metres
_MARGIN = 24  # pixels around each near blob that are matched in full
_SMALLEST_BLOB = 12  # pixels at half size
_EDGE = 36  # Sobel's response to a step of five grey levels in each colour
_AGREEMENT = 0.2  # of the stronger eye's edge, that the other must share


@dataclass(frozen=True, eq=False)
class NearDepth:
    disparity: Array  # of each left pixel; NaN where unknown
    near: Array  # which pixels are within reach
    least: float  # the disparity at the end of reach

    def samples(self) -> Array:
        """The column, row and disparity of each near pixel that was matched."""
        rows, columns = np.nonzero(self.near & (self.disparity > self.least))
        return np.c_[columns, rows, self.disparity[rows, columns]]


def near_depth(view: StereoView) -> NearDepth:
    """A match at half size finds the near blobs; only they are matched at full size."""
    assert view.right is not None
    least = float(view.disparity(REACH))
    most = min(float(view.disparity(NEAREST)), view.left.shape[1] / 2)
    halves = [cv2.pyrDown(image) for image in (view.left, view.right)]
    coarse = 2 * _match(halves[0], halves[1], 0, most / 2)
    disparity = cv2.resize(coarse, view.left.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    near = np.zeros(disparity.shape, bool)
    for rows, columns in _windows(coarse > least):
        window = disparity[rows, columns]
        largest = np.percentile(window[window > least], 99.5) + 8
        left, right = view.left[rows, : columns.stop], view.right[rows, : columns.stop]
        window[:] = _match(left, right, columns.start, largest)
        near[rows, columns] = _truly_near(left, right, window, least)
        _fill_half_hidden(window, near[rows, columns], least)
    return NearDepth(disparity, near, least)


def _windows(near_at_half: Array) -> Iterator[tuple[slice, slice]]:
    _, _, blobs, _ = cv2.connectedComponentsWithStats(near_at_half.astype(np.uint8))
    wanted = np.zeros(np.multiply(near_at_half.shape, 2), np.uint8)
    boxes = [
        2 * b[:4] + np.array([-1, -1, 2, 2]) * _MARGIN for b in blobs[1:] if b[4] >= _SMALLEST_BLOB
    ]
    while boxes:  # until no two overlap
        for box in boxes:
            cv2.rectangle(wanted, tuple(map(int, box)), 1, cv2.FILLED)
        outlines = cv2.findContours(wanted, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        count, boxes = len(boxes), [np.array(cv2.boundingRect(outline)) for outline in outlines]
        if len(boxes) == count:
            break
    for x, y, width, height in boxes:
        yield slice(y, y + height), slice(x, x + width)


def _match(left: Image, right: Image, first_column: int, largest: float) -> Array:
    """Semi-global matching of the columns from `first_column` on."""
    count = 16 * int(largest / 16 + 1)
    start = first_column - count  # OpenCV gives nothing for its first `count` columns
    pair = [
        cv2.copyMakeBorder(image[:, max(start, 0) :], 0, 0, max(-start, 0), 0, cv2.BORDER_REPLICATE)
        for image in (left, right)
    ]
    matcher = cv2.StereoSGBM_create(
        numDisparities=count,
        blockSize=3,
        P1=6 * 27,
        P2=32 * 27,
        disp12MaxDiff=1,
        preFilterCap=31,
        uniquenessRatio=10,
        speckleWindowSize=25,
        speckleRange=1,
        mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY,
    )
    disparity = matcher.compute(*pair)[:, count:].astype(np.float32) / 16
    beyond_the_edge = disparity > np.arange(first_column, left.shape[1]) - 2
    disparity[(disparity < 0) | beyond_the_edge] = np.nan
    return disparity


def _truly_near(left: Image, right: Image, disparity: Array, least: float) -> Array:
    """Which pixels are near, without the smear that matching leaves on a plain wall.

    Only an upright edge that both eyes see is evidence of depth. A plain pixel is believed if the
    edges to its left and right are both about as near as it is, and then all vote with their like.
    The disparity is that of the images' last columns.
    """
    height, width = disparity.shape
    known = np.nan_to_num(disparity)
    witness = cv2.dilate(known, np.ones((1, 3), np.uint8))  # an edge belongs to its nearer side
    index = np.arange(width)
    columns = (index + left.shape[1] - width - witness).astype(np.float32)
    rows = np.broadcast_to(np.arange(height, dtype=np.float32)[:, None], columns.shape)
    left = left[:, -width:]
    mine = cv2.Sobel(left, cv2.CV_32F, 1, 0)
    other = cv2.remap(cv2.Sobel(right, cv2.CV_32F, 1, 0), columns, rows, cv2.INTER_LINEAR)
    strength, echo, shared = (
        np.einsum("yxc,yxc->yx", a, b) for a, b in ((mine, mine), (other, other), (mine, other))
    )
    edge = strength > _EDGE**2
    witness[~edge | (shared < _AGREEMENT * np.maximum(strength, echo))] = 0
    farther = np.minimum(*(np.take_along_axis(witness, side, axis=1) for side in _flanks(edge)))
    believed = (known > least) & (farther > 0.85 * known)
    doubt = np.where(known > least, -0.4, np.where(np.isnan(disparity), -0.5, -1.0))
    return vote(left, np.where(believed, 1.0, doubt), reach=25) > 0.1


def _fill_half_hidden(disparity: Array, near: Array, least: float) -> None:
    """Continues a near thing up to a nearer one on its right, which hides it from the right eye."""
    sure = near & (disparity > least)
    sure = cv2.morphologyEx(sure.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0
    before, after = _flanks(sure)
    known = np.where(sure, disparity, 0)
    behind, front = (np.take_along_axis(known, side, axis=1) for side in (before, after))
    hidden = (
        ~sure & (behind > 0) & (front - behind > 6) & (after - before < 1.2 * (front - behind) + 6)
    )
    disparity[hidden], near[hidden] = behind[hidden], True


def _flanks(marked: Array) -> tuple[Array, Array]:
    """For each pixel, the columns of the nearest marked ones to its left and right."""
    index = np.arange(marked.shape[1])
    before = np.maximum.accumulate(np.where(marked, index, 0), axis=1)
    return before, np.minimum.accumulate(np.where(marked, index, index[-1])[:, ::-1], axis=1)[
        :, ::-1
    ]
