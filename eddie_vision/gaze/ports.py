"""The hardware as gaze control sees it."""

from typing import Protocol

from eddie_vision.gaze.rig import Box, Gaze, Limits, StereoView

MAX_PAIRS = 5  # foveal pairs of one target


class Head(Protocol):
    def limits(self) -> Limits: ...

    def gaze(self) -> Gaze: ...

    def turn(self, gaze: Gaze) -> None:
        """Goes to a gaze within the limits, and returns once the head has settled."""

    def set_off(self, gaze: Gaze) -> None:
        """Starts towards a gaze within the limits. The next move overrides it."""


class Cameras(Protocol):
    """Gives only what was exposed after the call began, with the joint angles of that moment."""

    def peripheral(self) -> StereoView: ...

    def foveal(self, left: Box, right: Box) -> StereoView:
        """Full-resolution windows, named by their pixels in the last peripheral view."""
