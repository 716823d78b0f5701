"""The saccade model: which joint angles centre a target between the two cameras."""

from dataclasses import dataclass, replace

import numpy as np

from eddie_vision.arrays import Array
from eddie_vision.gaze.rig import HEAD_CENTRE, NO_SKEW, Eye, Gaze, Lens, Skew, StereoView

UNIT_LENS = Lens(1.0, 0.0, 0.0, 1, 1)  # its pixels are image-plane coordinates


@dataclass(frozen=True)
class HeadModel:
    """What calibration finds. The defaults describe cameras that sit squarely."""

    skew: Skew = NO_SKEW
    zoom: float = 1.0  # an uncalibrated camera's true focal length over the assumed one
    # The paper's linear model: pan and tilt change by this times a target's image-plane x and y.
    linear: tuple[tuple[float, ...], ...] = ((-1.0, 0.0), (0.0, -1.0))

    def correct(self, view: StereoView) -> StereoView:
        """The view with its eyes as they really are."""

        def corrected(eye: Eye) -> Eye:
            zoom = 1.0 if view.metric else self.zoom
            return replace(eye, skew=self.skew, lens=replace(eye.lens, focal=eye.lens.focal * zoom))

        right_eye = view.right_eye and corrected(view.right_eye)
        return replace(view, left_eye=corrected(view.left_eye), right_eye=right_eye)

    def aim(self, target: Array) -> Gaze:
        """Solves the head's kinematics for the gaze whose middle axis meets the target."""
        gaze = np.array(Gaze.along(target - HEAD_CENTRE))
        for _ in range(8):
            eye = Eye(UNIT_LENS, Gaze(*gaze), skew=self.skew)
            error = np.subtract(
                Gaze.along(target - eye.centre), Gaze.along(eye.base_from_optical[:, 2])
            )
            gaze = gaze + (error + np.pi) % (2 * np.pi) - np.pi
        return Gaze(*map(float, gaze))

    def aim_linearly(self, target: Array, gaze: Gaze) -> Gaze:
        """The paper's saccade, from where the target appears at the present gaze."""
        offset = Eye(UNIT_LENS, gaze, skew=self.skew).project(target)
        return Gaze(*map(float, gaze + np.array(self.linear) @ offset))
