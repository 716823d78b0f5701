"""The simulated world: what is on stage, and the noisy images that the cameras take of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from eddie_vision.arrays import Image
from eddie_vision.errors import EddieError
from eddie_vision.gaze.rig import NO_SKEW, Gaze, Lens, Skew
from eddie_vision.sim.renderer import LENS, Renderer
from eddie_vision.sim.scene import Light, Prop, Scene

NOISE = 2.0  # grey levels, one standard deviation

# Where a teacher holds an object, and how far it is turned from its pose in the scene.
TEACHING_POSES = (
    ((0.62, 0.03, 0.02), 45),
    ((0.66, -0.03, -0.06), 135),
    ((0.64, 0.02, 0.08), 225),
    ((0.60, -0.02, -0.03), 315),
)


@dataclass(frozen=True, eq=False)
class Stage:
    room: str
    props: list[Prop]
    light: Light


class World:
    """Any thread may set the stage; one thread takes all the pictures."""

    def __init__(
        self, scene: Scene, skew: Skew = NO_SKEW, seed: int = 0, lens: Lens = LENS
    ) -> None:
        self.scene = scene
        self.lens = lens
        self._skew = skew
        self._random = np.random.default_rng(seed)
        self._size = lens.width * lens.height * 3
        noise = self._random.standard_normal(2 * self._size, np.float32) * NOISE
        self._noise = noise.round().astype(np.int8)
        self._drawn: tuple[Stage, Gaze, tuple[Image, Image]] | None = None
        self.show_scene()

    def show_scene(self) -> None:
        self.stage = Stage(self.scene.room, self.scene.props, self.scene.light)

    def show_room(self, room: str) -> None:
        if room not in self.scene.rooms:
            raise EddieError(f"the scene has no room {room!r}")
        self.stage = Stage(room, [], Light())

    def show_object(self, name: str, pose: int) -> None:
        prop = next((prop for prop in self.scene.props if prop.name == name), None)
        if prop is None:
            raise EddieError(f"the scene has no object {name!r}")
        position, turn = TEACHING_POSES[pose % len(TEACHING_POSES)]
        facing = prop.yaw - np.arctan2(prop.position[1], prop.position[0])  # as the head sees it
        shown = replace(prop, position=position, yaw=float(facing + np.radians(turn)))
        self.stage = Stage(self.scene.room, [shown], Light())

    def expose(self, gaze: Gaze) -> tuple[Image, Image]:
        """A left and a right image. Only the noise is new while nothing moves."""
        stage = self.stage
        if self._drawn is None or self._drawn[:2] != (stage, gaze):
            self._renderer.arrange(stage.room, stage.props, stage.light)
            self._drawn = (stage, gaze, self._renderer.render(gaze))
        left, right = self._drawn[2]
        return self._noisy(left), self._noisy(right)

    def close(self) -> None:
        """Call it from the thread that took the pictures."""
        if self._drawn:
            self._renderer.close()
            del self._renderer
            self._drawn = None

    @cached_property
    def _renderer(self) -> Renderer:
        return Renderer(self.scene, self._skew, self.lens)

    def _noisy(self, image: Image) -> Image:
        start = self._random.integers(self._size)
        noise = self._noise[start : start + self._size].reshape(image.shape)
        return cv2.add(image, noise, dtype=cv2.CV_8U)
