"""Target acquisition: a centring saccade, then foveal pairs with small moves between them."""

from collections.abc import Callable
from dataclasses import asdict

import cv2
import numpy as np

from eddie_vision.arrays import Image
from eddie_vision.attention.regions import Region
from eddie_vision.datasets.images import shrink
from eddie_vision.errors import EddieError
from eddie_vision.gaze.ports import MAX_PAIRS, Cameras, Head
from eddie_vision.gaze.rig import Box, Gaze, Lens, Limits, StereoView
from eddie_vision.gaze.saccade import HeadModel
from eddie_vision.gaze.self_calibration import calibrate
from eddie_vision.gaze.targets import Target, matched_target, segmented_target
from eddie_vision.learning.recognizer import View
from eddie_vision.memory.object_map import Observation
from eddie_vision.memory.store import Store

_SMALL_MOVES = np.radians([(0, 0), (1.5, 1.0), (-1.5, 1.0), (-1.5, -1.0), (1.5, -1.0)])
_MARGIN = 1.25  # the fovea's side over the target's longer one
_SMALLEST_FOVEA = 32  # peripheral pixels
_LARGEST_VIEW = 512  # foveal pixels
_SETTING = "head model"


class Acquirer:
    def __init__(self, head: Head, cameras: Cameras, store: Store, preset: str = "default") -> None:
        self._head, self._cameras, self._store = head, cameras, store
        self._paper = preset == "paper"
        stored = store.setting(_SETTING)
        self._calibrated = stored is not None
        self.model = HeadModel(**stored) if stored else HeadModel()

    def limits(self) -> Limits:
        return self._head.limits()

    def calibrated(self) -> bool:
        return self._calibrated

    def calibrate(self) -> float:
        """Fits and stores the head model. Returns its error in radians."""
        model, residual = calibrate(self._head, self._cameras)
        self._store.set_setting(_SETTING, asdict(model))
        self.model, self._calibrated = model, True
        return residual

    def turn(self, gaze: Gaze, relative: bool = False, set_off: bool = False) -> Gaze:
        """Returns where the head then is: within its limits or, with `set_off`, on its way."""
        if not np.isfinite(gaze).all():
            raise EddieError(f"cannot turn to pan {gaze.pan}, tilt {gaze.tilt}")
        if any(gaze) or not relative:
            move = self._head.set_off if set_off else self._head.turn
            move(self.limits().clip(Gaze(*np.add(gaze, self._head.gaze())) if relative else gaze))
        return self._head.gaze()

    def glimpse(self) -> Image:
        return self._cameras.peripheral().left

    def acquire(
        self,
        region: Region,
        pairs: int = 1,
        taken: int = 0,
        progress: Callable[[int], None] | None = None,
    ) -> Observation | None:
        """Looks at a region, of which `taken` pairs exist already. None if nothing is there."""
        if not 1 <= pairs <= MAX_PAIRS - taken:
            raise EddieError(f"a target gets 1 to {MAX_PAIRS} pairs, not {taken + pairs}")
        centred = self.model.aim(region.position) if taken else self._saccade(region)
        views, shapes = [], []
        for number in range(taken, taken + pairs):
            if number:
                self.turn(Gaze(*(centred + _SMALL_MOVES[number])))
            view, target = self._find(region)
            if target:
                views += self._foveate(view, target)
                shapes.append(target.shape)
            if progress:
                progress(len(shapes))
        return Observation(views, shapes[0]) if shapes else None

    def _saccade(self, region: Region) -> Gaze:
        if region.ranged and not self._paper:
            return self.turn(self.model.aim(region.position))
        view, target = self._find(region)
        if region.box(view.left_eye) is None:  # it was seen at another gaze
            self.turn(self.model.aim(region.position))
            view, target = self._find(region)
        position = target.shape.position if target else region.position
        if self._paper and target:
            return self.turn(self.model.aim_linearly(position, view.left_eye.gaze))
        return self.turn(self.model.aim(position))

    def _find(self, region: Region) -> tuple[StereoView, Target | None]:
        view = self.model.correct(self._cameras.peripheral())
        segmenting = view.measures_depth and not self._paper
        return view, (segmented_target if segmenting else matched_target)(view, region)

    def _foveate(self, view: StereoView, target: Target) -> list[View]:
        """Vergence by offset sampling: the right window lies one disparity from the left."""
        lens, offset = view.left_eye.lens, target.offset or (0.0, 0.0)
        left, right = _fovea(target.box, (0.0, 0.0), lens), _fovea(target.box, offset, lens)
        fovea = self._cameras.foveal(left, right)
        views = [_view(fovea.left, target.mask, left, (0.0, 0.0))]
        if fovea.right is not None and target.shows_in_both(view):
            views.append(_view(fovea.right, target.mask, right, offset))
        return views


def _fovea(box: Box, offset: tuple[float, float], lens: Lens) -> Box:
    """A square around the box, moved or cut to lie within the image."""
    image = np.array([lens.width, lens.height])
    size = np.minimum(max(round(_MARGIN * max(box[2:])), _SMALLEST_FOVEA), image)
    corner = np.add(box[:2], np.subtract(box[2:], size) / 2) - offset
    x, y = np.clip(corner.round(), 0, image - size)
    return int(x), int(y), int(size[0]), int(size[1])


def _view(image: Image, mask: Image | None, window: Box, offset: tuple[float, float]) -> View:
    image = shrink(image, _LARGEST_VIEW)
    if mask is None:
        return View(image)
    centre = np.add(window[:2], offset) + (np.array(window[2:]) - 1) / 2
    patch = cv2.getRectSubPix(mask, window[2:], tuple(centre))
    return View(image, cv2.compare(cv2.resize(patch, image.shape[1::-1]), 127, cv2.CMP_GT))
