"""Candidate regions, which say where to look in a form that outlasts a turn of the head."""

from dataclasses import dataclass

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.gaze.rig import HEAD_CENTRE, Box, Eye, Gaze, StereoView
from eddie_vision.memory.shape import NOMINAL_RANGE, Shape

MAX_SALIENT_REGIONS = 3  # in one view without depth
_THRESHOLD = 0.5  # of the peak before inhibition
_SMALLEST_SIDE = 0.04  # of the image's width


@dataclass(frozen=True, eq=False)
class Region:
    position: Array  # in the head's base frame; at a nominal range unless `ranged`
    ranged: bool
    width: float  # rad
    height: float
    saliency: float = 1.0
    colour: tuple[int, ...] = (0, 0, 0)
    novel: bool = False  # brought before a fixed camera of late, as a held thing is
    # Both only where stereo showed the whole thing clearly; they spare a second segmentation.
    shape: Shape | None = None
    outline: Array | None = None  # the corners of its silhouette, n x 3

    @classmethod
    def of_shape(cls, shape: Shape, saliency: float = 1.0) -> "Region":
        sight = shape.position - HEAD_CENTRE
        across = (shape.points - shape.position) @ Gaze.along(sight).base_from_head()[:, 1:]
        width, height = np.ptp(across, axis=0) / np.linalg.norm(sight)
        colour = tuple(map(int, shape.colour))
        return cls(shape.position, shape.ranged, float(width), float(height), saliency, colour)

    @classmethod
    def of_box(cls, view: StereoView, box: Box, saliency: float) -> "Region":
        x, y, width, height = box
        eye = view.left_eye
        position = eye.at_range(np.array([x + width / 2, y + height / 2]) - 0.5, NOMINAL_RANGE)
        colour = tuple(map(int, cv2.mean(view.left[y : y + height, x : x + width])[:3]))
        return cls(
            position, False, width / eye.lens.focal, height / eye.lens.focal, saliency, colour
        )

    @property
    def bearing(self) -> Gaze:
        return Gaze.along(self.position - HEAD_CENTRE)

    def box(self, eye: Eye) -> Box | None:
        """Its pixels, clipped to the image; None if its centre is out of view."""
        centre, lens = eye.project(self.position), eye.lens
        if not lens.inside(centre):
            return None
        half = np.maximum(np.array([self.width, self.height]) * lens.focal / 2, 8)
        corners = np.clip([centre - half, centre + half], 0, (lens.width, lens.height))
        left, top, right, bottom = map(int, corners.round().ravel())
        return left, top, right - left, bottom - top


@dataclass(frozen=True, eq=False)
class Glance:
    gaze: Gaze
    field: tuple[float, float]  # the field of view across and down, in radians
    regions: list[Region]  # the most salient first
    present: list[int]  # ids of the map entries that the view confirms
    absent: list[int]  # and of those whose place it shows empty


def salient_regions(view: StereoView, saliency: Array) -> list[Region]:
    """The paper's way: threshold the map, and fit a box to each of its strongest blobs."""
    above: Image = (saliency > _THRESHOLD).astype(np.uint8)
    count, labels, blobs, _ = cv2.connectedComponentsWithStats(above)
    regions = [
        Region.of_box(view, tuple(blobs[n, :4].tolist()), float(saliency[labels == n].max()))
        for n in range(1, count)
        if blobs[n, 4] > (_SMALLEST_SIDE * saliency.shape[1]) ** 2
    ]
    return sorted(regions, key=lambda region: -region.saliency)[:MAX_SALIENT_REGIONS]
