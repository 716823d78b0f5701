"""The paper's Figures 2 and 3: saliency with the search pattern, and the map on a view."""

from collections.abc import Iterable, Mapping

import cv2
import numpy as np

from eddie_vision.arrays import Array, Image
from eddie_vision.display.lettering import paste, tag
from eddie_vision.display.shown import GAZE_COLOUR, Shown
from eddie_vision.gaze.rig import Box, Eye

_DARK, _LIGHT = (30, 26, 24), (240, 240, 240)
_NEAREST = 0.05  # metres: points nearer than this project too far out to draw


def draw_objects(image: Image, eye: Eye, objects: Iterable[Shown]) -> Image:
    """A copy of the view, with the convex hull and the name of each object that lies in it."""
    picture, tinted = image.copy(), image.copy()
    size = _letter_size(image)
    far_first = sorted(objects, key=lambda shown: -eye.to_optical(shown.position)[2])
    outlines = [(shown, hull) for shown in far_first if len(hull := outline(shown, eye))]
    for shown, hull in outlines:
        if not shown.gone:
            cv2.fillConvexPoly(tinted, hull, shown.colour)
    cv2.addWeighted(picture, 0.86, tinted, 0.14, 0, dst=picture)
    for shown, hull in outlines:
        width = 1 if shown.gone else max(size // 7, 1)
        cv2.polylines(picture, [hull], True, shown.colour, width, cv2.LINE_AA)
    taken: list[Box] = []
    for shown, hull in outlines:
        sprite = tag(shown.caption, size, shown.colour)
        taken.append(_place(sprite, cv2.boundingRect(hull), picture, taken))
        paste(picture, sprite, *taken[-1][:2])
    return picture


def outline(shown: Shown, eye: Eye) -> Array:
    """The pixels at the corners of an object's hull; none if it is out of view."""
    optical = eye.to_optical(shown.core)
    pixels = eye.lens.pixels(optical[optical[:, 2] > _NEAREST])
    size = np.array([eye.lens.width, eye.lens.height])
    if not ((pixels >= 0) & (pixels < size)).all(axis=1).any():
        return np.empty((0, 2), np.int32)
    return cv2.convexHull(np.clip(pixels, -4 * size, 5 * size).round().astype(np.int32))[:, 0]


def draw_saliency(image: Image, saliency: Array, path: Array | None = None) -> Image:
    """A map in [0, 1] as heat on the dimmed view. `path` is n x 2 pixels, in the order of looks."""
    levels = cv2.resize(saliency.astype(np.float32), image.shape[1::-1]).clip(0, 1)
    heat = cv2.applyColorMap(cv2.convertScaleAbs(levels**0.8, alpha=255), cv2.COLORMAP_INFERNO)
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    picture = cv2.addWeighted(heat, 0.75, grey, 0.3, 0)
    if path is None:
        return picture
    size = _letter_size(image)
    stops = np.reshape(path, (-1, 2))
    inside = ((stops >= 0) & (stops < image.shape[1::-1])).all(axis=1)
    stops = stops[inside].astype(np.int32)
    if len(stops) > 1:
        cv2.polylines(picture, [stops], False, _LIGHT, max(size // 7, 1), cv2.LINE_AA)
    for number, (x, y) in enumerate(stops, start=1):
        sprite = tag(str(number), size, GAZE_COLOUR if number == 1 else _LIGHT)
        paste(picture, sprite, max(x - sprite.shape[1] // 2, 0), max(y - len(sprite) // 2, 0))
    return picture


def figure(panels: Mapping[str, Image], columns: int = 2) -> Image:
    """Pictures in a grid, each at the size of the first, with its title in a corner."""
    first = next(iter(panels.values()))
    (height, width), gap = first.shape[:2], 6
    rows = -(-len(panels) // columns)
    sheet = np.full((rows * (height + gap) - gap, columns * (width + gap) - gap, 3), _DARK, "u1")
    for index, (title, panel) in enumerate(panels.items()):
        y, x = np.multiply(divmod(index, columns), (height + gap, width + gap))
        cell = sheet[y : y + height, x : x + width]
        cell[:] = cv2.resize(panel, (width, height), interpolation=cv2.INTER_AREA)
        paste(cell, tag(title, _letter_size(first), _DARK, _LIGHT), gap, gap)
    return sheet


def _letter_size(image: Image) -> int:
    return max(min(image.shape[1] // 38, image.shape[0] // 28), 9)


def _place(sprite: Array, around: Box, picture: Image, taken: list[Box]) -> Box:
    """Above the box, below it or further up: the first place that covers no other name."""
    height, width = sprite.shape[:2]
    left, top, across, down = around
    x = max(min(left + (across - width) // 2, picture.shape[1] - width), 0)
    rows = (top - height - 4, top + down + 4, top - 2 * height - 6, top + (down - height) // 2)
    boxes = [(x, max(min(y, len(picture) - height), 0), width, height) for y in rows]
    return min(boxes, key=lambda box: sum(_overlap(box, other) for other in taken))


def _overlap(a: Box, b: Box) -> bool:
    return all(a[i] < b[i] + b[i + 2] and b[i] < a[i] + a[i + 2] for i in (0, 1))
