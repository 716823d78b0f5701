"""From one peripheral view to the regions worth a look."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.attention.depth import NearDepth
from eddie_vision.attention.inhibition import inhibit, review
from eddie_vision.attention.novelty import Novelty
from eddie_vision.attention.regions import Glance, Region, salient_regions
from eddie_vision.attention.saliency import saliency
from eddie_vision.attention.things import Thing, find_things
from eddie_vision.gaze.rig import HEAD_CENTRE, StereoView
from eddie_vision.memory.map_entry import Entry
from eddie_vision.memory.shape import Shape

_CLEAR = 0.5  # the mean saliency of a thing that needs no second opinion


def attend(
    view: StereoView,
    entries: Sequence[Entry],
    preset: str,
    inhibited: bool = True,
    novelty: Novelty | None = None,
) -> tuple[Glance, Array]:
    """The glance, and the saliency map behind it.

    By default a calibrated pair gives whole things within reach, ranked by saliency and nearness.
    The paper's preset, and any other camera, thresholds the saliency map. `novelty` is for a
    fixed camera, and puts what was brought before it first.
    """
    depth: NearDepth | None
    if view.measures_depth and preset != "paper":
        things, depth, salience = find_things(view)
    else:
        depth, salience = None, saliency(view.left, "icl" if preset == "paper" else "default")
    verdicts = review(view, depth, entries)
    known = [entry.shape for entry in verdicts.suppressed] if inhibited else []
    if depth:
        regions = [_region(view, thing, depth, salience) for thing in things]
        regions.sort(key=lambda region: -region.saliency)
        absent = [
            e for e in verdicts.absent if not any(e.shape.covers(r.position) for r in regions)
        ]
        regions = [r for r in regions if not any(shape.covers(r.position) for shape in known)]
        salience = inhibit(salience * np.where(depth.near, 1, 0.4).astype(np.float32), view, known)
    else:
        salience = inhibit(salience, view, known)
        novel = _novel(view, novelty, known)
        others = salience.copy()
        for region in novel:
            cv2.rectangle(others, region.box(view.left_eye), 0, cv2.FILLED)
        regions, absent = novel + salient_regions(view, others), verdicts.absent
    eye = view.left_eye
    present = [entry.id for entry in verdicts.present]
    return Glance(eye.gaze, eye.lens.field, regions, present, [e.id for e in absent]), salience


def _novel(view: StereoView, novelty: Novelty | None, known: list[Shape]) -> list[Region]:
    box = novelty.find(view.left) if novelty else None
    regions = [replace(Region.of_box(view, box, 1.0), novel=True)] if box else []
    return [r for r in regions if not any(shape.covers(r.position, False) for shape in known)]


def _region(view: StereoView, thing: Thing, depth: NearDepth, salience: Array) -> Region:
    shape = thing.shape(view.left)
    nearness = 1 / (1 + np.linalg.norm(shape.position - HEAD_CENTRE))
    liveliness = cv2.mean(salience, thing.mask)[0]
    region = Region.of_shape(shape, float(liveliness + nearness) / 2)
    if liveliness > _CLEAR and thing.is_whole(view, depth):
        return replace(region, shape=shape, outline=thing.outline(view))
    return region
