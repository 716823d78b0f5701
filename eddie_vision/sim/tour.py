"""Labelled stereo sequences of simulated rooms, for the location recognizer."""

from collections.abc import Iterator, Mapping
from contextlib import closing

import numpy as np

from eddie_vision.arrays import Image
from eddie_vision.gaze.rig import Gaze, Lens
from eddie_vision.sim.scene import Light, Scene
from eddie_vision.sim.world import Stage, World

TOUR_LENS = Lens.from_field_of_view(640, 480, float(np.radians(60)))


def tour(
    rooms: Mapping[str, Image], frames: int, seed: int, change: float
) -> Iterator[tuple[str, Image, Image]]:
    """One full turn in each room: its name with each left and right image.

    The seed sets where each turn starts. `change`, from 0 to 1, is how far the light and the
    tilt stray. The head never leaves the panorama's centre.
    """
    random = np.random.default_rng(seed)
    for room, panorama in rooms.items():
        with closing(World(Scene(room, {room: panorama}, []), seed=seed, lens=TOUR_LENS)) as world:
            stray = random.uniform(-0.7, 0.3) + random.uniform(-0.2, 0.2, 3)
            blue, green, red = np.exp(change * stray)
            world.stage = Stage(room, [], Light((blue, green, red)))
            heading, phase = random.uniform(0, 2 * np.pi, 2)
            for turn in np.linspace(0, 2 * np.pi, frames, endpoint=False):
                tilt = np.radians(3 + 15 * change) * np.sin(3 * turn + phase)
                yield room, *world.expose(Gaze(heading + turn, tilt))
