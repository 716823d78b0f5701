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
_EDGE = 28  # Sobel's response to a step of seven grey levels


@dataclass(frozen=True, eq=False)
class NearDepth:
    disparity: Array  # of each left pixel; NaN where unknown
    near: Array  # which pixels are within reach
    least: float  # the disparity at the end of reach

    def samples(self) -> Array:
        """The column, row and disparity of each near pixel that was matched."""
        rows, columns = np.nonzero(self.near & (self.disparity > self.least))
        return np.c_[columns, rows, self.disparity[rows, columns]]


def near_depth(view: StereoView, reach: float = REACH) -> NearDepth:
    """A match at half size finds the near blobs; only they are matched at full size."""
    assert view.right is not None
    least = float(view.disparity(reach))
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
        near[rows, columns] = _truly_near(view.left[rows, columns], window, least)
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
        P1=8 * 27,
        P2=48 * 27,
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


def _truly_near(image: Image, disparity: Array, least: float) -> Array:
    """Which pixels are near, without the smear that matching leaves on a plain wall.

    Only an upright edge is evidence of depth. A plain pixel is believed if the edges to its left
    and right are both about as near as it is, and then all vote with their like.
    """
    slope = cv2.Sobel(image, cv2.CV_16S, 1, 0)
    edge = np.maximum.reduce(cv2.split(cv2.convertScaleAbs(slope))) > _EDGE
    known = np.nan_to_num(disparity)
    witness = cv2.dilate(known, np.ones((1, 3), np.uint8))  # an edge belongs to its nearer side
    index = np.arange(edge.shape[1])
    before = np.maximum.accumulate(np.where(edge, index, 0), axis=1)
    after = np.minimum.accumulate(np.where(edge, index, index[-1])[:, ::-1], axis=1)[:, ::-1]
    witness[~edge] = 0
    farther = np.minimum(*(np.take_along_axis(witness, side, axis=1) for side in (before, after)))
    believed = (known > least) & (farther > 0.85 * known)
    doubt = np.where(known > least, -0.4, np.where(np.isnan(disparity), -0.5, -1.0))
    return vote(image, np.where(believed, 1.0, doubt), reach=25) > 0.1
